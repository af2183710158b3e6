#include "impinge/page/playback.h"

#include <array>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <tuple>
#include <utility>

#include "impinge/shape/triangles.h"
#include "page/payload.h"

namespace impinge {

using namespace detail;

namespace {

constexpr std::size_t most_playback_items = 1'500'000;  // poses and contacts, which make a page of some 20 MB

// viewer/src/playback/recording.ts has the same three.
constexpr double playback_length_step = 1e-5;
constexpr double playback_turn_step = 1.0 / 32768;
constexpr double playback_normal_step = 1.0 / 1024;

std::size_t items_in(const PlaybackFrame& frame) { return 1 + frame.poses.size() + frame.contacts.size(); }

/// Describes shapes for the page, and writes each distinct mesh once. Shapes that differ only in size share one.
class DrawnShapes {
 public:
  void add(nlohmann::json& parts, const Shape& shape, const Pose& pose) {
    if (const auto* compound = std::get_if<Compound>(&shape)) {
      for (const CompoundPart& part : compound->parts()) add(parts, part.shape, part.pose);
      return;
    }
    nlohmann::json part = std::visit([this](const auto& held) { return this->describe(held); }, shape);
    const Quat& turn = pose.rotation;
    part["position"] = list(pose.position);
    part["rotation"] = {turn.x, turn.y, turn.z, turn.w};
    parts.push_back(std::move(part));
  }

  std::size_t mesh_count() const { return count_; }
  const PageBytes& meshes() const { return meshes_; }

 private:
  /// A shape's data, or else its kind and its slenderness.
  using Key = std::tuple<const void*, std::size_t, double>;

  static constexpr double thinnest = 0.004;  // so that points, segments and flat shapes can be seen

  static nlohmann::json list(const Vec3& v) { return {v.x, v.y, v.z}; }
  static nlohmann::json segment(const TriangleMesh& ends) {
    return {{"type", "segment"}, {"from", list(ends.vertices.front())}, {"to", list(ends.vertices.back())}};
  }

  /// With no key, the mesh is not shared.
  nlohmann::json mesh_of(const Shape& shape, const std::optional<Key>& key, const Vec3& size = {1, 1, 1}) {
    const std::size_t index = key ? known_.try_emplace(*key, count_).first->second : count_;
    if (index == count_) {
      meshes_.add_mesh(*triangles_of(shape));
      ++count_;
    }
    return {{"type", "mesh"}, {"mesh", index}, {"size", list(size)}};
  }

  nlohmann::json sized(const Shape& unit, Vec3 size, double slenderness = 0) {
    for (std::size_t axis = 0; axis < 3; ++axis) size[axis] = size[axis] > 0 ? size[axis] : thinnest;
    nlohmann::json part = mesh_of(unit, Key{nullptr, unit.index(), slenderness}, size);
    part["smooth"] = true;
    return part;
  }

  nlohmann::json describe(const Sphere& s) { return sized(Sphere{1}, Vec3{1, 1, 1} * s.radius); }
  nlohmann::json describe(const Ellipsoid& s) { return sized(Sphere{1}, s.radii); }
  nlohmann::json describe(const Box& s) { return sized(Box{{1, 1, 1}}, s.half_extents); }
  nlohmann::json describe(const Cylinder& s) { return sized(Cylinder{1, 1}, {s.radius, s.radius, s.half_length}); }
  nlohmann::json describe(const Cone& s) { return sized(Cone{1, 1}, {s.radius, s.radius, s.half_length}); }
  nlohmann::json describe(const Capsule& s) {
    const double radius = std::max(s.radius > 0 ? s.radius : thinnest, 1e-6 * s.half_length);
    // Capsules that are within a few thousandths of each other's proportions share a mesh.
    int exponent = 0;
    const double fraction = std::frexp(s.half_length / radius, &exponent);
    const double slenderness = std::ldexp(std::round(fraction * 256), exponent - 8);
    return sized(Capsule{1, slenderness}, {radius, radius, radius}, slenderness);
  }
  nlohmann::json describe(const Triangle& s) { return mesh_of(s, std::nullopt); }
  nlohmann::json describe(const Mesh& s) { return mesh_of(s, Key{&s.data(), 0, 0}); }
  nlohmann::json describe(const HeightField& s) { return mesh_of(s, Key{&s.data(), 0, 0}); }
  nlohmann::json describe(const PointCloud& s) {
    return mesh_of(s.radius() > 0 ? s : *PointCloud::create(s.points(), thinnest), Key{&s.data(), 0, 0});
  }
  nlohmann::json describe(const ConvexHull& s) {
    const TriangleMesh surface = *triangles_of(s);
    return surface.triangles.empty() ? segment(surface) : mesh_of(s, Key{&s.data(), 0, 0});
  }
  nlohmann::json describe(const Scaled& s) {
    const auto* mesh = std::get_if<Mesh>(&s.shape());
    nlohmann::json part = mesh != nullptr ? describe(*mesh) : describe(std::get<HeightField>(s.shape()));
    part["size"] = list(s.scale());
    return part;
  }
  static nlohmann::json describe(const Compound&) { return {}; }
  static nlohmann::json describe(const Ray& s) { return segment(*triangles_of(s)); }
  static nlohmann::json describe(const HalfSpace& s) {
    return {{"type", "halfspace"}, {"normal", list(normalized(s.normal))}, {"offset", s.offset}};
  }

