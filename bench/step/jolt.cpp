#include "support/jolt.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <numbers>
#include <optional>

#include "workloads.h"

namespace impinge::bench {
namespace {

constexpr JPH::ObjectLayer fixed_layer = 0;
constexpr JPH::ObjectLayer moving_layer = 1;

/// Jolt's capsules lie along y, and ours along z.
Quat jolt_frame(const Shape& shape) {
  return std::holds_alternative<Capsule>(shape) ? Quat::from_axis_angle({1, 0, 0}, std::numbers::pi / 2) : Quat{};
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
    bodies_.emplace_back(system_.GetBodyInterfaceNoLock().CreateAndAddBody(body, JPH::EActivation::Activate), frame);
  }

  JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
  JPH::ObjectLayerPairFilterTable pairs_{2};
  std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> trees_;
  JPH::TempAllocatorImplWithMallocFallback memory_{256U << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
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
