// A light link under great tension swings faster than a sub-step can follow, and would blow up. Its strain is the
// square of the phase that it would pass in a sub-step. Above 1 it gets the damper that an implicit step on its
// geometric stiffness amounts to (Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained Multibody
// Dynamics", 2017). Included once for each Highway target.

#if defined(IMPINGE_JOINTS_TENSION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_JOINTS_TENSION_INL_H
#undef IMPINGE_JOINTS_TENSION_INL_H
#else
#define IMPINGE_JOINTS_TENSION_INL_H
#endif

#include "dynamics/joints/linkage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

/// The swing is stable up to a strain of 4, so a damper may lag this far behind the load.
inline constexpr double strain_lag = 3;

/// The share of the geometric stiffness that the damper takes.
HWY_INLINE Real damped_share(Real strain) { return ratio_or_zero(positive_part(strain - splat(1)), strain); }

/// Of a distance joint, against a shift across it, times the square of a sub-step.
HWY_INLINE Real sway_stiffness(const Linkage& linkage, const Joint& joint) {
  return ratio_or_zero(hn::Abs(dot(joint.load.linear, joint.apart)) * splat(linkage.h), dot(joint.apart, joint.apart));
}

HWY_INLINE Real sway_strain(const Linkage& linkage, const JointLayout& layout, const Joint& joint) {
  return sway_stiffness(linkage, joint) * (linkage.links[layout.a].inverse_mass + linkage.links[layout.b].inverse_mass);
}

/// Finds the strains of the joints' loads, and returns the lanes whose dampers are too weak for them.
inline Mask measure_strains(const Linkage& linkage) {
  Mask is_weak = no_lane();
  const auto note = [&](Real needed, Real present) {
    is_weak = either(is_weak, needed > larger(present, splat(1)) * splat(strain_lag));
  };
  for_each_link(linkage, [](const LinkLayout&, Link& link) { link.next_strain = splat(0); });
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow* rows) {
    const Real pull = length(joint.load.linear) * splat(linkage.h);
    linkage.links[layout.a].next_strain = linkage.links[layout.a].next_strain + pull * joint.give_a;
    linkage.links[layout.b].next_strain = linkage.links[layout.b].next_strain + pull * joint.give_b;
    if (layout.type == JointType::distance)
      note(sway_strain(linkage, layout, joint), rows[layout.row_count - 1].strain);
  });
  for_each_link(linkage, [&](const LinkLayout&, Link& link) { note(link.next_strain, link.strain); });
  return is_weak;
}

/// Fits the dampers of these lanes to the strains that were just measured.
inline void set_dampers(const Linkage& linkage, Mask lanes) {
  for_each_row(linkage, [&](const JointLayout& layout, Joint& joint, RowKind kind, JointRow& row) {
    if (kind.law != Law::steadied) return;
    row.strain = pick(lanes, sway_strain(linkage, layout, joint), row.strain);
    const Real damper = sway_stiffness(linkage, joint) * damped_share(row.strain);
    row.compliance = pick(lanes, ratio_or_zero(splat(1), damper), row.compliance);
  });
  Mask is_damped = no_lane();
  for_each_link(linkage, [&](const LinkLayout&, Link& link) {
    link.strain = pick(lanes, link.next_strain, link.strain);
    is_damped = either(is_damped, link.strain > splat(1));
  });
  const bool was_damped = std::exchange(linkage.batch.is_damped, any(is_damped));
  if (!was_damped && !any(is_damped)) return;

  for_each_link(linkage, [](const LinkLayout&, Link& link) { link.stiffness = diagonal(splat(0, 0, 0)); });
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow*) {
    const Real pull = length(joint.load.linear) * splat(linkage.h);
    for (const bool on_b : {false, true}) {
      Link& link = linkage.links[on_b ? layout.b : layout.a];
      if (!any(link.strain > splat(1))) continue;
      const Real3& lever = on_b ? joint.lever_b : joint.lever_a;
      const Real square = dot(lever, lever);
      const Real33 across = diagonal({square, square, square}) - outer(lever, lever);
      link.stiffness = link.stiffness + across * ratio_or_zero(pull, hn::Sqrt(square));
    }
  });
  for_each_link(linkage, [&](const LinkLayout&, Link& link) {
    const Mask damps = link.strain > splat(1);
    if (!any(damps)) {
      link.eased = link.turning;
      return;
    }
    const Real33 kept = inverse(diagonal(splat(1, 1, 1)) + link.turning * link.stiffness * damped_share(link.strain));
    link.kept = pick(lanes, kept, link.kept);
    link.eased = pick(damps, link.kept * link.turning, link.turning);
  });
}

/// What a sub-step leaves of a link's velocity, before any joint acts.
HWY_INLINE Real6 damped(const Link& link, const Real6& velocity) {
  const Mask damps = link.strain > splat(1);
  if (!any(damps)) return velocity;
  return {velocity.linear, pick(damps, link.kept * velocity.angular, velocity.angular)};
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
