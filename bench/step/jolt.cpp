#include "support/jolt.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <numbers>
#include <optional>
#include <utility>

#include "workloads.h"

namespace impinge::bench {
namespace {

constexpr JPH::ObjectLayer fixed_layer = 0;
constexpr JPH::ObjectLayer moving_layer = 1;

/// Jolt's capsules lie along y, and ours along z.
Quat jolt_frame(const Shape& shape) {
  return std::holds_alternative<Capsule>(shape) ? Quat::from_axis_angle({1, 0, 0}, std::numbers::pi / 2) : Quat{};
}

/// Plain memory, which is faster than the stream of Jolt's own recorder.
class SavedBytes : public JPH::StateRecorder {
 public:
  void WriteBytes(const void* data, std::size_t size) override {
    if (place_ + size > bytes_.size()) bytes_.resize(2 * (place_ + size));
    std::memcpy(&bytes_[std::exchange(place_, place_ + size)], data, size);
  }
  void ReadBytes(void* data, std::size_t size) override {
    std::memcpy(data, &bytes_[std::exchange(place_, place_ + size)], size);
  }
  bool IsEOF() const override { return false; }
  bool IsFailed() const override { return false; }
  void rewind() { place_ = 0; }

 private:
  std::vector<char> bytes_;
  std::size_t place_ = 0;
};

class MovingBodiesOnly : public JPH::StateRecorderFilter {
  bool ShouldSaveBody(const JPH::Body& body) const override { return !body.IsStatic(); }
};

JPH::Ref<JPH::TwoBodyConstraintSettings> jolt_joint(const JointDef& def) {
  if (def.limits) {
    auto* hinge = new JPH::HingeConstraintSettings;
    hinge->mPoint1 = hinge->mPoint2 = to_jolt(def.anchor);
    hinge->mHingeAxis1 = hinge->mHingeAxis2 = to_jolt(def.axis);
    hinge->mNormalAxis1 = hinge->mNormalAxis2 = to_jolt(perpendicular(def.axis));
    hinge->mLimitsMin = static_cast<float>(def.limits->lower);
    hinge->mLimitsMax = static_cast<float>(def.limits->upper);
    return hinge;
  }
  auto* ball = new JPH::SwingTwistConstraintSettings;
  ball->mPosition1 = ball->mPosition2 = to_jolt(def.anchor);
  ball->mTwistAxis1 = ball->mTwistAxis2 = to_jolt(def.axis);
  ball->mPlaneAxis1 = ball->mPlaneAxis2 = to_jolt(perpendicular(def.axis));
  ball->mNormalHalfConeAngle = ball->mPlaneHalfConeAngle = static_cast<float>(def.cone.value_or(0));
  ball->mTwistMinAngle = static_cast<float>(def.twist.value_or(JointLimits{}).lower);
  ball->mTwistMaxAngle = static_cast<float>(def.twist.value_or(JointLimits{}).upper);
  return ball;
}

/// Jolt's default solver settings and convex radius, with fixed and moving bodies in trees of their own.
class JoltEngine : public Engine {
 public:
  void add(const std::vector<Piece>& pieces) override {
    layers_.MapObjectToBroadPhaseLayer(fixed_layer, JPH::BroadPhaseLayer(fixed_layer));
    layers_.MapObjectToBroadPhaseLayer(moving_layer, JPH::BroadPhaseLayer(moving_layer));
    pairs_.EnableCollision(moving_layer, fixed_layer);
    pairs_.EnableCollision(moving_layer, moving_layer);
    trees_.emplace(layers_, 2, pairs_, 2);
    const auto count = static_cast<JPH::uint>(pieces.size());
    system_.Init(count, 0, 32 * count, 16 * count, layers_, *trees_, pairs_);
    system_.SetGravity(to_jolt(step_gravity));
    if (std::ranges::any_of(pieces, [](const Piece& piece) { return piece.parent >= 0; }))
      joined_ = new JPH::GroupFilterTable(count);
    for (const Piece& piece : pieces) add_piece(piece);
    system_.OptimizeBroadPhase();
  }