  std::map<Key, std::size_t> known_;
  std::size_t count_ = 0;
  PageBytes meshes_;
};

/// Writes `value` as its change from `last`, which compresses well where little moves.
void add_change(PageBytes& bytes, std::int64_t& last, double value, double step) {
  const std::int64_t now = in_steps(value, step);
  bytes.add_integer(now - std::exchange(last, now));
}

void add_frames(PageBytes& bytes, const std::vector<PlaybackFrame>& frames, std::size_t bodies) {
  std::vector<std::array<std::int64_t, 7>> last_poses(bodies);
  std::array<std::int64_t, 3> last_point{};
  for (const PlaybackFrame& frame : frames) {
    bytes.add_count(frame.step);
    for (std::size_t body = 0; body < bodies; ++body) {
      const Pose& pose = frame.poses[body];
      std::int64_t* last = last_poses[body].data();
      for (std::size_t k = 0; k < 3; ++k) add_change(bytes, *last++, pose.position[k], playback_length_step);
      for (const double part : {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w}) {
        add_change(bytes, *last++, part, playback_turn_step);
      }
    }
    bytes.add_count(frame.contacts.size());
    for (const PlaybackContact& contact : frame.contacts) {
      for (std::size_t k = 0; k < 3; ++k) add_change(bytes, last_point[k], contact.point[k], playback_length_step);
      for (std::size_t k = 0; k < 3; ++k) bytes.add_integer(in_steps(contact.normal[k], playback_normal_step));
      bytes.add_integer(in_steps(contact.depth, playback_length_step));
    }
  }
}

}  // namespace

Playback::Playback(std::string title, std::vector<PlaybackBody> bodies, double dt, std::uint64_t last_step)
    : title_(std::move(title)), bodies_(std::move(bodies)), dt_(dt), last_step_(last_step) {}

void Playback::record(PlaybackFrame frame) {
  items_ += items_in(frame);
  frames_.push_back(std::move(frame));
  while (items_ > most_playback_items && frames_.size() > 2 && stride_ < last_step_) {
    stride_ *= 2;
    std::erase_if(frames_, [this](const PlaybackFrame& old) { return !wants(old.step); });
    items_ = 0;
    for (const PlaybackFrame& kept : frames_) items_ += items_in(kept);
  }
}

Result<std::string> Playback::to_html() const {
  if (frames_.empty()) return Error{"no frame was recorded"};
  for (const PlaybackFrame& frame : frames_) {
    if (frame.poses.size() != bodies_.size()) return Error{"a recorded frame lacks a pose for each body"};
  }

  constexpr std::array roles{"static", "kinematic", "dynamic", "sensor", "vehicle", "backdrop"};
  DrawnShapes shapes;
  nlohmann::json bodies = nlohmann::json::array();
  for (const PlaybackBody& body : bodies_) {
    nlohmann::json parts = nlohmann::json::array();
    if (const Result<> valid = validate(body.shape); !valid) return Error{body.name + ": " + valid.error().message};
    if (const auto* plan = std::get_if<Capsule>(&body.shape); plan != nullptr && body.role == PlaybackRole::vehicle) {
      parts.push_back({{"type", "car"}, {"radius", plan->radius}, {"halfLength", plan->half_length}});
    } else {
      shapes.add(parts, body.shape, {});
    }
    bodies.push_back({{"name", body.name}, {"role", roles[static_cast<std::size_t>(body.role)]}, {"parts", parts}});
  }
  nlohmann::json captions = nlohmann::json::array();
  for (const auto& [step, text, marked] : captions_) {
    captions.push_back({{"step", step}, {"text", text}, {"marked", marked}});
  }
  nlohmann::json joints = nlohmann::json::array();
  for (const auto& [a, b, anchor_a, anchor_b, axis, last_step] : joints_) {
    if (std::max(a.value_or(0), b) >= bodies_.size()) return Error{"a joint names a body that is not in the list"};
    const auto list = [](const Vec3& v) { return nlohmann::json{v.x, v.y, v.z}; };
    joints.push_back({{"a", a ? nlohmann::json(*a) : nullptr},
                      {"b", b},
                      {"anchorA", list(anchor_a)},
                      {"anchorB", list(anchor_b)},
                      {"axis", list(axis)},
                      {"lastStep", std::min(last_step, last_step_)}});
  }
  const nlohmann::json run = {{"joints", joints},         {"title", title_},  {"summary", summary_},
                              {"captions", captions},     {"dt", dt_},        {"stride", stride_},
                              {"frames", frames_.size()}, {"bodies", bodies}, {"meshes", shapes.mesh_count()}};

  PageBytes bytes = shapes.meshes();
  add_frames(bytes, frames_, bodies_.size());
  return make_page("playback", title_, run.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), bytes);
}

}  // namespace impinge
