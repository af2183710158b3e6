#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "impinge/base/executor.h"
#include "impinge/mesh_file/mesh_file.h"
#include "impinge/model/model.h"

// What was read, for people to look over.

namespace impinge::load {

struct ElementFigures {
  std::size_t triangles = 0;
  MeshKind kind = MeshKind::closed;
  std::optional<double> volume;
  Aabb bounds;  ///< in the model's frame
};

/// One for each of `model.elements`.
std::vector<ElementFigures> measure_elements(const Model& model, const Executor& executor);

const char* mesh_kind_name(MeshKind kind);

/// The format `impinge-inspect`, with one element to a line.
std::string inspection_json(const Model& model, std::span<const ElementFigures> figures);

/// The elements' meshes, named by their keys. Elements that share a mesh still do.
MeshFile meshes_of(const Model& model);

}  // namespace impinge::load
