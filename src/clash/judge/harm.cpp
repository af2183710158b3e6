#include "clash/judge/harm.h"

#include <algorithm>

namespace impinge::detail {
namespace {

/// A device up to this size, in metres, is set into a wall or a slab as a matter of course. So is a cable this thick.
constexpr double small_device = 0.5;
constexpr double thin_cable = 0.035;

/// Cutting all of a beam's or a column's section makes a clash rank this many times higher again.
constexpr double weight_of_section = 4;

bool is_finish(const ElementRole& role) { return role.is_covering && is_fabric(role.discipline); }

/// Whether the overlap spans `host` from face to face.
bool pierces(const Party& host, const Measurement& measured, const SharedSpace& shared, double tolerance) {
  const Stretch across(host, shared, tolerance);
  return measured.relation == Relation::through || across.part.size().z >= across.whole.size().z - 2 * tolerance;
}

bool is_usual(const Party& guest, const Party& host, const Measurement& measured, const SharedSpace& shared,
              double tolerance) {
  const ElementRole& role = guest.role;
  if (!is_fabric(host.role.discipline) || measured.relation == Relation::duplicate) return false;
  if (role.is_embedded) return !host.role.is_embedded && host.role.discipline == Discipline::structure;
  const bool is_surface = host.role.is_host || is_finish(host.role);
  if (role.is_segment && role.discipline == Discipline::electrical) {
    return is_surface && guest.study.axes().section() <= thin_cable;
  }
  if (!role.is_device) return false;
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
  if (!service.is_run()) return pierces(host, measured, shared, tolerance) && measured.relation == Relation::through;
  // It may end in the host, at a fitting, but it may not run along in it or only graze its edge.
  const Vec3 along = rotate(service.element.pose.rotation, service.study.axes().axes.x);
  const Vec3 normal = rotate(host.element.pose.rotation, host.study.axes().axes.z);
  return Stretch(service, shared, tolerance).is_across() &&
         (std::abs(dot(along, normal)) > 0.5 || measured.relation == Relation::through);
}

/// Of the box around the member's cross-section, since a web or a flange is cut as a whole.
double section_taken(const Party& member, const SharedSpace& shared, double tolerance) {
  if (!member.role.is_member || member.role.discipline != Discipline::structure || shared.cells.empty()) return 0;
  const Stretch cut(member, shared, tolerance);
  const Vec3 part = cut.part.size();
  const Vec3 whole = cut.whole.size();
  if (!(whole.y > 0 && whole.z > 0)) return 0;
  // A hole through a web takes its share of the depth, however thin the web is.
  const bool is_hole = part.y < whole.y / 2 && cut.part.min.y > cut.whole.min.y + tolerance &&
                       cut.part.max.y < cut.whole.max.y - tolerance;
  const bool is_hole_across = part.z < whole.z / 2 && cut.part.min.z > cut.whole.min.z + tolerance &&
                              cut.part.max.z < cut.whole.max.z - tolerance;
  if (is_hole && is_hole_across) return std::max(part.y / whole.y, part.z / whole.z);
  return std::min(1.0, (is_hole ? 1 : part.y / whole.y) * (is_hole_across ? 1 : part.z / whole.z));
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
      harm.section_taken = std::max(harm.section_taken, section_taken(*host, shared, tolerance));
  }
  // How far one is in the other: a tight fit is deep but narrow, and a graze is wide but shallow.
  const double reach = std::min(measured.depth_upper, measured.overlap.extents[1]);
  harm.section_taken = std::round(harm.section_taken * 1000) / 1000;
  harm.rank = std::round(reach * (1 + weight_of_section * harm.section_taken) * 1e5) / 1e5;
  return harm;
}

}  // namespace impinge::detail
