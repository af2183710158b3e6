#pragma once

#include <string>
#include <vector>

#include "impinge/base/vec3.h"

// What turns a clash into something to do. docs/issues.md says how each is found.
namespace impinge {

/// What a clash calls for, the gravest first.
enum class IssueKind {
  move,     ///< something must move, change or go
  opening,  ///< a service passes through a wall, slab, roof or ceiling, and only needs a hole
  usual,    ///< it is how such things are built, like a socket in its wall
};

/// How much a clash matters.
struct Harm {
  IssueKind issue = IssueKind::move;  ///< what it calls for
  double section_taken = 0;           ///< the share of a beam's or a column's cross-section that is cut, from 0 to 1
  double rank = 0;                    ///< orders clashes of one kind and severity, the largest first; in metres
};

/// Where a point is in a building. A text is empty where the models do not tell.
struct Location {
  std::string storey;  ///< by height, among the storeys of the file that has the most
  std::string grid;    ///< the nearest crossing, as "B/3"
  std::string space;   ///< the room that holds it
};

/// An element that a fix speaks of.
struct NamedElement {
  std::string id;    ///< its GlobalId, or its name in a mesh file
  std::string type;  ///< its IFC class, or `Mesh`
  std::string name;  ///< may be empty
  std::string key;   ///< its `ElementLabel::key`
};

/// What the search for a fix found.
enum class FixKind {
  move,     ///< a move clears the service of everything in all the models
  opening,  ///< there is no such move, and the service passes through a wall, slab or roof
  none,     ///< there is no such move
  unknown,  ///< the search ran out of budget
};

/// How to mend a group, checked against every element of the models. Vectors are in the world frame, in metres.
struct Fix {
  FixKind kind = FixKind::unknown;     ///< what was found
  std::string words;                   ///< as a coordinator would write it: "lower it 60 mm"
  std::vector<NamedElement> elements;  ///< the straight run, with its insulation
  Vec3 axis;                           ///< along the run; moves are square to it

  /// The shortest move, of at most 1 m. With `FixKind::opening` it is zero, or clears all but `hosts`.
  Vec3 move;

  std::vector<NamedElement> follows;     ///< what is joined to the run, and must follow its move
  std::vector<NamedElement> hosts;       ///< what needs an opening
  std::vector<NamedElement> blocked_by;  ///< what is in the way, where a move is needed and there is none
};

}  // namespace impinge
