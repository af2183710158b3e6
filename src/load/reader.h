#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/model/model.h"

namespace impinge::detail::load {

/// No real coordinate is larger than this many metres, and cubes of lengths stay far from overflowing.
inline constexpr double max_coordinate_metres = 1e12;
inline constexpr const char* beyond_coordinate_limit = "it has a coordinate beyond the limit of 1e12 m";

/// One file's part of the model, in that file's own frame.
struct FileContent {
  Source source;
  std::vector<Element> elements;
  std::vector<UncheckedElement> unchecked;
  std::vector<std::string> warnings;  ///< without the file's name
  Pose placement;                     ///< the user's
  std::vector<Element> spaces;
  std::vector<UncheckedElement> unbuilt_spaces;

  // These stay in the file's own coordinates, wherever `source.pose` puts it.
  std::vector<std::pair<std::string, Vec3>> storeys;  ///< each one's name and origin
  std::vector<GridLine> grid_lines;

  /// Adds `element`, or lists it as unchecked if it reaches past the limit of coordinates.
  void add(Element element);
};

/// A file that has been parsed. What remains is cut into tasks, so that several files can share the threads.
class Reader {
 public:
  virtual ~Reader() = default;

  virtual std::size_t tasks() const = 0;

  /// Called once for each task, from any thread.
  virtual void run(std::size_t task) = 0;

  /// Called once, after all tasks. The caller fills in the file's name and place.
  virtual FileContent finish() = 0;
};

// Errors name the place and the cause; the caller adds the file.

/// Picks the reader: by the extension for mesh files, which have no sure signature, and otherwise by the content.
/// `own_unit` replaces both `mesh_unit` and an IFC file's unit of length.
Result<std::unique_ptr<Reader>> open_reader(std::string bytes, const std::filesystem::path& path, double mesh_unit,
                                            std::optional<double> own_unit = {});

Result<std::unique_ptr<Reader>> open_ifc(std::string text, std::optional<double> own_unit = {});
Result<std::unique_ptr<Reader>> open_mesh_file(std::string_view bytes, const std::filesystem::path& path, double unit);

inline bool is_wall(const Element& element) { return element.type.starts_with("IfcWall"); }

/// The largest magnitude of any coordinate in `box`.
double reach_of(const Aabb& box);

}  // namespace impinge::detail::load
