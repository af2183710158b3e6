#include "impinge/scene/query_lines.h"

#include <nlohmann/json.hpp>

#include "impinge/query/pair.h"
#include "scene/shape_json.h"
#include "text/characters.h"

namespace impinge {

using namespace detail;

namespace {

CompoundChild query_body(const JsonPlace& body, const std::filesystem::path& folder, QueryLines::LastShape& last) {
  const JsonPlace shape = body["shape"];
  if (!shape) body.refuse("must be an object with a shape");
  if (std::string json = shape.value().dump(); json != last.json) {
    last.shape = shape_from_json(shape, folder);
    last.json = std::move(json);
  }
  const Pose pose = pose_from_json(body);
  return {last.shape, pose};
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
  const auto run = [&](const JsonPlace& query) -> Result<> {
    if (!query.is_object()) return Error{"the line must be a JSON object with the keys a and b"};
    if (query["name"]) out["name"] = query["name"].value();
    const CompoundChild a = query_body(query["a"], folder_, last_[0]);
    const CompoundChild b = query_body(query["b"], folder_, last_[1]);
    const ClosestPoints contact = closest_points(a.shape, a.pose, b.shape, b.pose);
    if (!contact.ok()) return contact.error();
    write_query_contact(contact, out);
    return {};
  };
  Answer result;
  const Result<std::string> text = to_utf8(line);
  if (const Result<> done = text ? read_json(*text, run) : text.error(); !done) {
    result.error = done.error();
    // The caller knows which line this is.
    if (std::string& message = result.error->message; message.starts_with("line "))
      message.erase(0, message.find(':') + 2);
    out["error"] = result.error->message;
  }
  result.json = out.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return result;
}

}  // namespace impinge
