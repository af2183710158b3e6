#include "clash/judge/fabric.h"

#include <algorithm>

#include "base/tolerances.h"

namespace impinge::detail {
namespace {

/// How far two authors' versions of one thing may differ, in metres.
constexpr double drawing_slack = 0.025;

/// A builder takes up a lap of this many metres between two trades as a matter of course.
constexpr double building_tolerance = 0.01;

/// A beam or a plank bears on its support for no more than this many metres.
constexpr double longest_bearing = 0.3;

bool is_proxy(const Party& party) { return party.element.type == "IfcBuildingElementProxy"; }

bool is_flat(const Party& party) { return party.study.axes().box.size().y >= 4 * party.study.axes().box.size().z; }

/// The box around `piece` in the `RunAxes` of `whole`.
Aabb box_along(const Party& piece, const Party& whole) {
  const Pose in_whole = relative(whole.element.pose, piece.element.pose);
  Aabb box;
  for (const Vec3& vertex : piece.element.mesh.triangles().vertices)
    box.add(whole.study.axes().in_axes(to_world(in_whole, vertex)));
  return box;
}

bool is_between(const Aabb& piece, const Aabb& whole, std::size_t axis, double slack) {
  return piece.min[axis] >= whole.min[axis] - slack && piece.max[axis] <= whole.max[axis] + slack;
}

/// The architect's wall, and the supplier's blocks of it, which also bond into the next wall.
bool is_modelled_twice(const Party& piece, const Party& whole, const Measurement& measured) {
  if (piece.element.type == "IfcBuildingElementPart" && piece.role.is_host) {
    if (whole.role.is_host) return true;
    // A wall's block is no version of a door, a stair or a column.
    if (!whole.role.is_covering && !is_proxy(whole) && whole.element.type != piece.element.type) return false;
  }
  // Such a class does not say that two things are of one kind, so each must be most of the other.
  if (piece.element.type == whole.element.type && (is_proxy(piece) || piece.element.type == "Mesh") &&
      !is_share_of(measured.overlap.volume, 0.5, whole.element.mesh)) {
    return false;
  }
  const bool is_alike =
      piece.element.type == whole.element.type || piece.element.type == "IfcBuildingElementPart" ||
      (piece.role.is_host && whole.role.is_host && piece.element.type.substr(0, 7) == whole.element.type.substr(0, 7));
  return is_alike &&
         is_share_of(measured.overlap.volume, piece.element.type == whole.element.type ? 0.5 : 0.1, piece.element.mesh);
}

/// A supplier's stud, joist or board, that lies along or ends in the architect's wall, slab or roof.
bool is_framing(const Party& piece, const Party& whole, const Measurement& measured) {
  constexpr double thickest_board = 0.025;
  constexpr double thickest_bar = 0.1;
  constexpr double widest_bar = 0.3;
  const bool is_through = measured.relation == Relation::through;
  if (!is_proxy(piece) && (!piece.role.is_member || is_through)) return false;
  const Vec3 size = piece.study.axes().box.size();
  const double thickness = std::min(size.y, size.z);
  const double width = std::max(size.y, size.z);
  const bool is_board = thickness <= thickest_board && width >= 4 * thickness;
  if (is_through && piece.runs_into(whole)) return false;
  return is_board || (is_proxy(piece) && thickness <= thickest_bar && measured.overlap.extents[1] <= widest_bar);
}

/// A lintel in its wall, a beam or a plank in the depth of its floor, or a box, sleeve or lifting eye that is cast in.
bool is_built_in(const Party& piece, const Party& host, const Measurement& measured) {
  constexpr double largest_insert = 0.3;
  constexpr double thickest_plane = 1;
  if (piece.role.is_filler || piece.role.is_furniture) return false;
  if (max_coordinate(piece.study.axes().box.size()) <= largest_insert) return true;
  // The box around a bent wall holds the room as well, and with it a beam that crosses a leg.
  if (host.study.axes().box.size().z > thickest_plane && !is_share_of(measured.overlap.volume, 0.5, piece.element.mesh))
    return false;
  return (piece.role.is_member || (is_proxy(piece) && piece.role.is_host)) &&
         is_between(box_along(piece, host), host.study.axes().box, 2, drawing_slack);
}

/// A joiner's frame, pane or bead in the architect's window or door. A post that stands in the glass is none of these.
bool is_joinery(const Party& piece, const Party& filler, const Measurement& measured) {
  constexpr double most_joint = 0.15;
  if (piece.role.is_host || piece.role.is_furniture || piece.role.is_filler) return false;
  const Aabb own = box_along(piece, filler);
  const Aabb outline = inflated(filler.study.axes().box, most_joint);
  if (outline.contains(own) && (is_flat(piece) || measured.depth_upper <= drawing_slack)) return true;
  return outline.contains(own.centre()) && is_share_of(measured.overlap.volume, 0.4, piece.element.mesh);
}

/// A fabricator's beam, stiffener or end plate on the designer's member, within its outline or a plate's margin of it.
bool is_steelwork_of(const Party& piece, const Party& member) {
  constexpr double plate_margin = 0.15;
  const auto is_steel = [](const Party& party) {
    return !party.role.is_host &&
           (is_proxy(party) ? party.study.axes().is_long() : party.role.discipline == Discipline::structure);
  };
  if (!is_steel(piece) || !is_steel(member) || !(member.role.is_member || (is_proxy(member) && piece.role.is_member)))
    return false;
  const Aabb own = box_along(piece, member);
  const Aabb& whole = member.study.axes().box;
  const double along = std::min(own.max.x, whole.max.x) - std::max(own.min.x, whole.min.x);
  const double slack = own.size().x <= drawing_slack ? plate_margin : 2 * drawing_slack;
  return is_between(own, whole, 1, slack) && is_between(own, whole, 2, slack) &&
         along >= std::min(own.size().x, whole.size().x) / 2 - drawing_slack;
}

/// A starter bar, stud or bent anchor that is given as a member: half a litre of steel at most.
bool is_anchor(const Party& party) {
  constexpr double longest = 0.6;
  constexpr double most_volume = 0.0005;
  return party.role.is_member && max_coordinate(party.study.axes().box.size()) <= longest &&
         party.element.mesh.volume().value_or(1) <= most_volume;
}

/// The end of a level beam or girder, or the edge of a plank, that rests in what carries it.
bool is_bearing(const Party& span, const Party& support, const Measurement& measured, const SharedSpace& shared,
                double tolerance) {
  const bool may_span =
      span.role.is_member || (span.role.discipline == Discipline::structure && !span.role.is_embedded);
  if (!may_span || !(support.role.is_host || support.role.is_member) || measured.relation == Relation::through)
    return false;
  const Stretch own(span, shared, tolerance);
  const auto rests_at_an_end = [&](std::size_t axis) {
    const bool is_level = std::abs(span.direction(axis).z) < 0.1;
    const bool is_at_end = own.part.min[axis] <= own.whole.min[axis] + drawing_slack ||
                           own.part.max[axis] >= own.whole.max[axis] - drawing_slack;
    const double length = own.part.size()[axis];
    return is_level && is_at_end && length >= drawing_slack &&
           length <= std::min(longest_bearing, own.whole.size()[axis] / 3);
  };
  const bool lies_flat = std::abs(span.direction(2).z) > 0.99;
  if (!is_flat(span)) return rests_at_an_end(0);
  return lies_flat && (rests_at_an_end(0) || rests_at_an_end(1));
}

}  // namespace

bool is_usual_in_fabric(const Party& guest, const Party& host, const Measurement& measured, const SharedSpace& shared,
                        double tolerance) {
  const bool is_structure = host.role.discipline == Discipline::structure;
  if (guest.role.is_embedded) return is_structure && !host.role.is_embedded;
  if (is_structure && is_anchor(guest) && (!is_anchor(host) || measured.relation == Relation::through)) return true;
  // One author would have cut the one to fit the other.
  if (guest.element.source == host.element.source) return false;
  const bool is_slight =
      measured.relation == Relation::partial && measured.depth_upper <= building_tolerance + tolerance::proven_depth;
  return is_slight || is_modelled_twice(guest, host, measured) ||
         (host.role.is_host && (is_framing(guest, host, measured) || is_built_in(guest, host, measured))) ||
         (host.role.is_filler && is_joinery(guest, host, measured)) || is_steelwork_of(guest, host) ||
         (is_structure && is_bearing(guest, host, measured, shared, tolerance));
}

bool are_origin_markers(const Party& a, const Party& b) {
  const auto is_marker = [](const Party& party) {
    return is_proxy(party) && inflated(party.element.mesh.bounds(party.element.pose), 0.01).contains(Vec3{});
  };
  return a.element.source != b.element.source && a.element.name == b.element.name && is_marker(a) && is_marker(b);
}

}  // namespace impinge::detail
