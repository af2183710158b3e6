// The articulated inertias of a tree of limbs (Featherstone, "The Calculation of Robot Dynamics Using Articulated-Body
// Inertias", 1983). Included once for each Highway target.

#if defined(IMPINGE_JOINTS_LIMB_INERTIA_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_JOINTS_LIMB_INERTIA_INL_H
#undef IMPINGE_JOINTS_LIMB_INERTIA_INL_H
#else
#define IMPINGE_JOINTS_LIMB_INERTIA_INL_H
#endif

#include "dynamics/joints/limbs.h"
#include "dynamics/joints/linkage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

using Limb = LimbOf<Vectors>;
using Limit = LimitOf<Vectors>;
using Symmetric = SymmetricOf<Vectors>;

/// A batch as the kernel sees it. A limb comes after its parent.
struct LimbTree {
  JointBatch& batch;
  const JointContext& context;
  Limb* limbs;
  std::size_t count;

  std::size_t joint_of(std::size_t limb) const { return count - 1 - limb; }
  const JointLayout& layout(std::size_t limb) const { return batch.shape().layouts[joint_of(limb)]; }
  const std::uint32_t* slots(std::size_t limb) const { return batch.slots + limb * lane_count; }
};

/// How many of a joint's angles are held.
HWY_INLINE std::size_t held_angles(const JointLayout& layout) {
  return layout.type == JointType::ball ? 0 : layout.type == JointType::hinge ? 2 : 3;
}

/// Calls `visit(limit, axis)`.
template <typename Visit>
HWY_INLINE void for_each_limit(const JointLayout& layout, Limb& limb, Visit visit) {
  const std::size_t held = held_angles(layout);
  for (std::size_t k = held; anchor_rows + k < layout.row_count; ++k) visit(limb.limits[k - held], limb.axes[k]);
}

HWY_INLINE Real33 whole(const Symmetric& m) { return {{m.xx, m.xy, m.xz}, {m.xy, m.yy, m.yz}, {m.xz, m.yz, m.zz}}; }

/// Of a matrix that is symmetric. The other half is never worked out, once this is inlined.
HWY_INLINE Symmetric upper(const Real33& m) { return {m.x.x, m.y.y, m.z.z, m.y.x, m.z.x, m.z.y}; }

/// The matrix that takes w to m (v × w).
HWY_INLINE Real33 after_cross(const Real33& m, const Real3& v) {
  return {m.y * v.z - m.z * v.y, m.z * v.x - m.x * v.z, m.x * v.y - m.y * v.x};
}

/// From a velocity and a turn to a momentum, at a limb's own point.
struct SpatialInertia {
  Symmetric linear;
  Real33 mixed;
  Symmetric angular;
};

HWY_INLINE SpatialInertia own_inertia(const Limb& limb) {
  const Real zero = splat(0);
  const Real3 moment = limb.to_centre * limb.mass;
  const Real square = dot(moment, limb.to_centre);
  const Real33 mixed{
      {zero, hn::Neg(moment.z), moment.y}, {moment.z, zero, hn::Neg(moment.x)}, {hn::Neg(moment.y), moment.x, zero}};
  return {{limb.mass, limb.mass, limb.mass, zero, zero, zero},
          mixed,
          upper(whole(limb.inertia) + diagonal({square, square, square}) - outer(moment, limb.to_centre))};
}

/// Takes the rows that are held, and the limits that are met, out of the limb's turns, one after another.
HWY_INLINE void find_freedom(const JointLayout& layout, Limb& limb) {
  limb.freedom = upper(inverse(whole(limb.angular)));
  const auto hold = [&](const Real3& axis, Real is_held) __attribute__((always_inline)) HWY_ATTR {
    const Real3 turn = whole(limb.freedom) * axis;
    const Real3 response = turn * ratio_or_zero(is_held, dot(axis, turn));
    limb.freedom = upper(whole(limb.freedom) - outer(response, turn));
    return response;
  };
  for (std::size_t k = 0; k < held_angles(layout); ++k) hold(limb.axes[k], splat(1));
  for_each_limit(layout, limb,
                 [&](Limit& limit, const Real3& axis) HWY_ATTR { limit.response = hold(axis, hn::Abs(limit.side)); });
}

inline void articulate(const LimbTree& tree) {
  Unset<SpatialInertia[most_limbs]> room;
  SpatialInertia* inertias = room.value;
  for (std::size_t i = 0; i < tree.count; ++i) inertias[i] = own_inertia(tree.limbs[i]);
  for (std::size_t i = tree.count - 1; i > 0; --i) {
    Limb& limb = tree.limbs[i];
    const Real33& mixed = limb.mixed = inertias[i].mixed;
    limb.angular = inertias[i].angular;
    find_freedom(tree.layout(i), limb);

    // What the parent feels through the joint, at the anchor and then at its own point.
    const Real33 angular = whole(limb.angular);
    const Real33 given = mixed * whole(limb.freedom);
    const Real33 felt_linear = whole(upper(whole(inertias[i].linear) - given * transposed(mixed)));
    const Real33 felt_mixed = mixed - given * angular;
    const Real33 felt_angular = angular - angular * (whole(limb.freedom) * angular);
    const Real3& lever = limb.from_parent;
    const Real33 moved = felt_mixed - after_cross(felt_linear, lever);
    const Real33 moment{cross(lever, moved.x), cross(lever, moved.y), cross(lever, moved.z)};
    SpatialInertia& parent = inertias[tree.layout(i).parent()];
    parent.linear = upper(whole(parent.linear) + felt_linear);
    parent.mixed = parent.mixed + moved;
    parent.angular = upper(whole(parent.angular) + felt_angular - after_cross(transposed(felt_mixed), lever) + moment);
  }
  Limb& root = tree.limbs[0];
  root.mixed = inertias[0].mixed;
  root.angular = upper(inverse(whole(inertias[0].linear)));
  const Real33 rest = whole(inertias[0].angular) - transposed(root.mixed) * (whole(root.angular) * root.mixed);
  root.freedom = upper(inverse(whole(upper(rest))));
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
