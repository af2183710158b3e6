#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/mesh_file/mesh_file.h"
#include "impinge/model/model.h"

// What `impinge inspect` does: it shows what was read, for people to look over.
namespace impinge {

/// What `inspect` finds of one element.
struct ElementFigures {
  std::size_t triangles = 0;         ///< as read, before any mending
  MeshKind kind = MeshKind::closed;  ///< whether it encloses a volume
  std::optional<double> volume;      ///< in cubic metres; none for a surface
  Aabb bounds;                       ///< in the model's frame
};

/// One for each of `model.elements`. The functions below take them with the same model.
std::vector<ElementFigures> inspect(const Model& model, const Executor& executor = {});

/// `closed`, `mended` or `surface`.
std::string_view name_of(MeshKind kind);

/// For a terminal: each file, a table by class, and what could not be built. `list` adds a line for each element.
std::string inspection_summary(const Model& model, std::span<const ElementFigures> figures, bool list = false);

/// The format `impinge-inspect`, with one element to a line.
std::string inspection_json(const Model& model, std::span<const ElementFigures> figures);

/// The elements' meshes, named by their keys. Elements that share a mesh still do.
MeshFile meshes_of(const Model& model);

/// Whether `write_inspection` can write a file of this name, and would not replace one of `inputs`. Reading may be
/// long, so ask before it.
Result<> check_inspection_path(const std::filesystem::path& path,
                               const std::vector<std::filesystem::path>& inputs = {});

/// Writes the figures as `.json`, or the meshes as `.glb` or `.obj`, whole or not at all. It never replaces decisions.
Result<> write_inspection(const std::filesystem::path& path, const Model& model,
                          std::span<const ElementFigures> figures);

}  // namespace impinge
