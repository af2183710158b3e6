// Solves the rows of an articulation as equations. Its spanning tree is solved exactly, in linear time (Baraff,
// "Linear-Time Dynamics using Lagrange Multipliers", 1996): from the leaves inward, each joint merges its child into
// its parent's inverse mass, as a Kalman filter would. The joints that close loops get conjugate gradients on top of
// that. Included once for each Highway target.

#if defined(IMPINGE_JOINTS_ELIMINATION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_JOINTS_ELIMINATION_INL_H
#undef IMPINGE_JOINTS_ELIMINATION_INL_H
#else
#define IMPINGE_JOINTS_ELIMINATION_INL_H
#endif

#include "dynamics/joints/links-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

/// Where rows may be redundant, each gives by this share of what its links would alone, and so they share the load.
inline constexpr double redundant_give = 1e-5;
inline constexpr double most_give = 0.1;

/// In m/s or rad/s.
inline constexpr double loop_tolerance = 1e-7;
/// Conjugate gradients stop once they have passed this many links, though not before a few rounds.
inline constexpr std::size_t affordable_link_visits = 8192;
inline constexpr std::size_t least_loop_rounds = 8;

/// The impulse that a unit along the row gives one of its ends.
HWY_INLINE Real6 push_on(const JointRow& row, bool on_b) {
  return on_b ? Real6{row.linear, row.b} : Real6{-row.linear, -row.a};
}

HWY_INLINE Real6 merged_velocity_from(const Link& link, RowKind kind, const Real6& push) {
  const Real6 turned{link.merged_mixed * push.angular, link.merged_angular * push.angular};
  if (!kind.is_linear()) return turned;
  return plus(turned, {link.merged_linear * push.linear, transposed_times(link.merged_mixed, push.linear)});
}

/// `turning` is the links' inverse inertia, with or without their dampers.
HWY_INLINE Real own_mobility(const Linkage& linkage, const JointLayout& layout, const JointRow& row,
                             Real33 Link::*turning) {
  const Link& a = linkage.links[layout.a];
  const Link& b = linkage.links[layout.b];
  return dot(row.linear, multiply(a.shifting + b.shifting, row.linear)) + dot(row.a, a.*turning * row.a) +
         dot(row.b, b.*turning * row.b);
}

/// Where row `k` of L begins.
constexpr std::size_t lower_row(std::size_t k) { return k * (k - 1) / 2; }

/// L D Lᵀ of the joint's rows. A row that is not solved has an inverse pivot of 0, and so takes no part.
inline void merge_joint(const Linkage& linkage, const JointLayout& layout, Joint& joint, JointRow* rows) {
  Link& parent = linkage.links[layout.parent()];
  const Link& child = linkage.links[layout.child()];
  for (std::size_t k = 0; k < layout.row_count; ++k) {
    JointRow& row = rows[k];
    Real* lower = joint.lower + lower_row(k);
    if (!any(is_positive(row.is_solved))) {
      row.inverse_pivot = splat(0);
      row.response = no_motion();
      std::fill_n(lower, k, splat(0));
      continue;
    }
    const Real6 of_parent = merged_velocity_from(parent, layout.rows[k], push_on(row, layout.b_is_parent));
    const Real6 of_child = merged_velocity_from(child, layout.rows[k], push_on(row, !layout.b_is_parent));
    const Real6& of_a = layout.b_is_parent ? of_child : of_parent;
    const Real6& of_b = layout.b_is_parent ? of_parent : of_child;
    Real pivot = speed_of(layout.rows[k], row, of_a, of_b) + row.compliance;
    Real6 response = of_parent;
    Real couplings[most_joint_rows];
    for (std::size_t j = 0; j < k; ++j) {
      Real coupling = speed_of(layout.rows[j], rows[j], of_a, of_b);
      for (std::size_t i = 0; i < j; ++i) coupling = coupling - couplings[i] * joint.lower[lower_row(j) + i];
      couplings[j] = coupling;
      lower[j] = coupling * rows[j].inverse_pivot;
      pivot = pivot - coupling * lower[j];
      response = minus(response, times(rows[j].response, lower[j]));
    }
    row.inverse_pivot = ratio_or_zero(row.is_solved, larger(pivot, row.compliance));
    row.response = response;
  }
  if (linkage.shape.links[layout.parent()].is_ground) return;
  for (std::size_t k = 0; k < layout.row_count; ++k) {
    if (!any(is_positive(rows[k].is_solved))) continue;
    const Real6& response = rows[k].response;
    const Real6 scaled = times(response, rows[k].inverse_pivot);
    parent.merged_linear = parent.merged_linear - outer(scaled.linear, response.linear);
    parent.merged_mixed = parent.merged_mixed - outer(scaled.linear, response.angular);
    parent.merged_angular = parent.merged_angular - outer(scaled.angular, response.angular);
  }
}

