#include "base/ranges.h"
#include "shape/checks.h"
#include "shape/compound_data.h"
#include "shape/convex_probes.h"

namespace impinge {

using namespace detail;

namespace {

constexpr std::size_t max_compound_levels = 64;
constexpr std::size_t max_compound_parts = std::size_t{1} << 20;

Result<> append_parts(const CompoundChild& child, std::uint32_t index, std::vector<CompoundPart>& parts) {
  if (Result<> checked = validate(child.shape); !checked) return checked;
  if (Result<> checked = validate(child.pose); !checked) return checked;
  Result<> material = validate_ranges({{"friction", child.friction.value_or(0), Allowed::not_negative},
                                       {"restitution", child.restitution.value_or(0), Allowed::share}});
  if (!material) return material;
  if (std::holds_alternative<HalfSpace>(child.shape) || std::holds_alternative<Ray>(child.shape)) {
    return Error{"a " + std::string(type_name(child.shape)) + " cannot be part of a compound", ErrorCode::unsupported};
  }
  const auto* nested = std::get_if<Compound>(&child.shape);
  if (parts.size() + (nested != nullptr ? nested->parts().size() : 1) > max_compound_parts) {
    return Error{"a compound may have at most 1048576 parts", ErrorCode::unsupported};
  }
  const Pose pose = with_unit_rotation(child.pose);
  if (nested == nullptr) {
    parts.push_back({child.shape, pose, {index}, child.friction, child.restitution});
    return {};
  }
  for (CompoundPart part : nested->parts()) {
    if (part.path.size() == max_compound_levels) {
      return Error{"a compound may have at most 64 levels", ErrorCode::unsupported};
    }
    part.pose = with_unit_rotation(pose * part.pose);
    part.path.insert(part.path.begin(), index);
    if (!part.friction) part.friction = child.friction;
    if (!part.restitution) part.restitution = child.restitution;
    parts.push_back(std::move(part));
  }
  return {};
}

/// Most corners of a compound's hulls lie inside the hull of them all.
void find_outer_corners(CompoundData& data) {
  constexpr std::size_t least_corners = 64;
  constexpr std::size_t most_corners = 4096;
  for (std::uint32_t i = 0; i < data.parts.size(); ++i) {
    const auto* hull = std::get_if<ConvexHull>(&data.parts[i].shape);
    if (hull == nullptr || hull->data().in_ball.empty() || data.outer_corners.size() >= most_corners) {
      data.other_parts.push_back(i);
      continue;
    }
    for (const Vec3& corner : hull->data().surface.mesh.vertices)
      data.outer_corners.push_back(to_world(data.parts[i].pose, corner));
  }
  if (data.outer_corners.size() < least_corners) return;
  if (Result<HullSurface> all = hull_surface(data.outer_corners)) data.outer_corners = std::move(all->mesh.vertices);
}

}  // namespace

Result<Compound> Compound::create(std::vector<CompoundChild> children) {
  if (children.empty()) return Error{"a compound needs at least one child"};
  auto data = std::make_shared<CompoundData>();
  for (std::uint32_t i = 0; i < children.size(); ++i) {
    const Result<> added = append_parts(children[i], i, data->parts);
    if (!added) return within("child " + std::to_string(i), added.error());
  }
  std::vector<Aabb> boxes;
  boxes.reserve(data->parts.size());
  data->convex_bounds.reserve(data->parts.size());
  for (const CompoundPart& part : data->parts) {
    boxes.push_back(bounds(part.shape, part.pose));
    ConvexBounds& around = data->convex_bounds.emplace_back();
    if (!is_convex(part.shape)) continue;
    const Convex convex = convex_of(part.shape);
    around = placed(bounds_around(convex), to_matrix(part.pose.rotation), part.pose.position);
    data->has_round_parts |= convex.radius > 0 || convex.is_curved();
  }
  find_outer_corners(*data);
  data->tree = BoxTree(boxes);
  for (CompoundChild& child : children) child.pose = with_unit_rotation(child.pose);
  data->children = std::move(children);
  return Compound(std::move(data));
}

const std::vector<CompoundChild>& Compound::children() const { return data_->children; }

const std::vector<CompoundPart>& Compound::parts() const { return data_->parts; }

}  // namespace impinge
