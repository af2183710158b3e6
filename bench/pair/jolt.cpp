#include "support/jolt.h"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>

#include "workloads.h"

using namespace impinge;
using namespace impinge::bench;

namespace {

/// With no convex radius, which would round the edges and so change the shapes.
JPH::Ref<JPH::Shape> jolt_shape(const Shape& shape) {
  if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    return new JPH::CapsuleShape(static_cast<float>(capsule->half_length), static_cast<float>(capsule->radius));
  }
  if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
    return new JPH::CylinderShape(static_cast<float>(cylinder->half_length), static_cast<float>(cylinder->radius), 0);
  }
  return new JPH::BoxShape(to_jolt(std::get_if<Box>(&shape)->half_extents), 0);
}

/// Makes the manifold as Jolt's own step does, if the faces were collected.
struct DeepestHit : JPH::CollideShapeCollector {
  void AddHit(const JPH::CollideShapeResult& hit) override {
    depth = hit.mPenetrationDepth;
    if (hit.mShape2Face.empty()) return;
    JPH::ContactPoints on_a;
    JPH::ContactPoints on_b;
    JPH::ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, hit.mPenetrationAxis, 1e-3F,
                                 hit.mShape1Face, hit.mShape2Face, on_a, on_b);
    keep(on_a);
  }

  double depth = no_contact;
};

}  // namespace

int main(int argc, char** argv) {
  const Options options = Options::parse(argc, argv);
  const std::optional<PairWorkload> workload = PairWorkload::of(options);
  if (!workload || (options.workload != "capsule-box" && options.workload != "cylinder-box")) {
    return unknown_workload(options);
  }
  start_jolt();
  const JPH::Ref<JPH::Shape> a = jolt_shape(workload->a);
  const JPH::Ref<JPH::Shape> b = jolt_shape(workload->b);

  // Jolt's round shapes lie along y, and its floats are measured from the first body.
  const Quat y_to_z = normalized(Quat{1, 0, 0, 1});
  std::vector<std::pair<JPH::Mat44, JPH::Mat44>> transforms;
  for (const PairPoses& poses : workload->poses) {
    transforms.emplace_back(
        JPH::Mat44::sRotation(to_jolt(poses.a.rotation * y_to_z)),
        JPH::Mat44::sRotationTranslation(to_jolt(poses.b.rotation), to_jolt(poses.b.position - poses.a.position)));
  }
  JPH::CollideShapeSettings settings;
  settings.mCollectFacesMode =
      workload->wants_contacts ? JPH::ECollectFacesMode::CollectFaces : JPH::ECollectFacesMode::NoFaces;
  settings.mMaxSeparationDistance = workload->wants_contacts ? 0 : 0.5F;
  const JPH::Vec3 unscaled = JPH::Vec3::sReplicate(1);
  time_pairs(options, *workload, [&](std::size_t i) {
    DeepestHit deepest;
    JPH::CollisionDispatch::sCollideShapeVsShape(a, b, unscaled, unscaled, transforms[i].first, transforms[i].second,
                                                 {}, {}, settings, deepest);
    return deepest.depth;
  }).print();
}
