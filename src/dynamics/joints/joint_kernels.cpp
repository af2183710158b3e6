// The passes over a batch of articulations. A sub-step is RATTLE (Andersen, 1983): an impulse, a free flight, and a
// projection of the velocities.

#include <utility>

#include "dynamics/joints/joint_batch.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/joints/joint_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dynamics/joints/elimination-inl.h"
#include "dynamics/joints/laws-inl.h"
#include "dynamics/joints/rows-inl.h"
#include "dynamics/joints/tension-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {
namespace {

/// After the first of these, states only tighten.
constexpr int free_rounds = 8;
constexpr int most_rounds = 32;

constexpr int most_bends = 3;

constexpr int most_closing_rounds = 8;
/// In radians. A round of closing is linear, so it may turn a link no more.
constexpr double largest_closing_turn = 0.4;

Real overload_of(const Joint& joint) {
  const Real6 sum = plus(joint.sum, joint.load);
  return joint.holds * larger(length(sum.linear) / joint.break_impulse, length(sum.angular) / joint.break_moment);
}

/// Breaks the most overloaded joint in each of `lanes`, since that may relieve the others. Returns where one broke.
Mask break_weakest(const Linkage& linkage, Mask lanes) {
  if (linkage.pass != JointPass::push && linkage.pass != JointPass::relax) return no_lane();
  Real worst = splat(1);
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow*) {
    if (layout.can_break) worst = larger(overload_of(joint), worst);
  });
  const Mask breaks = both(lanes, worst > splat(1));
  if (!any(breaks)) return breaks;
  Mask is_due = breaks;
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow*) {
    if (!layout.can_break) return;
    const Mask gives = both(is_due, overload_of(joint) == worst);
    joint.sum = pick(gives, plus(joint.sum, joint.load), joint.sum);
    joint.holds = hn::IfThenZeroElse(gives, joint.holds);
    is_due = hn::AndNot(gives, is_due);
  });
  return breaks;
}

/// Solves from the links' `start` until limits, motors, dampers and breaks agree with the result. A lane that is done
/// only repeats its last solve.
void settle(const Linkage& linkage, bool is_factored) {
  for (int round = 0;; ++round) {
    set_targets(linkage);
    if (round > 0 || !is_factored) factor(linkage);
    const bool damps = linkage.batch.is_damped && linkage.pass != JointPass::relax;
    for_each_link(
        linkage, [&](const LinkLayout&, Link& link) { link.velocity = damps ? damped(link, link.start) : link.start; });
    solve_rows(linkage);
    for_each_row(linkage,
                 [](const JointLayout&, Joint&, RowKind, JointRow& row) { row.impulse = row.base + row.step; });
    sum_loads(linkage);
    if (round == most_rounds) return;

    const Mask changed = change_states(linkage, round < free_rounds);
    const Mask broke = break_weakest(linkage, hn::Not(changed));
    const Mask is_weak = hn::AndNot(either(changed, broke), measure_strains(linkage));
    if (any(is_weak)) set_dampers(linkage, is_weak);
    if (!any(either(either(changed, broke), is_weak))) return;
  }
}

void start_pass(const Linkage& linkage) {
  for_each_row(linkage, [&](const JointLayout& layout, Joint&, RowKind, JointRow& row) {
    row.base = linkage.pass == JointPass::relax ? row.impulse : splat(0);
    if (layout.closes_loop) row.guess = row.impulse;
  });
}

void measure(const Linkage& linkage) {
  measure_inertia(linkage);
  measure_rows(linkage);
}

/// The dampers follow the loads of the pass before.
void carry_dampers(const Linkage& linkage) {
  measure_strains(linkage);
  set_dampers(linkage, every_lane());
}

void prepare(const Linkage& linkage) {
  for_each_link(linkage, [](const LinkLayout&, Link& link) {
    link.applied = no_motion();
    link.strain = splat(0);
  });
  for_each_row(linkage, [](const JointLayout&, Joint&, RowKind kind, JointRow& row) {
    row.compliance = row.wanted = row.strain = row.base = row.guess = splat(0);
    if (kind.is_bounded()) row.state = state_of_impulse(row);
  });
  measure(linkage);
  take_velocities(linkage, false);
  note_spring_speeds(linkage);
  set_wishes(linkage);
  guess_states(linkage);
  sum_loads(linkage);
  carry_dampers(linkage);
  set_targets(linkage);
  factor(linkage);
}

void push(const Linkage& linkage) {
  take_velocities(linkage, true);
  set_wishes(linkage);
  start_pass(linkage);
  settle(linkage, true);
  if (linkage.pass == JointPass::push) {
    look_ahead(linkage);
    // A crowd does without: the next sub-step closes what this leaves open.
    for (int round = 0; linkage.batch.care == Care::full && round < most_bends && measure_bends(linkage); ++round) {
      settle(linkage, true);
      look_ahead(linkage);
    }
    go_ahead(linkage);
  }
  give_velocities(linkage, true);
}

