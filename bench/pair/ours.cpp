#include "impinge/query/pair.h"
#include "workloads.h"

using namespace impinge;
using namespace impinge::bench;

int main(int argc, char** argv) {
  const Options options = Options::parse(argc, argv);
  const std::optional<PairWorkload> workload = PairWorkload::of(options);
  if (!workload) return unknown_workload(options);
  const auto manifold = [&](std::size_t i) {
    const Result<ContactSet> set = contacts(workload->a, workload->poses[i].a, workload->b, workload->poses[i].b);
    double depth = no_contact;
    for (const Contact& contact : *set) depth = std::max(depth, contact.depth);
    return depth;
  };
  const auto distance = [&](std::size_t i) {
    return closest_points(workload->a, workload->poses[i].a, workload->b, workload->poses[i].b).depth;
  };
  (workload->wants_contacts ? time_pairs(options, *workload, manifold) : time_pairs(options, *workload, distance))
      .print();
}
