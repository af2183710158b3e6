// Rays, casts, overlaps and distances against all bodies.

#include <algorithm>

#include "impinge/query/pair.h"
#include "world/body_checks.h"
#include "world/bookkeeping.h"

namespace impinge {
namespace {

// Walks both trees and the unbounded bodies, and passes on those that the filter lets through.
class BodySearch {
 public:
  // Returns the bound from now on, as a `BoundedVisitor` does.
  using Visitor = FunctionRef<double(BodyId, const Body&)>;

  BodySearch(const WorldData& world, const QueryFilter& filter, double bound)
      : world_(world), filter_(filter), bound_(bound) {}

  void along(const Aabb& box, const Vec3& direction, Visitor visit) {
    run(visit,
        [&](const MovingTree& tree, BoundedVisitor offer) { tree.for_each_on_sweep(box, direction, bound_, offer); });
  }

  void around(const Aabb& box, Visitor visit) {
    run(visit, [&](const MovingTree& tree, BoundedVisitor offer) { tree.for_each_nearest(box, bound_, offer); });
  }

 private:
  bool sees(std::uint32_t body) const {
    const BodyProxy& proxy = world_.proxies[body];
    if (proxy.ray || (proxy.layers & filter_.mask) == 0 || (proxy.rank == PairRank::probe && !filter_.sensors))
      return false;
    return world_.id_of(body) != filter_.except && (!filter_.accept || filter_.accept(world_.id_of(body)));
  }

  void run(Visitor visit, FunctionRef<void(const MovingTree&, BoundedVisitor)> walk) {
    const auto offer = [&](std::uint32_t body) {
      if (bound_ >= 0 && sees(body)) bound_ = std::min(bound_, visit(world_.id_of(body), world_.bodies[body]));
      return bound_;
    };
    for (const BodyIndex* index : {&world_.fixed_bodies, &world_.moving_bodies}) {
      for (const std::uint32_t body : index->unbounded()) offer(body);
      walk(index->tree(), offer);
    }
  }

  const WorldData& world_;
  const QueryFilter& filter_;
  double bound_;
};

constexpr double end_search = -1;

// Remembers why a pair query was refused, so that a body is never skipped in silence.
struct Refusal {
  Result<> status;

