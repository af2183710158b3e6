#include "world/bodies/contact_shape.h"

#include <optional>
#include <vector>

#include "shape/surface.h"
#include "solid/mesh_data.h"

namespace impinge::detail {

std::optional<Shape> hollowed(const Shape& shape) {
  if (const auto* mesh = std::get_if<Mesh>(&shape)) return mesh->data().hollow();
  if (const auto* stretched = std::get_if<Scaled>(&shape)) {
    const std::optional<Shape> hollow = hollowed(stretched->shape());
    return hollow ? *scaled(*hollow, stretched->scale()) : hollow;
  }
  const auto* compound = std::get_if<Compound>(&shape);
  if (compound == nullptr || std::ranges::none_of(compound->parts(), [](const CompoundPart& part) {
        return hollowed(part.shape).has_value();
      })) {
    return std::nullopt;
  }
  std::vector<CompoundChild> children = compound->children();
  for (CompoundChild& child : children) child.shape = hollowed(child.shape).value_or(child.shape);
  return *Compound::create(std::move(children));
}

namespace {

void build_trees(const Shape& shape) {
  if (const auto* compound = std::get_if<Compound>(&shape)) {
    for (const CompoundPart& part : compound->parts()) build_trees(part.shape);
  } else if (const std::optional<Surface> surface = Surface::of(shape)) {
    surface->tree().boxes();
    surface->tree().given().packs();
  }
}

}  // namespace

Shape contact_shape(const BodyDef& def) {
  Shape shape = def.motion == BodyMotion::dynamic || def.sensor ? def.shape : hollowed(def.shape).value_or(def.shape);
  build_trees(shape);
  return shape;
}

}  // namespace impinge::detail
