#include "report/snapshot_scene.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "solid/mesh_data.h"

namespace impinge {

GroupSides sides_of(const Report& report, const Group& group) {
  GroupSides sides;
  std::unordered_set<std::size_t> placed;
  for (const std::size_t i : group.clashes) {
    const Clash& clash = report.clashes[i];
    // The element that all share takes one colour, though it may be `a` in some clashes and `b` in others.
    const bool swapped = group.kind == GroupKind::element && clash.b.key == group.element;
    const std::size_t first = (swapped ? clash.b : clash.a).index.value_or(0);
    const std::size_t second = (swapped ? clash.a : clash.b).index.value_or(0);
    if (placed.insert(first).second) sides.first.push_back(first);
    if (placed.insert(second).second) sides.second.push_back(second);
  }
  return sides;
}

SnapshotScene::SnapshotScene(const Model& model, const std::vector<std::size_t>& elements) {
  add_bodies(model, elements, false);
  build_tree();
}

SnapshotScene::SnapshotScene(const Model& model, const Report& report, const Group& group) {
  const GroupSides sides = sides_of(report, group);
  add_bodies(model, sides.first, false);
  add_bodies(model, sides.second, true);
  build_tree();
  std::unordered_map<const Element*, std::uint32_t> body_of;
  for (std::uint32_t i = 0; i < bodies_.size(); ++i) {
    body_of[bodies_[i].element] = i;
    thinnest_overlap_ = std::max(thinnest_overlap_, 20 * bodies_[i].element->precision_floor);
  }
  for (const std::size_t i : group.clashes) {
    const Clash& clash = report.clashes[i];
    const std::uint32_t a = body_of[&model.elements[clash.a.index.value_or(0)]];
    const std::uint32_t b = body_of[&model.elements[clash.b.index.value_or(0)]];
    const bool solids =
        bodies_[a].element->mesh.kind() != MeshKind::surface && bodies_[b].element->mesh.kind() != MeshKind::surface;
    if (solids && clash.measurement.status == ClashStatus::hard) clashing_.emplace(std::min(a, b), std::max(a, b));
  }
}

void SnapshotScene::add_bodies(const Model& model, const std::vector<std::size_t>& elements, bool is_second) {
  for (const std::size_t i : elements) {
    bodies_.push_back({&model.elements[i], to_matrix(model.elements[i].pose.rotation), is_second});
  }
}

void SnapshotScene::build_tree() {
  std::vector<Aabb> boxes;
  boxes.reserve(bodies_.size());
  for (const Body& body : bodies_) boxes.push_back(transformed(body.element->mesh.bounds(), body.element->pose));
  tree_ = BoxTree(boxes);
  windings_.resize(bodies_.size());
}

SeenFace SnapshotScene::face_at(const Crossing& crossing, const Vec3& direction) const {
  const Body& body = bodies_[crossing.body];
  const TriangleCorners& corners = body.element->mesh.data().tree().corners(crossing.triangle);
  const Vec3 normal = body.rotation * normalized(impinge::cross(corners[1] - corners[0], corners[2] - corners[0]));
  const double slope = dot(normal, direction);
  return {crossing.body, slope > 0 ? -normal : normal, std::abs(slope) * crossing.t, crossing.t};
}

SeenFace SnapshotScene::first_face(const Vec3& origin, const Vec3& direction, const Vec3& forward, double cut) const {
  const double from = cut / dot(direction, forward);
  const Vec3 start = origin + direction * from;
  Crossing nearest{Aabb::unbounded, SeenFace::nothing};
  tree_.for_each_on_ray(start, direction, nearest.t, [&](std::uint32_t i) {
    const Body& body = bodies_[i];
    const std::optional<TriangleHit> hit = body.element->mesh.data().tree().closest_hit(
        transposed_times(body.rotation, start - body.element->pose.position),
        transposed_times(body.rotation, direction));
    // Where faces coincide, rounding must not choose between them from ray to ray.
    // A face that is left wins, or the cap of a wall would show the slab that it stands on.
    const bool wins_tie = hit && hit->front != nearest.enters ? !hit->front : i < nearest.body;
    const double margin = body.element->precision_floor * (wins_tie ? 20 : -20);
    if (hit && hit->t < nearest.t + margin) nearest = {hit->t, i, hit->triangle, hit->front};
    return nearest.t + std::abs(margin);
  });
  if (nearest.body == SeenFace::nothing) return {};
  const bool is_solid = bodies_[nearest.body].element->mesh.kind() != MeshKind::surface;
  if (is_solid && !nearest.enters) return {nearest.body, -forward, cut, from};
  nearest.t += from;
  return face_at(nearest, direction);
}

void SnapshotScene::cross(std::uint32_t body, const Vec3& origin, const Vec3& direction) {
  const Element& element = *bodies_[body].element;
  const Mat3& rotation = bodies_[body].rotation;
  int winding = 0;
  element.mesh.data().tree().for_each_hit(transposed_times(rotation, origin - element.pose.position),
                                          transposed_times(rotation, direction), Aabb::unbounded,
                                          [&](const TriangleHit& hit) {
                                            crossings_.push_back({hit.t, body, hit.triangle, hit.front});
                                            winding += hit.front ? -1 : 1;
                                            return true;
                                          });
  windings_[body] = winding;
  if (winding > 0) inside_.push_back(body);
}

const SnapshotScene::Crossing* SnapshotScene::first_in_overlap() {
  for (std::size_t i = 0; i + 1 < crossings_.size(); ++i) {
    const Crossing& crossing = crossings_[i];
    int& winding = windings_[crossing.body];
    winding += crossing.enters ? 1 : -1;
    if (crossing.enters && winding == 1) inside_.push_back(crossing.body);
    if (!crossing.enters && winding == 0) std::erase(inside_, crossing.body);
    // Faces that only touch leave a stretch as short as their rounding.
    if (inside_.size() < 2 || crossings_[i + 1].t - crossing.t <= thinnest_overlap_) continue;
    for (const std::uint32_t a : inside_) {
      for (const std::uint32_t b : inside_) {
        if (a < b && clashing_.contains({a, b})) return &crossing;
      }
    }
  }
  return nullptr;
}

SeenClash SnapshotScene::look(const Vec3& origin, const Vec3& direction) {
  crossings_.clear();
  inside_.clear();
  tree_.for_each_on_ray(origin, direction, Aabb::unbounded, [&](std::uint32_t body) {
    cross(body, origin, direction);
    return Aabb::unbounded;
  });
  began_inside_ = !inside_.empty();
  std::sort(crossings_.begin(), crossings_.end(), [](const Crossing& a, const Crossing& b) { return a.t < b.t; });

  const Crossing* nearest[2] = {};
  for (const Crossing& crossing : crossings_) {
    const Crossing*& best = nearest[bodies_[crossing.body].is_second ? 1 : 0];
    if (best == nullptr || (crossing.t <= best->t + thinnest_overlap_ && crossing.body < best->body)) best = &crossing;
  }
  const auto face = [&](const Crossing* crossing) {
    return crossing != nullptr ? face_at(*crossing, direction) : SeenFace{};
  };
  SeenClash seen{face(nearest[0]), face(nearest[1]), face(first_in_overlap())};
  // An overlap is one body, whichever element's face bounds it.
  if (seen.overlap) seen.overlap.body = 0;
  return seen;
}

}  // namespace impinge
