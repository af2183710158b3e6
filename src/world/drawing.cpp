#include "impinge/world/drawing.h"

#include <algorithm>
#include <numbers>
#include <vector>

#include "base/ranges.h"
#include "impinge/shape/triangles.h"
#include "world/joints/joint_frames.h"

namespace impinge {

using namespace detail;

namespace {

constexpr std::uint32_t drawn_segments = 16;

/// Draws lines of one kind, given in the frame `pose`.
struct Pen {
  FunctionRef<void(const DrawnLine&)> line;
  DrawnKind kind;
  BodyId body;
  Pose pose;

  void operator()(const Vec3& from, const Vec3& to) const {
    line({to_world(pose, from), to_world(pose, to), kind, body});
  }

  /// About z, at `height` along it.
  void arc(double radius, double height, double first, double last, bool has_spokes) const {
    const auto at = [&](double share) {
      return rotate(turn_about({0, 0, 1}, std::lerp(first, last, share)), {radius, 0, height});
    };
    for (std::uint32_t i = 0; i < drawn_segments; ++i)
      (*this)(at(double(i) / drawn_segments), at((i + 1.0) / drawn_segments));
    for (const double share : {0.0, 1.0}) {
      if (has_spokes) (*this)({}, at(share));
    }
  }
};

DrawnKind drawn_kind_of(const WorldData& world, std::uint32_t body) {
  if (world.is_probe(body)) return DrawnKind::sensor;
  if (world.is_pushed(body)) return world.awake.contains(body) ? DrawnKind::awake : DrawnKind::asleep;
  return world.proxies[body].fixed ? DrawnKind::fixed : DrawnKind::kinematic;
}

Result<> draw_shape(const Shape& shape, const Pen& pen) {
  const Result<TriangleMesh> mesh = triangles_of(shape, {.segments = drawn_segments});
  if (!mesh) return mesh.error();
  const std::vector<Vec3>& at = mesh->vertices;
  if (mesh->triangles.empty() && !at.empty()) pen(at.front(), at.back());
  struct Edge {
    std::pair<std::uint32_t, std::uint32_t> ends;
    std::size_t order;
    Vec3 normal;
  };
  std::vector<Edge> edges;
  for (const TriangleIndices& t : mesh->triangles) {
    const Vec3 normal = normalized(cross(at[t[1]] - at[t[0]], at[t[2]] - at[t[0]]));
    for (std::size_t k = 0; k < 3; ++k) edges.push_back({std::minmax(t[k], t[(k + 1) % 3]), edges.size(), normal});
  }
  std::ranges::sort(edges, {}, [](const Edge& edge) { return std::pair{edge.ends, edge.order}; });
  for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
    while (end < edges.size() && edges[end].ends == edges[first].ends) ++end;
    const bool is_flat = end - first == 2 && dot(edges[first].normal, edges[first + 1].normal) > 1 - 1e-9;
    if (!is_flat) pen(at[edges[first].ends.first], at[edges[first].ends.second]);
  }
  return {};
}

void draw_joint(const WorldData& world, const JointState& joint, Pen pen, double size) {
  const JointDef& def = joint.def;
  const Pose a = frame_in_world(world, def.a, joint.frame_a);
  const Pose b = frame_in_world(world, def.b, joint.frame_b);
  for (const auto& [body, anchor] : {std::pair{def.a, a.position}, std::pair{def.b, b.position}}) {
    if (body != BodyId{}) pen(anchor - world.lever_to(body.index, anchor), anchor);
  }
  pen(a.position, b.position);
  if (def.type == JointType::fixed || def.type == JointType::distance) return;
  pen.pose = b;
  pen({}, {0, 0, size});
  pen({}, {size, 0, 0});
  pen.pose = a;
  pen({0, 0, -size}, {0, 0, size});
  const double whole = 2 * std::numbers::pi;
  if (def.cone) pen.arc(size * sin_cos(*def.cone).sin, size * sin_cos(*def.cone).cos, 0, whole, true);
  if (def.twist) pen.arc(size / 2, 0, def.twist->lower, def.twist->upper, true);
  if (!def.limits) return;
  const auto [lower, upper] = *def.limits;
  if (def.type == JointType::hinge) return pen.arc(size, 0, lower, std::min(upper, lower + whole), true);
  pen({0, 0, lower}, {0, 0, upper});
  for (const double stop : {lower, upper}) pen.arc(size / 4, stop, 0, whole, false);
}

}  // namespace

Result<> draw(const World& world, FunctionRef<void(const DrawnLine&)> line, const DrawOptions& options) {
  if (Result<> valid = validate_ranges({{"size", options.size, Allowed::positive}}); !valid) return valid;
  const WorldData& data = world.data();
  for (const BodyId id : world.bodies()) {
    const Shape& shape = data.definitions[id.index].shape;
    const Pen pen{line, drawn_kind_of(data, id.index), id, data.poses[id.index]};
    if (options.shapes && options.on_shape) options.on_shape(shape, pen.pose, pen.kind, id);
    if (options.shapes && !options.on_shape) {
      if (Result<> drawn = draw_shape(shape, pen); !drawn) return drawn;
    }
    const Aabb& box = data.boxes[id.index];
    if (!options.boxes || data.proxies[id.index].half_space) continue;
    if (Result<> drawn = draw_shape(Box{box.size() / 2}, {line, DrawnKind::box, id, {box.centre()}}); !drawn)
      return drawn;
  }
  if (options.contacts) {
    world.for_each_contact([&](const TouchingPoint& point) {
      const Pen pen{line, DrawnKind::contact, point.b, {point.contact.position()}};
      const Vec3 across = perpendicular(point.contact.normal) * (options.size / 5);
      for (const Vec3& arm : {across, cross(point.contact.normal, across)}) pen(-arm, arm);
      pen({}, point.contact.normal * options.size);
    });
  }
  for (const JointState& joint : data.joints) {
    if (options.joints && joint.id.index != JointId::none && !joint.def.broken)
      draw_joint(data, joint, {line, DrawnKind::joint, joint.def.b}, options.size);
  }
  return {};
}

}  // namespace impinge
