#include "support/jolt.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyManager.h>
#include <Jolt/Physics/Body/BodyPair.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>

#include "crowd.h"

using namespace impinge;
using namespace impinge::bench;

namespace {

// Static bodies are in layer 0 and movers in layer 1, each with a tree of its own.
class TwoLayers final : public JPH::BroadPhaseLayerInterface {
 public:
  JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
  }
};

class Collector final : public JPH::BodyPairCollector {
 public:
  PairTally tally;

  void AddHit(const JPH::BodyPair& pair) override { tally.add(pair.mBodyA.GetIndex(), pair.mBodyB.GetIndex()); }
};

JPH::Body* add_box(JPH::BodyManager& manager, const Aabb& box, bool moves) {
  const JPH::BodyCreationSettings settings(new JPH::BoxShape(to_jolt(box.size() / 2), 0),
                                           JPH::RVec3(to_jolt(box.centre())), JPH::Quat::sIdentity(),
                                           moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static, moves ? 1 : 0);
  JPH::Body* body = manager.AllocateBody(settings);
  manager.AddBody(body);
  return body;
}

}  // namespace

int main(int argc, char** argv) {
  const Options options = Options::parse(argc, argv);
  std::optional<Crowd> crowd = Crowd::of(options);
  if (!crowd) return unknown_workload(options);
  const int movers = static_cast<int>(crowd->movers.size());

  start_jolt();
  const TwoLayers layers;
  JPH::BodyManager manager;
  manager.Init(static_cast<JPH::uint>(crowd->boxes.size()), 0, layers);
  JPH::BroadPhaseQuadTree broad_phase;
  broad_phase.Init(&manager, layers);

  std::vector<JPH::Body*> bodies;
  std::vector<JPH::BodyID> ids;
  for (const Aabb& box : crowd->boxes) {
    bodies.push_back(add_box(manager, box, bodies.size() < crowd->movers.size()));
    ids.push_back(bodies.back()->GetID());
  }
  std::vector<JPH::BodyID> active(ids.begin(), ids.begin() + movers);
  const int count = static_cast<int>(ids.size());
  broad_phase.AddBodiesFinalize(ids.data(), count, broad_phase.AddBodiesPrepare(ids.data(), count));
  broad_phase.Optimize();
  manager.ActivateBodies(active.data(), movers);

  // The calls that PhysicsSystem::Update makes, less everything but the broad phase.
  time_frames(options, *crowd, [&] {
    for (int i = 0; i < movers; ++i) {
      const Pose& pose = crowd->movers[i].pose;
      bodies[i]->SetPositionAndRotationInternal(JPH::RVec3(to_jolt(pose.position)), to_jolt(pose.rotation), false);
    }
    broad_phase.NotifyBodiesAABBChanged(active.data(), movers, false);
    broad_phase.FrameSync();
    broad_phase.LockModifications();
    broad_phase.UpdateFinalize(broad_phase.UpdatePrepare());
    broad_phase.UnlockModifications();
    Collector collector;
    broad_phase.FindCollidingPairs(active.data(), movers, 0, {}, {}, collector);
    return collector.tally;
  }).print();
}
