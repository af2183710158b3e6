#include <coal/broadphase/broadphase_dynamic_AABB_tree_array.h>
#include <coal/shape/geometric_shapes.h>

#include "crowd.h"

using namespace impinge;
using namespace impinge::bench;

namespace {

coal::Vec3s to_coal(const Vec3& v) { return {v.x, v.y, v.z}; }

struct Collector final : coal::CollisionCallBackBase {
  const coal::CollisionObject* first = nullptr;
  PairTally tally;

  bool collide(coal::CollisionObject* a, coal::CollisionObject* b) override {
    tally.add(static_cast<std::uint64_t>(a - first), static_cast<std::uint64_t>(b - first));
    return false;
  }
};

}  // namespace

int main(int argc, char** argv) {
  const Options options = Options::parse(argc, argv);
  std::optional<Crowd> crowd = Crowd::of(options);
  if (!crowd || options.workload != "pairs-100") return unknown_workload(options);

  std::vector<coal::CollisionObject> objects;
  std::vector<coal::CollisionObject*> pointers;
  objects.reserve(crowd->boxes.size());
  for (const Aabb& box : crowd->boxes) {
    objects.emplace_back(std::make_shared<coal::Box>(to_coal(box.size())), coal::Transform3s(to_coal(box.centre())));
    pointers.push_back(&objects.back());
  }
  coal::DynamicAABBTreeArrayCollisionManager manager;
  manager.registerObjects(pointers);
  manager.setup();

  time_frames(options, *crowd, [&] {
    for (std::size_t i = 0; i < objects.size(); ++i) {
      objects[i].setTranslation(to_coal(crowd->boxes[i].centre()));
      objects[i].computeAABB();
    }
    manager.update();
    Collector collector;
    collector.first = objects.data();
    manager.collide(&collector);
    return collector.tally;
  }).print();
}
