// The passes over a calm batch, whose rows stay as they were measured at the start of the step. It has only rows that
// are held and limits of angles, and no loop. Included once for each Highway target.

#if defined(IMPINGE_JOINTS_CALM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_JOINTS_CALM_INL_H
#undef IMPINGE_JOINTS_CALM_INL_H
#else
#define IMPINGE_JOINTS_CALM_INL_H
#endif

#include "dynamics/joints/elimination-inl.h"
#include "dynamics/joints/laws-inl.h"
#include "dynamics/joints/tension-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

/// The rows' targets and factors are set.
inline void solve_calmly(const Linkage& linkage) {
  const bool relaxes = linkage.pass == JointPass::relax;
  take_velocities(linkage, !relaxes);
  if (linkage.batch.is_damped && !relaxes)
    for_each_link(linkage, [](const LinkLayout&, Link& link) { link.velocity = damped(link, link.start); });
  project(linkage, &Link::velocity, true);
  give_velocities(linkage, !relaxes);
}

/// It also sets the rows for the next solve.
inline void push_calmly(const Linkage& linkage) {
  solve_calmly(linkage);
  const Real h = splat(linkage.h);
  const bool is_last = linkage.context.substeps_done + 1 == linkage.context.substeps;
  Mask changed = no_lane();
  for_each_row(linkage, [&](const JointLayout& layout, Joint&, RowKind kind, JointRow& row) {
    row.impulse = row.solved;
    if (kind.law == Law::held) {
      row.position = row.position + h * row.target;
      row.target = is_last ? splat(0) : held_target(linkage, kind, row);
      return;
    }
    const Real speed = speed_of(linkage, layout, kind, row);
    row.position = row.position + h * speed;
    set_bounds(linkage, kind, row);
    if (!is_last) row.state = next_state(row, speed, true);
    const Real is_solved = flag(hn::Abs(row.state) == splat(at_upper));
    changed = either(changed, hn::Not(is_solved == row.is_solved));
    row.is_solved = is_solved;
    const Real target = pick(is_state(row, at_lower), row.low, row.high);
    row.target = is_last ? splat(0) : is_solved * target;
  });
  if (any(changed)) factor(linkage);
  for_each_link(linkage, [&](const LinkLayout&, Link& link) {
    link.centre = link.centre + link.velocity.linear * h;
    link.turned = link.turned + link.velocity.angular * h;
  });
}

/// At the end of the step alone, whose last sub-step stands for the loads of all.
inline void relax_calmly(const Linkage& linkage) {
  solve_calmly(linkage);
  for_each_row(linkage,
               [](const JointLayout&, Joint&, RowKind, JointRow& row) { row.impulse = row.impulse + row.solved; });
  sum_loads(linkage);
  for_each_joint(linkage, [&](const JointLayout&, Joint& joint, JointRow*) {
    joint.sum = times(joint.load, splat(linkage.context.substeps));
  });
  Real unseen = splat(0);
  for_each_link(linkage, [&](const LinkLayout& layout, Link& link) {
    link.rotation = normalized(turn_by(link.turned) * link.rotation);
    if (!layout.is_ground) unseen = larger(dot(link.turned, link.turned) * link.radius, unseen);
  });
  Lanes{0}.store(widest_gap(linkage) + unseen, linkage.batch.gap);
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