/// Locks may leave a joint no way back within a limit that it is far past. Were that row hard, it would fling the
/// links.
HWY_INLINE Real give_of(RowKind kind, const JointRow& row, bool has_locks) {
  if (!has_locks || !kind.is_bounded()) return splat(redundant_give);
  const Real past = positive_part(larger(row.lower - row.position, row.position - row.upper));
  return splat(redundant_give) + smaller(past * past, splat(most_give));
}

inline void factor(const Linkage& linkage) {
  for_each_link(linkage, [](const LinkLayout&, Link& link) {
    link.merged_linear = diagonal(link.shifting);
    link.merged_mixed = diagonal(splat(0, 0, 0));
    link.merged_angular = link.eased;
  });
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow* rows) {
    for (std::size_t k = 0; linkage.shape.may_be_redundant && k < layout.row_count; ++k) {
      JointRow& row = rows[k];
      // A damper must not stiffen rows that are at odds: their load would grow, and with it the damper, without end.
      if (!layout.rows[k].is_soft()) {
        row.compliance =
            own_mobility(linkage, layout, row, &Link::turning) * give_of(layout.rows[k], row, linkage.shape.has_locks);
      }
      if (layout.closes_loop) {
        row.inverse_pivot =
            ratio_or_zero(row.is_solved, own_mobility(linkage, layout, row, &Link::eased) + row.compliance);
      }
    }
    if (!layout.closes_loop) merge_joint(linkage, layout, joint, rows);
  });
}

using LinkVelocity = Real6 Link::*;

/// Changes these velocities until the tree's rows have their targets, or no speed, and leaves the impulses in `solved`.
inline void project(const Linkage& linkage, LinkVelocity velocity, bool has_targets) {
  for_each_link(linkage, [&](const LinkLayout&, Link& link) {
    link.merged = link.*velocity;
    link.pushed = no_motion();
  });
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow* rows) {
    if (layout.closes_loop) return;
    Link& parent = linkage.links[layout.parent()];
    Real6 merged = parent.merged;
    for (std::size_t k = 0; k < layout.row_count; ++k) {
      JointRow& row = rows[k];
      Real lack = (has_targets ? row.target : splat(0)) -
                  speed_of(layout.rows[k], row, linkage.links[layout.a].merged, linkage.links[layout.b].merged);
      for (std::size_t j = 0; j < k; ++j) lack = lack - joint.lower[lower_row(k) + j] * rows[j].solved;
      row.solved = lack;
      merged = plus(merged, times(row.response, lack * row.inverse_pivot));
    }
    parent.merged = merged;
  });
  for (std::size_t i = linkage.shape.layouts.size(); i-- > 0;) {
    const JointLayout& layout = linkage.shape.layouts[i];
    if (layout.closes_loop) continue;
    JointRow* rows = linkage.rows + layout.first_row;
    const Real6 later = linkage.links[layout.parent()].pushed;
    Real3 linear = splat(0, 0, 0);
    Real3 on_a = linear;
    Real3 on_b = linear;
    for (std::size_t k = layout.row_count; k-- > 0;) {
      JointRow& row = rows[k];
      Real impulse = (row.solved - dot(row.response, later)) * row.inverse_pivot;
      for (std::size_t j = k + 1; j < layout.row_count; ++j)
        impulse = impulse - linkage.joints[i].lower[lower_row(j) + k] * rows[j].solved;
      row.solved = impulse;
      if (layout.rows[k].is_linear()) linear = linear + row.linear * impulse;
      on_a = on_a + row.a * impulse;
      on_b = on_b + row.b * impulse;
    }
    linkage.links[layout.a].pushed = minus(linkage.links[layout.a].pushed, {linear, on_a});
    linkage.links[layout.b].pushed = plus(linkage.links[layout.b].pushed, {linear, on_b});
  }
  for_each_link(linkage, [&](const LinkLayout&, Link& link) {
    link.*velocity = plus(link.*velocity, velocity_from(link, link.pushed));
  });
}

