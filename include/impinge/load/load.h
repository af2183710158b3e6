#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/model/model.h"

namespace impinge {

/// How the coordinates of several IFC files are brought together.
enum class Alignment {
  automatic,  ///< each file with a map conversion is brought into the frame of the first file that has one
  local,      ///< map conversions and world coordinate systems are ignored: every file keeps its own coordinates
  map,        ///< as `automatic`, but a file with no map conversion is taken to be in map coordinates already
};

/// How far the reading has come.
struct LoadProgress {
  std::string_view file;          ///< the name of the file that is being read
  std::size_t files_done = 0;     ///< how many are read
  std::size_t files = 0;          ///< how many there are
  std::size_t elements_done = 0;  ///< how many of this file's are built
  std::size_t elements = 0;       ///< how many this file has
};

/// What the user says of one file, where the file is silent or wrong.
struct SourceOptions {
  /// The file. If that is not among those to read, it stands for any of the same name.
  std::filesystem::path path;

  /// Metres per unit. It replaces `LoadOptions::mesh_unit`, or the unit of length that an IFC file states.
  std::optional<double> unit;

  /// Turns the file about the model's origin and then shifts it, once the files are in one frame.
  Pose placement;

  /// Becomes `Source::discipline`.
  std::optional<Discipline> discipline;
};

/// How `load_model` reads.
struct LoadOptions {
  /// Metres per unit in OBJ, STL and glTF files. IFC files state their own units.
  double mesh_unit = 1;

  /// How the files are brought into one frame.
  Alignment alignment = Alignment::automatic;

  /// Called now and then, from any thread but never from two at once.
  std::function<void(const LoadProgress&)> progress;

  /// For the files that need their own. One that fits no file adds a warning.
  std::vector<SourceOptions> sources;
};

/// Reads IFC (`.ifc`, `.ifczip`), OBJ, STL and glTF (`.gltf`, `.glb`) files into one model, with one source for each
/// path, in order. The result does not depend on the executor.
///
/// Fails if a file cannot be parsed, with one line that names the file, the place in it and the cause. An element that
/// parses but cannot be built is listed in `Model::unchecked` instead.
Result<Model> load_model(std::span<const std::filesystem::path> paths, const LoadOptions& options = {},
                         const Executor& executor = {});

/// The same for groups of files that are never checked against each other, each in the frame that it would have alone.
/// A group holds places in `paths`, which this turns into places in `Model::sources`. Each file is read once, but one
/// that is needed in a second frame becomes a second source, whose `path` ends with the frame's name.
Result<Model> load_model_groups(std::span<const std::filesystem::path> paths,
                                std::span<std::vector<std::size_t>> groups, const LoadOptions& options = {},
                                const Executor& executor = {});

}  // namespace impinge
