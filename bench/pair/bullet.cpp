#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>

#include <algorithm>

#include "workloads.h"

using namespace impinge;
using namespace impinge::bench;

namespace {

btVector3 to_bullet(const Vec3& v) { return {v.x, v.y, v.z}; }

btTransform to_bullet(const Pose& pose) {
  const Quat& q = pose.rotation;
  return btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_bullet(pose.position));
}

struct DeepestPoint : btDiscreteCollisionDetectorInterface::Result {
  void setShapeIdentifiersA(int /*part*/, int /*index*/) override {}
  void setShapeIdentifiersB(int /*part*/, int /*index*/) override {}
  void addContactPoint(const btVector3& /*normal*/, const btVector3& /*point*/, btScalar distance) override {
    depth = std::max(depth, -distance);
  }

  double depth = no_contact;
};

}  // namespace

// The bare detector, with its matrices made beforehand: no dispatcher and no manifold to keep.
int main(int argc, char** argv) {
  const Options options = Options::parse(argc, argv);
  const std::optional<PairWorkload> workload = PairWorkload::of(options);
  if (!workload || options.workload != "box-manifold") return unknown_workload(options);
  const btBoxShape box(to_bullet(std::get_if<Box>(&workload->a)->half_extents));
  std::vector<btDiscreteCollisionDetectorInterface::ClosestPointInput> inputs(workload->poses.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i].m_transformA = to_bullet(workload->poses[i].a);
    inputs[i].m_transformB = to_bullet(workload->poses[i].b);
  }
  btBoxBoxDetector detector(&box, &box);
  time_pairs(options, *workload, [&](std::size_t i) {
    DeepestPoint deepest;
    detector.getClosestPoints(inputs[i], deepest, nullptr);
    return deepest.depth;
  }).print();
}
