#pragma once

#include "clash/measure/pair_measure.h"
#include "clash/select/roles.h"

namespace impinge::detail {

/// One element of a pair, with all that is known of it.
struct Party {
  const Element& element;
  const ElementRole& role;
  const MeshStudy& study;

  /// Whether it is a length of a service, by its class or by its shape.
  bool is_run() const {
    return role.is_own_service && !role.is_fitting && (role.is_segment || (!role.is_device && study.axes().is_long()));
  }

  /// One of its `RunAxes`, in the world: 0 is along it, and 2 is square to its largest face.
  Vec3 direction(std::size_t axis) const { return rotate(element.pose.rotation, study.axes().axes[axis]); }

  /// Whether it heads for the host's face, and does not lie along it.
  bool runs_into(const Party& host) const { return std::abs(dot(direction(0), host.direction(2))) > 0.5; }

  PlacedMesh placed() const { return {study, element.pose, {element.precision_floor, element.floor_by_axis}}; }
};

/// Where an overlap lies along an element, in that element's `RunAxes`.
struct Stretch {
  Stretch(const Party& party, const SharedSpace& shared, double tolerance)
      : whole(party.study.axes().box),
        part(shared.box_in(party.element.pose, party.study.axes().axes)),
        ends_reached(int{part.min.x <= whole.min.x + tolerance} + int{part.max.x >= whole.max.x - tolerance}) {}

  double length() const { return part.size().x; }

  /// Whether it takes a good part of the cross-section, and is no graze.
  bool is_across() const { return part.size().y >= whole.size().y / 4 && part.size().z >= whole.size().z / 4; }

  Aabb whole;
  Aabb part;
  int ends_reached;  ///< 0 if the element goes on at both sides of it
};

}  // namespace impinge::detail
