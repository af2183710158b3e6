#include "dynamics/joints/joint_response.h"

#include <algorithm>

#include "world/buffers/grow_to.h"
#include "world/joints/joints.h"

namespace impinge::detail {

void JointResponse::begin(const WorldData& world, std::span<JointBatch> batches, const StepSettings& settings) {
  batches_ = batches;
  settings_ = settings;
  if (batches.empty()) return;
  grow_to(places_, world.body_slots());
  grow_to(changes_, world.body_slots());
  changed_bodies_.grow(world.body_slots());
  filled_batches_.grow(world.joints.size());
  for (std::uint32_t index = 0; index < batches.size(); ++index) {
    const JointBatch& batch = batches[index];
    grow_to(velocities_, batch.shape().links.size() * batch_width);
    grow_to(hefts_, batch.shape().links.size());
    for (std::uint32_t lane = 0; lane < batch.used; ++lane) {
      for (const std::uint32_t body : batch.lanes[lane]->bodies) {
        if (is_dynamic(world, body)) places_[body] = {index, lane};
      }
    }
  }
}

bool JointResponse::project(WorldData& world, std::uint32_t body) {
  if (!is_dynamic(world, body) || !is_linked(world, body)) return false;
  const auto [index, lane] = places_[body];
  JointBatch& batch = batches_[index];
  const Articulation& of = *batch.lanes[lane];
  if (batch.care == Care::crowded || std::ranges::any_of(of.layouts, &JointLayout::can_break)) return false;
  const std::size_t width = joint_lane_count();
  const JointContext context{velocities_.data(), settings_.dt, settings_.dt};
  if (!filled_batches_.contains(index)) {
    for (std::size_t each = 0; each < width; ++each)
      fill_lane({batch, each, width}, batch.slots + each, hefts_, world, nullptr, settings_);
    run_joint_batch(JointPass::prepare_response, batch, context);
    filled_batches_.insert(index);
  }

  std::fill_n(velocities_.begin(), of.links.size() * width, Twist{});
  for (std::size_t link = 0; link < of.links.size(); ++link) {
    if (of.bodies[link] == BodyId::none) continue;
    const Movement& movement = world.movements[of.bodies[link]];
    velocities_[link * width + lane] = {{movement.velocity}, {movement.angular_velocity}};
  }
  run_joint_batch(JointPass::respond, batch, context);
  for (std::size_t link = 0; link < of.links.size(); ++link) {
    if (of.links[link].is_ground) continue;
    Movement& movement = world.movements[of.bodies[link]];
    const Twist& twist = velocities_[link * width + lane];
    BodyVelocity& change = changes_[of.bodies[link]];
    change.linear += twist.linear.xyz - std::exchange(movement.velocity, twist.linear.xyz);
    change.angular += twist.angular.xyz - std::exchange(movement.angular_velocity, twist.angular.xyz);
    changed_bodies_.insert(of.bodies[link]);
  }
  return true;
}

void JointResponse::finish(WorldData& world) {
  changed_bodies_.for_each([&](std::uint32_t body) {
    const BodyVelocity change = std::exchange(changes_[body], {});
    world.movements[body].velocity -= change.linear;
    world.movements[body].angular_velocity -= change.angular;
  });
  changed_bodies_.clear();
  filled_batches_.clear();
}

}  // namespace impinge::detail