void relax(const Linkage& linkage) {
  measure(linkage);
  take_velocities(linkage, false);
  guess_states(linkage);
  carry_dampers(linkage);
  start_pass(linkage);
  settle(linkage, false);
  give_velocities(linkage, false);
  note_spring_speeds(linkage);
  for_each_joint(linkage, [](const JointLayout&, Joint& joint, JointRow*) {
    joint.sum = plus(joint.sum, times(joint.load, joint.holds));
  });
  Lanes{0}.store(widest_gap(linkage), linkage.batch.gap);
}

/// Newton's method on the positions. It keeps the centre of mass, and leaves the loads of the step as they were.
void close_gaps(const Linkage& linkage) {
  Real reach = Lanes{0}.load(linkage.batch.reach);
  for (int round = 0; round < most_closing_rounds; ++round) {
    measure(linkage);
    const Mask is_open = both(widest_gap(linkage) > Lanes{0}.load(linkage.batch.tolerance), is_positive(reach));
    if (!any(is_open)) return;
    for_each_link(linkage, [](const LinkLayout&, Link& link) { link.start = no_motion(); });
    for_each_joint(linkage, [](const JointLayout&, Joint& joint, JointRow*) { joint.load = no_motion(); });
    carry_dampers(linkage);
    set_wishes(linkage);
    start_pass(linkage);
    settle(linkage, false);
    Real turn = splat(0);
    Real shift = splat(0);
    for_each_link(linkage, [&](const LinkLayout&, Link& link) {
      turn = larger(length(link.velocity.angular), turn);
      shift = larger(length(link.velocity.linear), shift);
    });
    const Real share = smaller(splat(largest_closing_turn) / larger(turn, splat(largest_closing_turn)),
                               ratio_or_zero(reach, larger(shift, reach)));
    reach = pick(is_open, reach - shift * share, reach);
    for_each_link(linkage, [&](const LinkLayout&, Link& link) {
      const RealQuat turned = normalized(turn_by(link.velocity.angular * share) * link.rotation);
      link.centre = pick(is_open, link.centre + link.velocity.linear * share, link.centre);
      link.rotation = {pick(is_open, turned.v, link.rotation.v), pick(is_open, turned.w, link.rotation.w)};
    });
  }
}

void prepare_response(const Linkage& linkage) {
  measure(linkage);
  for_each_row(linkage, [](const JointLayout&, Joint&, RowKind kind, JointRow& row) {
    row.is_solved = splat(kind.law == Law::held ? 1 : 0);
    row.compliance = row.target = splat(0);
  });
  factor(linkage);
}

void respond(const Linkage& linkage) {
  for_each_link(linkage, [](const LinkLayout&, Link& link) { link.applied = no_motion(); });
  for_each_row(linkage, [](const JointLayout&, Joint&, RowKind, JointRow& row) { row.step = splat(0); });
  take_velocities(linkage, false);
  solve_rows(linkage);
  give_velocities(linkage, false);
}

}  // namespace

void run_joints_on_target(JointPass pass, JointBatch& batch, const JointContext& context) {
  const Linkage linkage{batch,
                        batch.shape(),
                        reinterpret_cast<Link*>(batch.links),
                        reinterpret_cast<Joint*>(batch.joints),
                        reinterpret_cast<JointRow*>(batch.rows),
                        pass,
                        pass == JointPass::close ? 1 : context.substep,
                        context};
  switch (pass) {
    case JointPass::prepare:
      return prepare(linkage);
    case JointPass::warm_start:
    case JointPass::push:
      return push(linkage);
    case JointPass::relax:
      return relax(linkage);
    case JointPass::close:
      return close_gaps(linkage);
    case JointPass::prepare_response:
      return prepare_response(linkage);
    case JointPass::respond:
      return respond(linkage);
  }
}

std::size_t joint_lanes_on_target() { return lane_count; }

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail {
namespace batch_lanes {
HWY_EXPORT(run_joints_on_target);
HWY_EXPORT(joint_lanes_on_target);

static void dispatch_joints(JointPass pass, JointBatch& batch, const JointContext& context) {
  HWY_DYNAMIC_DISPATCH(run_joints_on_target)(pass, batch, context);
}

static std::size_t dispatch_joint_lanes() { return HWY_DYNAMIC_DISPATCH(joint_lanes_on_target)(); }
}  // namespace batch_lanes

std::size_t joint_lane_count() { return batch_lanes::dispatch_joint_lanes(); }

void run_joint_batch(JointPass pass, JointBatch& batch, const JointContext& context) {
  batch_lanes::dispatch_joints(pass, batch, context);
}

}  // namespace impinge::detail
#endif
