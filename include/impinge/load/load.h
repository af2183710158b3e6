#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/model/model.h"

namespace impinge {

/// How the coordinates of several IFC files are brought together.
enum class Alignment {
  automatic,  ///< each file with a map conversion is brought into the frame of the first file that has one
  local,      ///< map conversions are ignored: every file keeps its own coordinates
  map,        ///< as `automatic`, but a file with no map conversion is taken to be in map coordinates already
};

struct LoadProgress {
  std::string_view file;  ///< the name of the file that is being read
  std::size_t files_done = 0;
  std::size_t files = 0;
  std::size_t elements_done = 0;  ///< in this file
  std::size_t elements = 0;
};

struct LoadOptions {
  /// Metres per unit in OBJ, STL and glTF files. IFC files state their own units.
  double mesh_unit = 1;

  Alignment alignment = Alignment::automatic;

  /// Called now and then, from any thread but never from two at once.
  std::function<void(const LoadProgress&)> progress;
};

/// Reads IFC (`.ifc`, `.ifczip`), OBJ, STL and glTF (`.gltf`, `.glb`) files into one model, with one source for each
/// path, in order. The result does not depend on the executor.
///
/// Fails if a file cannot be parsed, with one line that names the file, the place in it and the cause. An element that
/// parses but cannot be built is listed in `Model::unchecked` instead.
Result<Model> load_model(std::span<const std::filesystem::path> paths, const LoadOptions& options = {},
                         const Executor& executor = {});

}  // namespace impinge
