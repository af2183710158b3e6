// Rays, casts, overlaps and distances against all bodies.

#include <algorithm>

#include "impinge/query/pair.h"
#include "query/resting_cast.h"
#include "world/bodies/body_checks.h"
#include "world/bookkeeping.h"

namespace impinge {

using namespace detail;

namespace {

// Walks both BVHs and the unbounded bodies, and passes on those that the filter lets through.
class BodySearch {
 public:
  // Returns the bound from now on, as a `BoundedVisitor` does. An error ends the search: no body is skipped in silence.
  using Visitor = FunctionRef<Result<double>(BodyId, const Shape&, const Pose&)>;

  BodySearch(const WorldData& world, const QueryFilter& filter, double bound)
      : world_(world), filter_(filter), bound_(bound) {}

  Result<> along(const Aabb& box, const Vec3& way, Visitor visit) {
    return run(visit, [&](const MovingTree& tree, auto offer) { tree.for_each_on_sweep(box, way, bound_, offer); });
  }

  Result<> around(const Aabb& box, Visitor visit) {
    return run(visit, [&](const MovingTree& tree, auto offer) { tree.for_each_nearest(box, bound_, offer); });
  }

  static constexpr double end = -1;

 private:
  bool sees(std::uint32_t body) const {
    const BodyProxy& proxy = world_.proxies[body];
    if (proxy.ray || (proxy.layers & filter_.mask) == 0 || (world_.is_probe(body) && !filter_.sensors)) return false;
    return world_.id_of(body) != filter_.except && (!filter_.accept || filter_.accept(world_.id_of(body)));
  }

  Result<> run(Visitor visit, FunctionRef<void(const MovingTree&, BoundedVisitor)> walk) {
    Result<> status;
    const auto offer = [&](std::uint32_t body) {
      if (!(bound_ >= 0 && sees(body))) return bound_;
      const Result<double> bound = visit(world_.id_of(body), world_.colliders[body].shape, world_.poses[body]);
      if (!bound) status = error_about("against body", body, bound.error());
      return bound_ = bound ? std::min(bound_, *bound) : end;
    };
    for (const BodyIndex* index : {&world_.fixed_bodies, &world_.moving_bodies}) {
      for (const std::uint32_t body : index->unbounded()) offer(body);
      walk(index->tree(), offer);
    }
    return status;
  }

