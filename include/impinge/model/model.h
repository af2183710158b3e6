#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "impinge/model/discipline.h"
#include "impinge/model/element.h"
#include "impinge/model/facts.h"

namespace impinge {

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
};

/// The elements of one or more files, in one frame. They are in the order of `sources`, and then of their file.
struct Model {
  std::vector<Source> sources;              ///< one for each file
  std::vector<Element> elements;            ///< those that were built
  std::vector<UncheckedElement> unchecked;  ///< those that could not be

  /// What the user should hear of the reading, one line each: a file that was moved, a repeated id, a missing unit.
  std::vector<std::string> warnings;

  /// Where to ask about an element: `model.facts(element).storey(element)`.
  const Facts& facts(const ElementLabel& element) const;

  /// The relation that the model states between two elements, if any. Elements of different files have none.
  std::optional<Link> link(const ElementLabel& a, const ElementLabel& b) const;

  /// Sets the `key` of each element, checked or not. Call it after adding elements by hand.
  void assign_keys();
};

/// An element of type `Mesh` named after its id, with the precision floor of doubles where it stands.
Element make_element(std::string id, Mesh mesh, const Pose& pose = {}, std::string file = {});

/// A model of elements built in memory. Each distinct `file` becomes a source, and the keys are assigned.
Model make_model(std::vector<Element> elements);

}  // namespace impinge
