#pragma once

#include <cstddef>

#include "dynamics/contacts/batch.h"

namespace impinge::detail {

/// An impulse on B along the two tangents of a patch and about its normal, or the speeds that it opposes.
using Planar = Vec3;

/// The friction of one lane of a batch that has several points, for a solver that works it out in another way.
class FrictionLane {
 public:
  /// Both must last.
  FrictionLane(Batch& batch, std::size_t lane, const BatchContext& context)
      : batch_(&batch), lane_(lane), context_(&context) {}

  /// Takes the coefficient and the impulse from the batch, which then does nothing; or gives them back.
  void swap_with_batch();

  const Batch& batch() const { return *batch_; }
  std::size_t lane() const { return lane_; }
  Vec3 normal() const { return batch_->normal.get(lane_); }
  double coefficient() const { return coefficient_; }
  const Planar& impulse() const { return impulse_; }

  /// The most friction that a point can have in this sub-step.
  double limit_at(std::size_t point) const { return coefficient_ * batch_->points[point].impulse[lane_]; }

  /// The most slip that a unit of impulse gives, at this squared distance from the centre.
  double mobility_at(double squared_arm) const {
    return batch_->friction->slide_mobility[lane_] + squared_arm * batch_->friction->twist_mobility[lane_];
  }

  /// To the centre of friction, from a point of the patch at `lever` from B's centre of mass. B must be free to twist.
  Vec3 way_to_centre(const Vec3& lever) const;

  /// Between the world frame and the tangents. Neither has a twist.
  Vec3 to_world(const Planar& planar) const { return tangent(0) * planar.x + tangent(1) * planar.y; }
  Planar to_planar(const Vec3& vector) const { return {dot(tangent(0), vector), dot(tangent(1), vector), 0}; }

  /// At the centre.
  Planar slip() const;

  /// It gives the bodies the difference.
  void set_impulse(const Planar& impulse);

 private:
  Vec3 tangent(std::size_t axis) const { return batch_->friction->tangents[axis].get(lane_); }

  Batch* batch_;
  std::size_t lane_;
  const BatchContext* context_;
  double coefficient_ = 0;
  Planar impulse_;  // in one sub-step
};

}  // namespace impinge::detail