  const WorldData& world_;
  const QueryFilter& filter_;
  double bound_;
};

template <typename T>
Result<T> unless_refused(const Result<>& status, T& found) {
  return status ? Result<T>(std::move(found)) : status.error();
}

// Calls `visit` for each hit; it returns the distance beyond which no more are wanted.
Result<> trace_ray(const WorldData& world, const Ray& ray, const QueryFilter& filter, decltype(&cast_ray) cast,
                   FunctionRef<double(const BodyRayHit&)> visit) {
  // A pair query with nothing to hit refuses exactly the rays that any other would.
  if (const auto checked = cast_ray_any(ray, Sphere{}); !checked) return checked.error();
  const auto test = [&](BodyId id, const Shape& shape, const Pose& pose) -> Result<double> {
    const Result<RayHit> hit = cast(ray, shape, pose);
    if (!hit) return hit.error();
    return hit->outcome == RayOutcome::miss ? Aabb::unbounded : visit({id, *hit});
  };
  const Vec3 direction = normalized(ray.direction / max_coordinate(abs(ray.direction)));
  return BodySearch(world, filter, ray.length).along({ray.origin, ray.origin}, direction, test);
}

bool is_nearer_hit(const BodyRayHit& a, const BodyRayHit& b) {
  return std::pair(a.hit.distance, a.body.index) < std::pair(b.hit.distance, b.body.index);
}

Result<Aabb> box_of_query(const Shape& shape, const Pose& pose) {
  if (auto checked = validate(shape); !checked) return checked.error();
  if (auto checked = validate(pose); !checked) return checked.error();
  return bounds(shape, with_unit_rotation(pose));
}

bool is_earlier_hit(const BodyCastHit& a, const BodyCastHit& b) {
  const auto order = [](const BodyCastHit& x) {
    return std::tuple(x.hit.time, x.hit.outcome != CastOutcome::starts_overlapping, x.body.index);
  };
  return order(a) < order(b);
}

// Calls `visit` for each body that stops the shape; it returns the time beyond which no more are wanted.
Result<> trace_shape(const WorldData& world, const Shape& shape, const Pose& pose, const Vec3& translation,
                     const QueryFilter& filter, FunctionRef<double(const BodyCastHit&)> visit) {
  const Result<Aabb> box = box_of_query(shape, pose);
  if (!box) return box.error();
  if (auto checked = check_vector(translation, "the translation"); !checked) return checked;
  RestingCast cast(shape, pose, translation, world.settings.contact_margin / 4);
  const auto note = [&](BodyId, const Shape& other, const Pose& other_pose) -> Result<double> {
    cast.note_neighbour(other, other_pose);
    return cast.reach();
  };
  if (auto noted = BodySearch(world, filter, cast.reach()).around(*box, note); !noted) return noted;
  cast.lift();
  const auto test = [&](BodyId id, const Shape& other, const Pose& other_pose) -> Result<double> {
    const Result<CastHit> hit = cast.against(other, other_pose);
    if (!hit) return hit.error();
    return hit->outcome != CastOutcome::miss || !hit->converged ? visit({id, *hit}) : 1;
  };
  return BodySearch(world, filter, 1).along(inflated(*box, cast.lift_length()), translation, test);
}

}  // namespace

Result<BodyRayHit> World::cast_ray(const Ray& ray, const QueryFilter& filter) const {
  BodyRayHit best;
  const auto keep = [&](const BodyRayHit& found) { return (best = std::min(best, found, is_nearer_hit)).hit.distance; };
  return unless_refused(trace_ray(*data_, ray, filter, impinge::cast_ray, keep), best);
}

Result<BodyRayHit> World::cast_ray_any(const Ray& ray, const QueryFilter& filter) const {
  BodyRayHit first;
  const auto keep = [&](const BodyRayHit& found) {
    first = found;
    return BodySearch::end;
  };
  return unless_refused(trace_ray(*data_, ray, filter, impinge::cast_ray_any, keep), first);
}

Result<std::vector<BodyRayHit>> World::cast_ray_all(const Ray& ray, const QueryFilter& filter) const {
  std::vector<BodyRayHit> hits;
  const Result<> status = trace_ray(*data_, ray, filter, impinge::cast_ray, [&](const BodyRayHit& found) {
    hits.push_back(found);
    return Aabb::unbounded;
  });
  std::sort(hits.begin(), hits.end(), is_nearer_hit);
  return unless_refused(status, hits);
}

Result<BodyCastHit> World::cast_shape(const Shape& shape, const Pose& pose, const Vec3& translation,
                                      const QueryFilter& filter) const {
  BodyCastHit best;
  const auto keep = [&](const BodyCastHit& found) { return (best = std::min(best, found, is_earlier_hit)).hit.time; };
  return unless_refused(trace_shape(*data_, shape, pose, translation, filter, keep), best);
}

Result<std::vector<BodyCastHit>> World::cast_shape_all(const Shape& shape, const Pose& pose, const Vec3& translation,
                                                       const QueryFilter& filter) const {
  std::vector<BodyCastHit> hits;
  const Result<> status = trace_shape(*data_, shape, pose, translation, filter, [&](const BodyCastHit& found) {
    hits.push_back(found);
    return 1.0;
  });
  std::sort(hits.begin(), hits.end(), is_earlier_hit);
  return unless_refused(status, hits);
}

Result<std::vector<BodyId>> World::overlapping(const Shape& shape, const Pose& pose, const QueryFilter& filter) const {
  const Result<Aabb> box = box_of_query(shape, pose);
  if (!box) return box.error();
  std::vector<BodyId> found;
  const auto test = [&](BodyId id, const Shape& other, const Pose& other_pose) -> Result<double> {
    const Intersects answer = intersects(shape, pose, other, other_pose);
    if (!answer.ok()) return answer.error();
    if (answer) found.push_back(id);
    return 0.0;
  };
  const Result<> status = BodySearch(*data_, filter, 0).around(*box, test);
  std::sort(found.begin(), found.end());
  return unless_refused(status, found);
}

Result<std::optional<NearestBody>> World::nearest_body(const Shape& shape, const Pose& pose, double max_distance,
                                                       const QueryFilter& filter) const {
  const Result<Aabb> box = box_of_query(shape, pose);
  if (!box) return box.error();
  if (!(max_distance >= 0)) return Error{"max_distance must be zero or more"};
  std::optional<NearestBody> best;
  const auto order = [](const Contact& c, BodyId id) { return std::tuple(-c.depth, c.ray_distance, id.index); };
  const auto test = [&](BodyId id, const Shape& other, const Pose& other_pose) -> Result<double> {
    const ClosestPoints contact = closest_points(shape, pose, other, other_pose);
    if (!contact.ok()) return contact.error();
    if (best ? order(contact, id) < order(best->contact, best->body) : contact.depth >= -max_distance)
      best = {id, contact};
    return best ? std::max(-best->contact.depth, 0.0) : max_distance;
  };
  return unless_refused(BodySearch(*data_, filter, max_distance).around(*box, test), best);
}

}  // namespace impinge
