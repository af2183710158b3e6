#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "impinge/base/pose.h"
#include "impinge/solid/mesh.h"

namespace impinge {

/// Which element is meant, whether or not it could be built. All text is valid UTF-8.
struct ElementLabel {
  std::string id;    ///< its GlobalId, or its name in a mesh file; it may occur twice in a model
  std::string type;  ///< its IFC class as the schema spells it, or `Mesh`
  std::string name;  ///< for people; it may be empty
  std::string file;  ///< the name of its file, without folders

  /// Unique in the model: `id` where that occurs once, otherwise `id@file#n`, with n counted from 1 in that file.
  std::string key;

  std::size_t source = 0;    ///< its file's place in `Model::sources`
  std::uint64_t record = 0;  ///< by which its source's `Facts` know it: in IFC, the number after `#`
};

/// Where an element is meant to meet another of its source.
struct Seat {
  std::uint64_t other = 0;  ///< the `record` of the host whose opening it fills, or of the element at a connected port
  Pose pose;                ///< of the opening or the port, in the frame of the element's mesh
  Aabb box;                 ///< around the opening, in the opening's frame; empty for a port
};

/// One physical thing in a model.
struct Element : ElementLabel {
  Mesh mesh;  ///< in metres, in its own frame; elements of one shape share it
  Pose pose;  ///< in the model's frame, with z up

  /// Gaps and overlaps below this many metres are the rounding of its stored coordinates.
  double precision_floor = 1e-6;

  /// Where the mesh departs from the file, such as an opening that could not be cut. Its results should show these.
  std::vector<std::string> notes;

  /// A box around each opening that could not be cut, in the mesh's frame. A clash in one is only an estimate.
  std::vector<Aabb> uncut;

  /// The openings that it fills and its connected ports, where the file places them. They bound what exclusions hide.
  std::vector<Seat> seats;

  /// The floor along each axis of the mesh's frame, where that is finer than `precision_floor`; otherwise 0.
  Vec3 floor_by_axis;

  std::optional<Mesh> clearance;  ///< the room that must stay free around it, in the mesh's frame
  std::optional<Mesh> gross;      ///< the mesh before its openings were cut, if it has any
};

/// An element that could not be built, and so must never look free of clashes.
struct UncheckedElement : ElementLabel {
  std::string reason;  ///< in one line, for people
};

/// How a file stores its coordinates.
enum class StoredPrecision {
  single_precision,  ///< as in binary STL and glTF
  double_precision,  ///< or as decimal text
};

/// The precision floor for coordinates up to `largest_coordinate` metres from their origin: that times 2^-22 in single
/// precision or 2^-48 in double, and at least a micrometre.
double precision_floor(double largest_coordinate, StoredPrecision precision);

}  // namespace impinge
