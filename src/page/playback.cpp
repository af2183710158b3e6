#include "impinge/page/playback.h"

#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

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

/// Describes shapes for the page, and writes each distinct mesh once.
class DrawnShapes {
 public:
  void add(nlohmann::json& parts, const Shape& shape, const Pose& pose) {
    if (const auto* compound = std::get_if<Compound>(&shape)) {
      for (const CompoundPart& part : compound->parts()) add(parts, part.shape, part.pose);
      return;
    }
    nlohmann::json part = std::visit([this](const auto& held) { return this->describe(held); }, shape);
    if (!part.contains("type")) part["type"] = type_name(shape);
    const Quat& turn = pose.rotation;
    part["position"] = list(pose.position);
    part["rotation"] = {turn.x, turn.y, turn.z, turn.w};
    parts.push_back(std::move(part));
  }

  std::size_t mesh_count() const { return count_; }
  const PageBytes& meshes() const { return meshes_; }

 private:
  static nlohmann::json list(const Vec3& v) { return {v.x, v.y, v.z}; }
  static nlohmann::json sized(const Vec3& half) { return {{"size", list(half)}}; }
  static nlohmann::json segment(const Vec3& from, const Vec3& to) {
    return {{"type", "segment"}, {"from", list(from)}, {"to", list(to)}};
  }
  static nlohmann::json mesh_at(std::size_t index) { return {{"type", "mesh"}, {"mesh", index}}; }

  std::size_t write(const TriangleMesh& mesh) {
    meshes_.add_mesh(mesh);
    return count_++;
  }

  template <typename Shared>
  nlohmann::json shared_mesh(const Shared& shape) {
    const auto [place, is_new] = known_.try_emplace(&shape.data(), count_);
    if (is_new) write(shape.triangles());
    return mesh_at(place->second);
  }

  template <typename Round>
  static nlohmann::json describe(const Round& shape) {
    return sized({shape.radius, shape.radius, shape.half_length});
  }
  static nlohmann::json describe(const Sphere& sphere) { return sized(Vec3{1, 1, 1} * sphere.radius); }
  static nlohmann::json describe(const Box& box) { return sized(box.half_extents); }
  static nlohmann::json describe(const Ellipsoid& ellipsoid) { return sized(ellipsoid.radii); }
  static nlohmann::json describe(const Compound&) { return {}; }
  static nlohmann::json describe(const Ray& ray) {
    return segment(ray.origin, ray.origin + normalized(ray.direction) * ray.length);
  }
  static nlohmann::json describe(const HalfSpace& half) {
    return {{"normal", list(normalized(half.normal))}, {"offset", half.offset}};
  }
  nlohmann::json describe(const Triangle& triangle) {
    return mesh_at(write({{triangle.points.begin(), triangle.points.end()}, {{0, 1, 2}}}));
  }
  nlohmann::json describe(const HeightField& field) { return shared_mesh(field); }
  nlohmann::json describe(const Mesh& mesh) { return shared_mesh(mesh); }
  nlohmann::json describe(const ConvexHull& hull) {
    const TriangleMesh surface = hull.triangles();
    if (!surface.triangles.empty()) return shared_mesh(hull);
    const std::vector<Vec3>& ends = surface.vertices.empty() ? hull.points() : surface.vertices;
    return segment(ends.front(), ends.back());
  }

  std::map<const void*, std::size_t> known_;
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
    shapes.add(parts, body.shape, {});
    bodies.push_back({{"name", body.name}, {"role", roles[static_cast<std::size_t>(body.role)]}, {"parts", parts}});
  }
  nlohmann::json captions = nlohmann::json::array();
  for (const auto& [step, text, marked] : captions_) {
    captions.push_back({{"step", step}, {"text", text}, {"marked", marked}});
  }
  const nlohmann::json run = {
      {"title", title_},   {"summary", summary_},      {"captions", captions}, {"dt", dt_},
      {"stride", stride_}, {"frames", frames_.size()}, {"bodies", bodies},     {"meshes", shapes.mesh_count()}};

  PageBytes bytes = shapes.meshes();
  add_frames(bytes, frames_, bodies_.size());
  return make_page("playback", title_, run.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), bytes);
}

}  // namespace impinge