  double note(BodyId body, const Error& error) {
    status = Error{"against body " + std::to_string(body.index) + ": " + error.message, error.code};
    return end_search;
  }
};

// Calls `visit` for each hit; it returns the distance beyond which no more are wanted.
Result<> trace_ray(const WorldData& world, const Ray& ray, const QueryFilter& filter, decltype(&cast_ray) cast,
                   FunctionRef<double(const BodyRayHit&)> visit) {
  // A pair query with nothing to hit refuses exactly the rays that any other would.
  if (const auto checked = cast_ray_any(ray, Sphere{}); !checked) return checked.error();
  Refusal refusal;
  const Vec3 direction = normalized(ray.direction / max_coordinate(abs(ray.direction)));
  BodySearch(world, filter, ray.length).along({ray.origin, ray.origin}, direction, [&](BodyId id, const Body& body) {
    const Result<RayHit> hit = cast(ray, body.shape, body.pose);
    if (!hit) return refusal.note(id, hit.error());
    return hit->outcome == RayOutcome::miss ? Aabb::unbounded : visit({id, *hit});
  });
  return refusal.status;
}

bool is_nearer_hit(const BodyRayHit& a, const BodyRayHit& b) {
  return std::pair(a.hit.distance, a.body.index) < std::pair(b.hit.distance, b.body.index);
}

Result<Aabb> box_of_query(const Shape& shape, const Pose& pose) {
  if (auto checked = validate(shape); !checked) return checked.error();
  if (auto checked = validate(pose); !checked) return checked.error();
  return bounds(shape, with_unit_rotation(pose));
}

}  // namespace

Result<BodyRayHit> World::cast_ray(const Ray& ray, const QueryFilter& filter) const {
  BodyRayHit best;
  const Result<> status = trace_ray(*data_, ray, filter, impinge::cast_ray, [&](const BodyRayHit& found) {
    if (is_nearer_hit(found, best)) best = found;
    return best.hit.distance;
  });
  if (!status) return status.error();
  return best;
}

Result<BodyRayHit> World::cast_ray_any(const Ray& ray, const QueryFilter& filter) const {
  BodyRayHit first;
  const Result<> status = trace_ray(*data_, ray, filter, impinge::cast_ray_any, [&](const BodyRayHit& found) {
    first = found;
    return end_search;
  });
  if (!status) return status.error();
  return first;
}

Result<std::vector<BodyRayHit>> World::cast_ray_all(const Ray& ray, const QueryFilter& filter) const {
  std::vector<BodyRayHit> hits;
  const Result<> status = trace_ray(*data_, ray, filter, impinge::cast_ray, [&](const BodyRayHit& found) {
    hits.push_back(found);
    return Aabb::unbounded;
  });
  if (!status) return status.error();
  std::sort(hits.begin(), hits.end(), is_nearer_hit);
  return hits;
}

Result<BodyCastHit> World::cast_shape(const Shape& shape, const Pose& pose, const Vec3& translation,
                                      const QueryFilter& filter) const {
  const Result<Aabb> box = box_of_query(shape, pose);
  if (!box) return box.error();
  if (auto checked = check_vector(translation, "the translation"); !checked) return checked.error();
  BodyCastHit best;
  Refusal refusal;
  const auto order = [](const CastHit& hit, BodyId id) {
    return std::tuple(hit.time, hit.outcome != CastOutcome::starts_overlapping, id.index);
  };
  BodySearch(*data_, filter, 1).along(*box, translation, [&](BodyId id, const Body& body) {
    const Result<CastHit> hit = impinge::cast_shape(shape, pose, translation, body.shape, body.pose);
    if (!hit) return refusal.note(id, hit.error());
    if ((hit->outcome != CastOutcome::miss || !hit->converged) && order(*hit, id) < order(best.hit, best.body))
      best = {id, *hit};
    return best.hit.time;
  });
  if (!refusal.status) return refusal.status.error();
  return best;
}

Result<std::vector<BodyId>> World::overlapping(const Shape& shape, const Pose& pose, const QueryFilter& filter) const {
  const Result<Aabb> box = box_of_query(shape, pose);
  if (!box) return box.error();
  std::vector<BodyId> found;
  Refusal refusal;
  BodySearch(*data_, filter, 0).around(*box, [&](BodyId id, const Body& body) {
    const Intersects answer = intersects(shape, pose, body.shape, body.pose);
    if (!answer.ok()) return refusal.note(id, answer.error());
    if (answer) found.push_back(id);
    return 0.0;
  });
  if (!refusal.status) return refusal.status.error();
  std::sort(found.begin(), found.end());
  return found;
}

Result<std::optional<NearestBody>> World::nearest_body(const Shape& shape, const Pose& pose, double max_distance,
                                                       const QueryFilter& filter) const {
  const Result<Aabb> box = box_of_query(shape, pose);
  if (!box) return box.error();
  if (!(max_distance >= 0)) return Error{"max_distance must be zero or more"};
  NearestBody best;
  best.contact.depth = -max_distance;
  Refusal refusal;
  BodySearch(*data_, filter, max_distance).around(*box, [&](BodyId id, const Body& body) {
    const ClosestPoints contact = closest_points(shape, pose, body.shape, body.pose);
    if (!contact.ok()) return refusal.note(id, contact.error());
    const auto order = [](const Contact& c, BodyId body_id) {
      return std::tuple(-c.depth, c.ray_distance, body_id.index);
    };
    if (order(contact, id) < order(best.contact, best.body) ||
        (best.body == BodyId{} && contact.depth >= -max_distance))
      best = {id, contact};
    return std::max(-best.contact.depth, 0.0);
  });
  if (!refusal.status) return refusal.status.error();
  return best.body == BodyId{} ? std::nullopt : std::optional(best);
}

}  // namespace impinge