  void step() override {
    if (system_.Update(static_cast<float>(step_dt), 1, &memory_, &jobs_) != JPH::EPhysicsUpdateError::None) {
      std::fputs("Jolt ran out of room for its contacts\n", stderr);
      std::exit(1);
    }
  }

  Pose pose(std::size_t piece) const override {
    const JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    const auto& [id, frame] = bodies_[piece];
    return {from_jolt(bodies.GetPosition(id)), from_jolt(bodies.GetRotation(id)) * inverse(frame)};
  }

  void save() override {
    const MovingBodiesOnly filter;
    saved_.rewind();
    system_.SaveState(saved_, JPH::EStateRecorderState::All, &filter);
  }

  void restore() override {
    saved_.rewind();
    if (!system_.RestoreState(saved_)) std::abort();
  }

 private:
  JPH::ShapeRefC convert(const Shape& shape) {
    if (const auto* box = std::get_if<Box>(&shape)) return new JPH::BoxShape(to_jolt(box->half_extents));
    if (const auto* sphere = std::get_if<Sphere>(&shape)) return new JPH::SphereShape(sphere->radius);
    if (const auto* capsule = std::get_if<Capsule>(&shape)) {
      return new JPH::CapsuleShape(capsule->half_length, capsule->radius);
    }
    if (const auto* mesh = std::get_if<Mesh>(&shape)) {
      JPH::TriangleList triangles;
      const std::vector<Vec3>& at = mesh->triangles().vertices;
      for (const auto& [a, b, c] : mesh->triangles().triangles)
        triangles.emplace_back(to_jolt(at[a]), to_jolt(at[b]), to_jolt(at[c]));
      return JPH::MeshShapeSettings(triangles).Create().Get();
    }
    if (const auto* compound = std::get_if<Compound>(&shape)) {
      JPH::StaticCompoundShapeSettings whole;
      for (const CompoundPart& part : compound->parts()) {
        whole.AddShape(to_jolt(part.pose.position), to_jolt(part.pose.rotation * jolt_frame(part.shape)),
                       convert(part.shape));
      }
      return whole.Create().Get();
    }
    const auto& hull = *std::get_if<ConvexHull>(&shape);
    JPH::ShapeRefC& shared = hulls_[&hull.data()];
    if (shared == nullptr) {
      JPH::Array<JPH::Vec3> points;
      for (const Vec3& point : hull.points()) points.push_back(to_jolt(point));
      shared = JPH::ConvexHullShapeSettings(points).Create().Get();
    }
    return shared;
  }

  void add_piece(const Piece& piece) {
    const Quat frame = jolt_frame(piece.shape);
    JPH::BodyCreationSettings body(
        convert(piece.shape), to_jolt(piece.pose.position), to_jolt(piece.pose.rotation * frame),
        piece.fixed ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic, piece.fixed ? fixed_layer : moving_layer);
    body.mAngularVelocity = to_jolt(piece.spin);
    body.mFriction = 0.5F;
    body.mLinearDamping = 0;
    body.mAngularDamping = 0;
    body.mAllowSleeping = false;
    const auto index = static_cast<JPH::uint>(bodies_.size());
    if (joined_ != nullptr) body.mCollisionGroup = {joined_, 0, index};
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    bodies_.emplace_back(bodies.CreateAndAddBody(body, JPH::EActivation::Activate), frame);
    if (piece.parent < 0) return;
    const auto parent = static_cast<JPH::uint>(piece.parent);
    joined_->DisableCollision(parent, index);
    system_.AddConstraint(
        bodies.CreateConstraint(jolt_joint(piece.joint), bodies_[parent].first, bodies_[index].first));
  }

  JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
  JPH::ObjectLayerPairFilterTable pairs_{2};
  std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> trees_;
  JPH::TempAllocatorImplWithMallocFallback memory_{256U << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
  JPH::Ref<JPH::GroupFilterTable> joined_;
  SavedBytes saved_;
  std::map<const void*, JPH::ShapeRefC> hulls_;
  std::vector<std::pair<JPH::BodyID, Quat>> bodies_;
};

}  // namespace
}  // namespace impinge::bench

int main(int argc, char** argv) {
  using namespace impinge::bench;
  const Options options = Options::parse(argc, argv);
  start_jolt();
  JoltEngine engine;
  return run_steps(options, engine);
}