inline void apply_impulse(const Linkage& linkage, LinkVelocity velocity, const JointLayout& layout, const JointRow& row,
                          Real impulse) {
  if (!any(is_positive(hn::Abs(impulse)))) return;
  for (const bool on_b : {false, true}) {
    Link& link = linkage.links[on_b ? layout.b : layout.a];
    link.*velocity = plus(link.*velocity, velocity_from(link, times(push_on(row, on_b), impulse)));
  }
}

/// Calls `visit(layout, kind, row)`.
template <typename Visit>
HWY_INLINE void for_each_loop_row(const Linkage& linkage, Visit visit) {
  for_each_row(linkage, [&](const JointLayout& layout, Joint&, RowKind kind, JointRow& row) {
    if (layout.closes_loop) visit(layout, kind, row);
  });
}

/// Conjugate gradients (Hestenes and Stiefel, 1952) with Jacobi's preconditioner. Each product is a solve of the tree.
inline void close_loops(const Linkage& linkage) {
  for_each_loop_row(linkage, [&](const JointLayout& layout, RowKind kind, JointRow& row) {
    row.residual = row.is_solved * (row.target - row.compliance * row.step - speed_of(linkage, layout, kind, row));
    row.direction = splat(0);
  });
  const std::size_t rounds = std::min<std::size_t>(
      std::max(affordable_link_visits / linkage.shape.links.size(), least_loop_rounds), 3 * linkage.shape.loop_rows);
  Real last_size = splat(0);
  for (std::size_t round = 0; round < rounds; ++round) {
    Real size = splat(0);
    Mask is_open = no_lane();
    for_each_loop_row(linkage, [&](const JointLayout&, RowKind, JointRow& row) {
      size = size + row.residual * row.residual * row.inverse_pivot;
      is_open = either(is_open, hn::Abs(row.residual) > splat(loop_tolerance));
    });
    if (!any(is_open)) return;
    const Real carried = ratio_or_zero(size, last_size);
    last_size = size;
    for_each_link(linkage, [](const LinkLayout&, Link& link) { link.trial = no_motion(); });
    for_each_loop_row(linkage, [&](const JointLayout& layout, RowKind, JointRow& row) {
      row.direction = flag(is_open) * (row.residual * row.inverse_pivot + carried * row.direction);
      apply_impulse(linkage, &Link::trial, layout, row, row.direction);
    });
    project(linkage, &Link::trial, false);
    Real curvature = splat(0);
    for_each_loop_row(linkage, [&](const JointLayout& layout, RowKind kind, JointRow& row) {
      row.solved = row.is_solved * (speed_of(kind, row, linkage.links[layout.a].trial, linkage.links[layout.b].trial) +
                                    row.compliance * row.direction);
      curvature = curvature + row.direction * row.solved;
    });
    const Real share = ratio_or_zero(size, curvature);
    for_each_link(
        linkage, [&](const LinkLayout&, Link& link) { link.velocity = plus(link.velocity, times(link.trial, share)); });
    for_each_row(linkage, [&](const JointLayout& layout, Joint&, RowKind, JointRow& row) {
      row.step = row.step + share * (layout.closes_loop ? row.direction : row.solved);
      if (layout.closes_loop) row.residual = row.residual - share * row.solved;
    });
  }
}

/// From the links' `velocity`. Each row's `step` is its impulse if it is not solved, and for a loop a first guess.
inline void solve_rows(const Linkage& linkage) {
  for_each_row(linkage, [&](const JointLayout& layout, Joint&, RowKind, JointRow& row) {
    apply_impulse(linkage, &Link::velocity, layout, row, row.step);
  });
  project(linkage, &Link::velocity, true);
  for_each_row(linkage, [](const JointLayout& layout, Joint&, RowKind, JointRow& row) {
    if (!layout.closes_loop) row.step = row.step + row.solved;
  });
  if (linkage.shape.loop_rows > 0) close_loops(linkage);
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
