#pragma once

#include <optional>
#include <vector>

#include "clash/openings/hole.h"
#include "impinge/model/model.h"

namespace impinge::detail {

/// The parts of a mesh that are in `window`. `pose` places the mesh in the window's frame, which is the result's too.
std::vector<Cell> cells_within(const Mesh& mesh, const Pose& pose, const Cell& window);

/// What `cells` share with the solid of a mesh in their frame.
std::vector<Cell> cells_shared(const std::vector<Cell>& cells, const Mesh& mesh);

double volume_of_cells(const std::vector<Cell>& cells);

/// A wall, slab, roof or beam, with all its parts as one body. Everything is in the frame of its first part. It is for
/// one thread.
class HostBody {
 public:
  enum class Kind { wall, slab, beam, other };

  HostBody(const Model& model, const std::vector<std::size_t>& parts, Kind kind);

  Kind kind() const { return kind_; }
  const Pose& pose() const { return pose_; }
  const Mesh& net() const { return net_; }

  /// Before the openings that the file states were cut. One that is modelled as part of the shape is still a hole.
  const Mesh& gross() const { return gross_; }
  const std::optional<Mesh>& hull();

  /// Of the face of `body` that something in `place` meets, coming `along` a direction if it has one.
  std::optional<HoleFrame> frame_at(const Mesh& body, const Aabb& place, const std::optional<Vec3>& along) const;

  /// From face to face along the axis of `place`, over any cavity. Nothing if that way leads along the host.
  std::optional<Range> span_at(const Hole& place) const;

  /// Of a hole's area, the shares that are in the gross body and in holes of its shape.
  struct Cover {
    double body = 0;
    double holes = 0;
  };
  Cover cover_of(const Hole& hole) const;

 private:
  bool leads_along(const Vec3& axis, double depth) const;

  Kind kind_;
  Pose pose_;
  Mesh net_;
  Mesh gross_;
  std::optional<std::optional<Mesh>> hull_;
  Vec3 up_;
  Vec3 side_;            ///< the normal of its largest upright face
  Vec3 run_;             ///< along a beam
  double thickest_ = 0;  ///< a longer way through it leads along it
};

}  // namespace impinge::detail
