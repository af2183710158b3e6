#include "picture/snapshot_scene.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "clash/judge/zones.h"
#include "impinge/solid/booleans.h"
#include "solid/mesh_data.h"

namespace impinge::detail {
namespace {

/// Faces of an element that are closer than this to another's are taken to coincide with it.
double coinciding_within(const Element& element) { return 20 * element.precision_floor; }

}  // namespace

std::vector<std::size_t> GroupSides::both() const {
  std::vector<std::size_t> all = first;
  all.insert(all.end(), second.begin(), second.end());
  return all;
}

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

SurroundingsScene::SurroundingsScene(const SnapshotCamera& camera, std::vector<const Element*> elements, double cut)
    : elements_(std::move(elements)), projection_(camera, elements_, cut), cap_{0, -camera.forward, cut, cut} {}

SeenFace SurroundingsScene::look(double x, double y) const {
  const ProjectedFace* nearest = nullptr;
  double least = Aabb::unbounded;
  projection_.for_each_at(x, y, [&](const ProjectedFace& face, double depth) {
    // Where faces coincide, rounding must not choose between them from ray to ray.
    // A face that is left wins, or the cap of a wall would show the slab that it stands on.
    const bool wins_tie = nearest != nullptr && nearest->enters && !face.enters;
    if (depth >= least + coinciding_within(*elements_[face.body]) * (wins_tie ? 1 : -1)) return;
    nearest = &face;
    least = depth;
  });
  if (nearest == nullptr) return {};
  if (nearest->enters || elements_[nearest->body]->mesh.kind() == MeshKind::surface) {
    return {nearest->body, nearest->normal, nearest->plane, least};
  }
  return {nearest->body, cap_.normal, cap_.plane, cap_.depth};
}

ClashScene::ClashScene(const Model& model, const Report& report, const Group& group) {
  const GroupSides sides = sides_of(report, group);
  first_side_size_ = sides.first.size();
  std::unordered_map<std::size_t, std::uint32_t> body_of;
  std::vector<Aabb> boxes;
  for (const std::size_t i : sides.both()) {
    const Element& element = with_its_zone(model.element_or_space(i), report, group);
    body_of[i] = static_cast<std::uint32_t>(elements_.size());
    elements_.push_back(&element);
    boxes.push_back(transformed(element.mesh.bounds(), element.pose));
    thinnest_overlap_ = std::max(thinnest_overlap_, coinciding_within(element));
  }
  tree_ = BoxTree(boxes);
  windings_.resize(elements_.size());
  for (const std::size_t i : group.clashes) {
    const Clash& clash = report.clashes[i];
    const std::uint32_t a = body_of[clash.a.index.value_or(0)];
    const std::uint32_t b = body_of[clash.b.index.value_or(0)];
    const bool solids =
        elements_[a]->mesh.kind() != MeshKind::surface && elements_[b]->mesh.kind() != MeshKind::surface;
    if (solids && (clash.measurement.status == ClashStatus::hard || clash.measurement.relation == Relation::zone))
      clashing_.emplace(std::min(a, b), std::max(a, b));
  }
}

/// A space is drawn only as far up as its zone goes, and an element together with its `Clearance` shape.
const Element& ClashScene::with_its_zone(const Element& element, const Report& report, const Group& group) {
  for (const std::size_t i : group.clashes) {
    const Clash& clash = report.clashes[i];
    if (clash.a.key != element.key && clash.b.key != element.key) continue;
    std::optional<Element> zone = zone_of(element, clash, report);
    if (!zone) continue;
    if (element.clearance) zone->mesh = *unite(std::array{element.mesh, zone->mesh});
    return zones_.emplace_back(*std::move(zone));
  }
  return element;
}

/// A ray leaves each of them more often than it enters.
void ClashScene::find_bodies_around_camera() {
  inside_.clear();
  for (const Crossing& crossing : crossings_) windings_[crossing.body] = 0;
  for (const Crossing& crossing : crossings_) windings_[crossing.body] += crossing.enters ? -1 : 1;
  for (const Crossing& crossing : crossings_) {
    // The crossings of one body still stand together.
    const bool is_listed = !inside_.empty() && inside_.back() == crossing.body;
    if (windings_[crossing.body] > 0 && !is_listed) inside_.push_back(crossing.body);
  }
  began_inside_ = !inside_.empty();
}

const ClashScene::Crossing* ClashScene::first_in_overlap() {
  for (std::size_t i = 0; i + 1 < crossings_.size(); ++i) {
    const Crossing& crossing = crossings_[i];
    int& winding = windings_[crossing.body];
    winding += crossing.enters ? 1 : -1;
    if (crossing.enters && winding == 1) inside_.push_back(crossing.body);
    if (!crossing.enters && winding == 0) std::erase(inside_, crossing.body);
    // Faces that only touch leave a stretch as short as their rounding.
    if (inside_.size() < 2 || crossings_[i + 1].depth - crossing.depth <= thinnest_overlap_) continue;
    for (const std::uint32_t a : inside_) {
      for (const std::uint32_t b : inside_) {
        if (a < b && clashing_.contains({a, b})) return &crossing;
      }
    }
  }
  return nullptr;
}

template <typename FaceOf>
SeenClash ClashScene::seen_among_crossings(FaceOf face_of) {
  find_bodies_around_camera();
  std::sort(crossings_.begin(), crossings_.end(),
            [](const Crossing& a, const Crossing& b) { return a.depth < b.depth; });
  const Crossing* nearest[2] = {};
  for (const Crossing& crossing : crossings_) {
    const Crossing*& best = nearest[crossing.body < first_side_size_ ? 0 : 1];
    if (best == nullptr || (crossing.depth <= best->depth + thinnest_overlap_ && crossing.body < best->body)) {
      best = &crossing;
    }
  }
  const auto face = [&](const Crossing* crossing) { return crossing != nullptr ? face_of(*crossing) : SeenFace{}; };
  SeenClash seen{face(nearest[0]), face(nearest[1]), face(first_in_overlap())};
  // An overlap is one body, whichever element's face bounds it.
  if (seen.overlap) seen.overlap.body = 0;
  return seen;
}

std::optional<Projection> ClashScene::projected_by(const SnapshotCamera& camera) const {
  std::size_t triangles = 0;
  for (const Element* element : elements_) triangles += triangles_drawn(*element);
  if (triangles > Projection::most_triangles) return std::nullopt;
  return Projection(camera, elements_);
}

SeenClash ClashScene::look(const Projection& projection, double x, double y) {
  crossings_.clear();
  projection.for_each_at(x, y, [&](const ProjectedFace& face, double depth) {
    crossings_.push_back({depth, &face, 0, face.body, face.enters});
  });
  return seen_among_crossings([](const Crossing& crossing) {
    return SeenFace{crossing.body, crossing.face->normal, crossing.face->plane, crossing.depth};
  });
}

SeenClash ClashScene::cast(const SnapshotCamera& camera, double x, double y) {
  crossings_.clear();
  const Vec3 direction = camera.ray(x, y);
  tree_.for_each_on_ray(camera.position, direction, Aabb::unbounded, [&](std::uint32_t body) {
    const Pose& pose = elements_[body]->pose;
    const auto add = [&](const TriangleHit& hit) {
      crossings_.push_back({hit.t, nullptr, hit.triangle, body, hit.front});
      return true;
    };
    elements_[body]->mesh.data().tree().for_each_hit(to_local(pose, camera.position),
                                                     rotate(inverse(pose.rotation), direction), Aabb::unbounded, add);
    return Aabb::unbounded;
  });
  return seen_among_crossings([&](const Crossing& crossing) {
    const Element& element = *elements_[crossing.body];
    const TriangleCorners& corners = element.mesh.data().tree().corners(crossing.triangle);
    const Vec3 outward = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
    const Vec3 normal = rotate(element.pose.rotation, crossing.enters ? outward : -outward);
    return SeenFace{crossing.body, normal, -dot(normal, direction) * crossing.depth, crossing.depth};
  });
}

}  // namespace impinge::detail
