#include "impinge/scene/query_lines.h"

#include <nlohmann/json.hpp>

#include "impinge/query/pair.h"
#include "scene/shape_json.h"
#include "shape/checks.h"

namespace impinge {
namespace {

Result<nlohmann::json> parse_query_line(std::string_view line) {
  // Copying and printing a value recurse, so the depth is bounded as it is read.
  constexpr int max_depth = 256;
  bool too_deep = false;
  const auto watch_depth = [&](int depth, nlohmann::json::parse_event_t /*event*/, nlohmann::json& /*value*/) {
    too_deep |= depth > max_depth;
    return !too_deep;
  };
  try {
    nlohmann::json query = nlohmann::json::parse(line, watch_depth);
    if (too_deep) return Error{"the line is nested more than 256 deep"};
    if (!query.is_object()) return Error{"the line must be a JSON object with the keys a and b"};
    return query;
  } catch (const nlohmann::json::exception& error) {
    std::string cause = error.what();
    cause.erase(0, cause.find("] ") + 2);
    if (const std::size_t column = cause.find("column"); cause.starts_with("parse error at line"))
      cause.erase(0, column);
    return Error{"not valid JSON: " + cause};
  }
}

Result<CompoundChild> query_body(const nlohmann::json& query, const std::string& side,
                                 const std::filesystem::path& folder, QueryLines::LastShape& last) {
  if (!query.contains(side) || !query[side].contains("shape")) return Error{side + ": must be an object with a shape"};
  const nlohmann::json& body = query[side];
  if (std::string json = body["shape"].dump(); json != last.json) {
    Result<Shape> shape = shape_from_json(body["shape"], folder);
    if (!shape) return within(side + ".shape", shape.error());
    last = {std::move(json), *std::move(shape)};
  }
  const Result<Pose> pose = pose_from_json(body);
  if (!pose) return within(side, pose.error());
  return CompoundChild{last.shape, *pose};
}

void write_query_contact(const Contact& contact, nlohmann::ordered_json& out) {
  // Adding zero turns -0 into 0.
  const auto vector = [](const Vec3& v) { return nlohmann::ordered_json{v.x + 0.0, v.y + 0.0, v.z + 0.0}; };
  constexpr std::array<const char*, 4> kinds{"separated", "touching", "penetrating", "ray_hit"};
  out["depth"] = contact.depth;
  out["lower"] = contact.lower;
  out["upper"] = contact.upper;
  out["normal"] = vector(contact.normal);
  out["point_a"] = vector(contact.point_a);
  out["point_b"] = vector(contact.point_b);
  out["kind"] = kinds[static_cast<std::size_t>(contact.kind)];
  if (contact.is_ray_hit()) {
    out["ray_distance"] = contact.ray_distance;
    out["starts_inside"] = contact.starts_inside;
  }
  const auto write_index = [&](const char* key, std::uint32_t index) {
    if (index != Feature::none) out[key] = index;
  };
  write_index("child_a", contact.feature_a.child);
  write_index("triangle_a", contact.feature_a.triangle);
  write_index("child_b", contact.feature_b.child);
  write_index("triangle_b", contact.feature_b.triangle);
}

}  // namespace

QueryLines::Answer QueryLines::answer(std::string_view line) {
  nlohmann::ordered_json out;
  out["name"] = nullptr;
  const auto run = [&]() -> Result<> {
    const Result<nlohmann::json> query = parse_query_line(line);
    if (!query) return query.error();
    if (query->contains("name")) out["name"] = (*query)["name"];
    const Result<CompoundChild> a = query_body(*query, "a", folder_, last_[0]);
    if (!a) return a.error();
    const Result<CompoundChild> b = query_body(*query, "b", folder_, last_[1]);
    if (!b) return b.error();
    const ClosestPoints contact = closest_points(a->shape, a->pose, b->shape, b->pose);
    if (!contact.ok()) return contact.error();
    write_query_contact(contact, out);
    return {};
  };
  Answer result;
  if (const Result<> done = run(); !done) {
    result.error = done.error();
    out["error"] = done.error().message;
  }
  result.json = out.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return result;
}

}  // namespace impinge
