#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "impinge/base/mat3.h"
#include "impinge/model/discipline.h"
#include "impinge/model/element.h"
#include "impinge/model/facts.h"

namespace impinge {

/// Where a file's coordinates lie on the map. With everything in metres, the point `p` is at
/// `to_world(pose, multiply(scale, to_local(world_origin, p)))`.
struct MapConversion {
  Pose pose;            ///< its eastings, northings, height and turn
  Vec3 scale{1, 1, 1};  ///< metres on the map for each metre of the model
  Pose world_origin;    ///< the context's WorldCoordinateSystem
  std::string map;      ///< the name of the reference system, such as `EPSG:25832`, or empty
};

/// A floor level of the building.
struct Storey {
  std::string name;   ///< may be empty
  double height = 0;  ///< z in the model's frame, in metres
};

/// One axis of a design grid.
struct GridLine {
  std::string tag;           ///< such as "B"
  std::vector<Vec3> points;  ///< two or more, in the model's frame; only x and y matter
  std::size_t family = 0;    ///< 0 for a U axis, 1 for V and 2 for W
  std::size_t grid = 0;      ///< the same for all lines of one grid
};

/// One file of a model.
struct Source {
  std::string path;                    ///< as it was given
  std::string name;                    ///< without folders
  std::string format;                  ///< `IFC2X3`, `IFC4`, `IFC4X3`, `OBJ`, `STL` or `glTF`; empty if built in memory
  std::shared_ptr<const Facts> facts;  ///< null if the source has nothing but labels

  /// Set by the user: that of each of its elements, but for those whose class names a service.
  std::optional<Discipline> discipline;

  std::string project_id;    ///< the GlobalId of its `IfcProject`, or empty
  std::string project_name;  ///< that project's name, or empty
  std::string exported;      ///< when it was written, if it says, in UTC: "2026-03-01T09:30:00Z"

  /// The point `p` of the file, in metres, is at `to_world(pose, stretch * p)` in the model.
  Pose pose;
  Mat3 stretch;  ///< the identity, unless map conversions differ in scale

  Pose world_origin;                            ///< its WorldCoordinateSystem, in metres
  std::optional<MapConversion> map_conversion;  ///< as it states it
};

/// The elements of one or more files, in one frame. They are in the order of `sources`, and then of their file.
struct Model {
  std::vector<Source> sources;              ///< one for each file
  std::vector<Element> elements;            ///< those that were built
  std::vector<UncheckedElement> unchecked;  ///< those that could not be

  /// What the user should hear of the reading, one line each: a file that was moved, a repeated id, a missing unit.
  std::vector<std::string> warnings;

  std::vector<Storey> storeys;       ///< those of the file that has the most, the lowest first
  std::vector<GridLine> grid_lines;  ///< of all files; one that several files or storeys repeat is there once
  std::vector<Element> spaces;       ///< the rooms of all files, which are no matter
  std::vector<UncheckedElement> unbuilt_spaces;  ///< the rooms that have no usable shape

  /// The element at `index`, or past the last of those, a space.
  const Element& element_or_space(std::size_t index) const {
    return index < elements.size() ? elements[index] : spaces[index - elements.size()];
  }

  /// Where to ask about an element: `model.facts(element).storey(element)`.
  const Facts& facts(const ElementLabel& element) const;

  /// The relation that the model states between two elements, if any. Elements of different files have none.
  std::optional<Link> link(const ElementLabel& a, const ElementLabel& b) const;

  /// Sets the `key` of each element and space, checked or not. Call it after adding elements by hand.
  void assign_keys();
};

/// An element of type `Mesh` named after its id, with the precision floor of doubles where it stands.
Element make_element(std::string id, Mesh mesh, const Pose& pose = {}, std::string file = {});

/// A model of elements built in memory. Each distinct `file` becomes a source, and the keys are assigned.
Model make_model(std::vector<Element> elements);

}  // namespace impinge
