// A batch of articulations as vectors. Included once for each Highway target.

#if defined(IMPINGE_JOINTS_LINKAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_JOINTS_LINKAGE_INL_H
#undef IMPINGE_JOINTS_LINKAGE_INL_H
#else
#define IMPINGE_JOINTS_LINKAGE_INL_H
#endif

#include "dynamics/joints/joint_batch.h"
#include "world/lanes/lane_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

struct Vectors {
  using Real = batch_lanes::HWY_NAMESPACE::Real;
  using Vector = Real3;
  using Matrix = Real33;
  using Turn = RealQuat;
};

using Real6 = Spatial<Vectors>;

HWY_INLINE Real6 no_motion() { return {splat(0, 0, 0), splat(0, 0, 0)}; }
HWY_INLINE Real6 plus(const Real6& a, const Real6& b) { return {a.linear + b.linear, a.angular + b.angular}; }
HWY_INLINE Real6 minus(const Real6& a, const Real6& b) { return {a.linear - b.linear, a.angular - b.angular}; }
HWY_INLINE Real6 times(const Real6& v, Real k) { return {v.linear * k, v.angular * k}; }
HWY_INLINE Real dot(const Real6& a, const Real6& b) { return dot(a.linear, b.linear) + dot(a.angular, b.angular); }
HWY_INLINE Real6 pick(Mask mask, const Real6& yes, const Real6& no) {
  return {pick(mask, yes.linear, no.linear), pick(mask, yes.angular, no.angular)};
}

/// Turns by this axis times its angle, as far as the series of the tangent holds, and never by half a turn.
HWY_INLINE RealQuat turn_by(const Real3& turn) {
  const Real square = dot(turn, turn);
  const Real series = splat(1.0 / 24) + square * (splat(1.0 / 240) + square * splat(17.0 / 40320));
  return {turn * (splat(0.5) + square * series), splat(1)};
}

using Link = LinkOf<Vectors>;
using Joint = JointOf<Vectors>;
using JointRow = RowOf<Vectors>;
static_assert(sizeof(Link) == lane_count * sizeof(LinkOf<Scalars>));

/// A batch as the kernel sees it, during one pass.
struct Linkage {
  JointBatch& batch;
  const Articulation& shape;
  Link* links;
  Joint* joints;
  JointRow* rows;
  JointPass pass;
  double h;  ///< the sub-step. It is 1 for `JointPass::close`, where a velocity stands for a move
  const JointContext& context;
};

/// Calls `visit(layout, joint, rows)`.
template <typename Visit>
HWY_INLINE void for_each_joint(const Linkage& linkage, Visit visit) {
  for (std::size_t i = 0; i < linkage.shape.layouts.size(); ++i) {
    const JointLayout& layout = linkage.shape.layouts[i];
    visit(layout, linkage.joints[i], linkage.rows + layout.first_row);
  }
}

/// Calls `visit(layout, joint, kind, row)`.
template <typename Visit>
HWY_INLINE void for_each_row(const Linkage& linkage, Visit visit) {
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow* rows) {
    for (std::size_t k = 0; k < layout.row_count; ++k) visit(layout, joint, layout.rows[k], rows[k]);
  });
}

/// Calls `visit(layout, link)`.
template <typename Visit>
HWY_INLINE void for_each_link(const Linkage& linkage, Visit visit) {
  for (std::size_t i = 0; i < linkage.shape.links.size(); ++i) visit(linkage.shape.links[i], linkage.links[i]);
}

HWY_INLINE Real speed_of(RowKind kind, const JointRow& row, const Real6& a, const Real6& b) {
  const Real turning = dot(row.b, b.angular) - dot(row.a, a.angular);
  return kind.is_linear() ? turning + dot(row.linear, b.linear - a.linear) : turning;
}

HWY_INLINE Real speed_of(const Linkage& linkage, const JointLayout& layout, RowKind kind, const JointRow& row) {
  return speed_of(kind, row, linkage.links[layout.a].velocity, linkage.links[layout.b].velocity);
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
