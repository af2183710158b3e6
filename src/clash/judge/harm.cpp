#include "clash/judge/harm.h"

#include <algorithm>

#include "clash/judge/fabric.h"

namespace impinge::detail {
namespace {

/// A device up to this size, in metres, is set into a wall or a slab as a matter of course.
constexpr double small_device = 0.5;

/// Cables and pipes this thin, and their fittings up to twice that, are laid in chases and screeds.
constexpr double thin_run = 0.035;

/// How far the end of a duct may lap the next one where no ports say that they are joined.
constexpr double joint_lap = 0.025;

/// Cutting all of a beam's or a column's section makes a clash rank this many times higher again.
constexpr double weight_of_section = 4;

bool is_finish(const ElementRole& role) { return role.is_covering && is_fabric(role.discipline); }

/// Whether the service goes on at both sides of `host`, and did not run along in it from one edge to the other.
bool crosses(const Party& service, const Party& host, const Measurement& measured, const SharedSpace& shared) {
  constexpr double longest_passage = 1;
  if (measured.relation != Relation::through) return false;
  // The box around a bent wall is thick, so its legs are not taken for one plane.
  const double thickness = host.study.axes().box.size().z;
  const bool is_in_plane = thickness <= longest_passage && service.study.axes().is_long() &&
                           std::abs(dot(service.direction(0), host.direction(2))) < 0.1;
  return !is_in_plane || Stretch(service, shared, 0).length() <= std::max(longest_passage, 3 * thickness);
}

/// Whether the overlap spans `host` from face to face.
bool pierces(const Party& service, const Party& host, const Measurement& measured, const SharedSpace& shared,
             double tolerance) {
  const Stretch across(host, shared, tolerance);
  return crosses(service, host, measured, shared) || across.part.size().z >= across.whole.size().z - 2 * tolerance;
}

/// A take-off on its duct, a pipe at its radiator, or two ends that meet a little askew.
bool is_joint(const Party& one, const Party& other, const Measurement& measured, const SharedSpace& shared,
              double tolerance) {
  if (!one.role.is_conduit() || !other.role.is_own_service || other.role.is_covering ||
      one.role.discipline != other.role.discipline || measured.relation != Relation::partial) {
    return false;
  }
  const auto [thinnest, middle, widest] = measured.overlap.extents;
  const Stretch own(one, shared, joint_lap);
  const Vec3 size = own.whole.size();
  const bool is_shallow = measured.depth_upper <= joint_lap && thinnest <= joint_lap;
  if (!one.role.is_fitting) {
    const bool spans_its_end = own.ends_reached == 1 && widest >= 0.9 * std::min(size.y, size.z);
    return is_shallow && spans_its_end && !other.role.is_fitting && (!other.role.is_segment || middle < 0.75 * widest);
  }
  if (!other.role.is_conduit() || widest > max_coordinate(size) + tolerance) return false;
  // It takes the whole outlet, or on a bent neighbour half of it, and a graze does neither.
  return is_shallow ? middle >= 0.45 * widest : middle >= 0.95 * widest && thinnest <= widest / 2;
}

bool is_usual(const Party& guest, const Party& host, const Measurement& measured, const SharedSpace& shared,
              double tolerance) {
  const ElementRole& role = guest.role;
  if (measured.relation == Relation::duplicate) return are_origin_markers(guest, host);
  if (!is_fabric(host.role.discipline)) return is_joint(guest, host, measured, shared, tolerance);
  if (role.is_embedded || !is_service(role.discipline))
    return is_usual_in_fabric(guest, host, measured, shared, tolerance);
  if (role.is_conduit()) {
    const bool is_thin = guest.study.axes().section() <= (role.is_fitting ? 2 * thin_run : thin_run);
    // A pipe that comes out at the far side still needs its hole.
    return is_thin && (host.role.is_host || is_finish(host.role)) &&
           (role.discipline == Discipline::electrical || !pierces(guest, host, measured, shared, tolerance));
  }
  if (!role.is_device) {
    // An earthing strip has no class of its own.
    return role.discipline == Discipline::electrical && host.role.is_host && measured.relation == Relation::contained &&
           min_coordinate(guest.study.axes().box.size()) <= thin_run;
  }
  if (is_finish(host.role) || host.role.is_furniture) return true;
  if (!host.role.is_host) return false;
  if (max_coordinate(guest.study.axes().box.size()) <= small_device) return true;
  // A larger one may be recessed in a partition, flat on, but a light that runs into one is misplaced.
  const Stretch own(guest, shared, tolerance);
  return host.role.discipline == Discipline::architecture && own.ends_reached == 2 &&
         own.part.size().y >= own.whole.size().y / 2;
}

bool needs_only_an_opening(const Party& service, const Party& host, const Measurement& measured,
                           const SharedSpace& shared, double tolerance) {
  if (!is_service(service.role.discipline) || service.role.is_device || !(host.role.is_host || is_finish(host.role)))
    return false;
  if (measured.relation == Relation::contained) return false;
  if (!service.is_run()) return measured.relation == Relation::through;
  // It may end in the host, at a fitting, but it may not run along in it or only graze its edge.
  return Stretch(service, shared, tolerance).is_across() &&
         (service.runs_into(host) || crosses(service, host, measured, shared));
}

/// Of the box around the member's cross-section, since a web or a flange is cut as a whole.
double section_taken(const Party& member, const Measurement& measured, const SharedSpace& shared, double tolerance) {
  if (!member.role.is_member || member.role.discipline != Discipline::structure || shared.cells.empty()) return 0;
  const Stretch cut(member, shared, tolerance);
  const Vec3 part = cut.part.size();
  const Vec3 whole = cut.whole.size();
  if (!(whole.y > 0 && whole.z > 0)) return 0;
  // An end that laps its neighbour is cut short, and not through.
  if (cut.ends_reached == 1 && cut.length() <= joint_lap) return 0;
  // A hole through a web takes its share of the depth, however thin the web is.
  const auto is_inner = [&](std::size_t k) {
    return cut.part.min[k] > cut.whole.min[k] + tolerance && cut.part.max[k] < cut.whole.max[k] - tolerance;
  };
  const bool is_hole = is_inner(1) && is_inner(2) && measured.relation == Relation::through;
  return std::min(1.0, is_hole ? std::max(part.y / whole.y, part.z / whole.z) : part.y / whole.y * part.z / whole.z);
}

}  // namespace

Harm harm_of(const Party& a, const Party& b, const Measurement& measured, const SharedSpace& shared, double tolerance) {
  if (measured.status != ClashStatus::hard) return {};
  Harm harm;
  for (const auto& [guest, host] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    if (shared.cells.empty()) break;
    if (is_usual(*guest, *host, measured, shared, tolerance)) return {IssueKind::usual, 0, measured.overlap.thickness};
    if (needs_only_an_opening(*guest, *host, measured, shared, tolerance)) harm.issue = IssueKind::opening;
    // Members meet each other at their joints, which weakens neither.
    if (!is_fabric(guest->role.discipline))
      harm.section_taken = std::max(harm.section_taken, section_taken(*host, measured, shared, tolerance));
  }
  // How far one is in the other: a tight fit is deep but narrow, and a graze is wide but shallow.
  const double reach = std::min(measured.depth_upper, measured.overlap.extents[1]);
  harm.section_taken = std::round(harm.section_taken * 1000) / 1000;
  harm.rank = std::round(reach * (1 + weight_of_section * harm.section_taken) * 1e5) / 1e5;
  return harm;
}

}  // namespace impinge::detail
