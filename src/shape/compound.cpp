#include "base/ranges.h"
#include "shape/checks.h"
#include "shape/compound_data.h"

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
  for (const CompoundPart& part : data->parts) boxes.push_back(bounds(part.shape, part.pose));
  data->tree = BoxTree(boxes);
  for (CompoundChild& child : children) child.pose = with_unit_rotation(child.pose);
  data->children = std::move(children);
  return Compound(std::move(data));
}

const std::vector<CompoundChild>& Compound::children() const { return data_->children; }

const std::vector<CompoundPart>& Compound::parts() const { return data_->parts; }

}  // namespace impinge
