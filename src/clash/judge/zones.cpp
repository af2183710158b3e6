#include "clash/judge/zones.h"

#include <algorithm>
#include <array>

#include "impinge/solid/booleans.h"

namespace impinge::detail {
namespace {

Element with_shape(const Element& owner, Mesh mesh) {
  return {static_cast<const ElementLabel&>(owner), std::move(mesh), owner.pose, owner.precision_floor};
}

/// Taking away the space itself, raised by `height`, leaves a zone that follows each step and ramp of its floor.
Result<Element> headroom_of(const Element& space, std::optional<double> height) {
  if (space.mesh.kind() == MeshKind::surface) return Error{"its shape encloses no volume"};
  if (!height || space.mesh.bounds(space.pose).size().z <= *height) return with_shape(space, space.mesh);
  const Result<Mesh> raised = transformed(space.mesh, {}, rotate(inverse(space.pose.rotation), {0, 0, *height}));
  const Result<std::optional<Mesh>> low = raised ? subtract(space.mesh, std::array{*raised}) : raised.error();
  if (!low) return low.error();
  return *low ? Result<Element>(with_shape(space, **low)) : Error{"nothing of it is below the rule's height"};
}

}  // namespace

Zones::Zones(const Model& model, const std::vector<SelectedRule>& rules, std::vector<ElementRemark>& unchecked)
    : model_(&model) {
  const std::size_t count = model.elements.size();
  const bool are_wanted = std::ranges::any_of(rules, [](const SelectedRule& selected) { return selected.rule->zones; });
  for (std::size_t i = 0; i < count && are_wanted; ++i) {
    const Element& element = model.elements[i];
    if (element.clearance) zones_.push_back({with_shape(element, *element.clearance), i});
  }
  std::vector<bool> is_listed(model.spaces.size() + model.unbuilt_spaces.size());
  for (const SelectedRule& rule : rules) {
    for (std::size_t i = 0; count + i < rule.a.size(); ++i) {
      if (rule.a[count + i] == 0) continue;
      const auto list = [&](const ElementLabel& space, const std::string& reason) {
        if (!is_listed[i]) unchecked.push_back({space.id, space.type, space.name, space.file, reason});
        is_listed[i] = true;
      };
      if (i >= model.spaces.size()) {
        const UncheckedElement& space = model.unbuilt_spaces[i - model.spaces.size()];
        list(space, space.reason);
      } else if (Result<Element> shape = headroom_of(model.spaces[i], rule.rule->height)) {
        zones_.push_back({*std::move(shape), count + i, &rule});
      } else {
        list(model.spaces[i], shape.error().message);
      }
    }
  }
  for (const Zone& zone : zones_) boxes_.push_back(transformed(zone.shape.mesh.bounds(), zone.shape.pose));
  tree_ = BoxTree(boxes_);
}

std::vector<std::size_t> Zones::near(const Aabb& region) const {
  std::vector<std::size_t> found;
  tree_.for_each_overlap(region, [&](std::uint32_t i) {
    if (overlaps(region, boxes_[i])) found.push_back(i);
    return true;
  });
  std::ranges::sort(found, {}, [&](std::size_t i) { return std::pair(std::string_view(zones_[i].shape.key), i); });
  return found;
}

std::optional<std::size_t> Zones::of(std::size_t element) const {
  const auto found = std::ranges::partition_point(zones_, [&](const Zone& zone) { return zone.owner < element; });
  if (found == zones_.end() || found->owner != element) return std::nullopt;
  return found - zones_.begin();
}

bool Zones::bars(const Zone& zone, std::size_t element) const {
  if (zone.rule != nullptr) return zone.rule->covers(zone.owner, element);
  const Element& other = model_->elements[element];
  if (element == zone.owner || model_->link(zone.shape, other)) return false;
  return std::ranges::none_of(model_->facts(other).covered(other), [&](const ElementLabel& covered) {
    return model_->link(zone.shape, covered).has_value();
  });
}

std::optional<Element> zone_of(const Element& side, const Clash& clash, const Report& report) {
  if (clash.measurement.relation != Relation::zone) return std::nullopt;
  if (side.clearance) {
    const Vec3 point = to_local(side.pose, clash.measurement.point);
    if (inflated(side.clearance->bounds(), 1e-3).contains(point)) return with_shape(side, *side.clearance);
  }
  for (const RuleOutcome& outcome : report.rules) {
    if (side.type != "IfcSpace" || outcome.rule.name != clash.rule) continue;
    if (Result<Element> shape = headroom_of(side, outcome.rule.height)) return *std::move(shape);
  }
  return std::nullopt;
}

}  // namespace impinge::detail
