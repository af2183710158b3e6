#include "impinge/solid/booleans.h"

#include "ifc/geometry/curves.h"
#include "ifc/geometry/items.h"
#include "ifc/geometry/placements.h"
#include "ifc/geometry/profiles.h"
#include "ifc/geometry/surfaces.h"
#include "ifc/schema/schema.h"
#include "meshing/sweeps.h"

namespace impinge::detail::ifc::geometry {
namespace {

/// Operations in one chain. A plate has one for each of its holes.
constexpr std::size_t max_boolean_chain = 100'000;

bool is_boolean(const Record& item) {
  return item.type() == type_id("IfcBooleanResult") || item.type() == type_id("IfcBooleanClippingResult");
}

/// The box of an IfcBoxedHalfSpace only helps a modeller, and does not bound it.
bool is_half_space(const Record& item) {
  return item.type() == type_id("IfcHalfSpaceSolid") || item.type() == type_id("IfcBoxedHalfSpace") ||
         item.type() == type_id("IfcPolygonalBoundedHalfSpace");
}

/// A prism over `region` along the z of `frame`, long enough to pass right through `host`.
Shape prism_through(Context& context, const meshing::Region& region, const Affine& frame, const Shape& host) {
  const Affine relative = seen_from(frame, host.frame);
  const Aabb& box = host.mesh->bounds();
  const double reach = dot(abs(transposed(relative.linear).z), box.size()) / 2 + 0.01 * length(box.size()) + 0.01;
  TriangleMesh triangles;
  extrude(region, region, {0, 0, 2 * reach}, context.fineness(), triangles);
  return make_shape(context, std::move(triangles), frame * Affine{{}, {0, 0, relative(box.centre()).z - reach}});
}

/// What lies within a round surface, as far as `host` is concerned.
Shape inside_of(const Record& surface, const Shape& host) {
  if (surface.type() != type_id("IfcCylindricalSurface")) {
    if (surface.type() != type_id("IfcToroidalSurface"))
      surface.as(type_id("IfcSphericalSurface"), "a half space's side");
    return make_shape(surface.context(), mesh_surface(surface), {});
  }
  return prism_through(surface.context(), disc(surface.positive_length(1), 0, surface.context().fineness()),
                       read_frame(surface, 0), host);
}

/// A second operand of no size is nothing, and no fault.
Shape read_operand(const Record& operand) {
  try {
    return read_item(operand);
  } catch (const Failure& fault) {
    if (fault.kind != Failure::Kind::no_size) throw;
    return {};
  }
}

/// Applies operations to one shape, in its own frame. Differences in a row are done at once.
class BooleanChain {
 public:
  BooleanChain(Context& context, Shape first) : context_(context), shape_(std::move(first)) {}

  void apply(const Record& operation, const Record& operand) {
    const spf::Value kind = operation[0];
    if (kind.is("UNION")) {
      if (is_half_space(operand)) operation.fail("a union with a half space has no end");
      if (!cutters_.empty()) settle();
      additions_.push_back(read_operand(operand));
      return;
    }
    const bool is_difference = kind.is("DIFFERENCE");
    if (!is_difference && !kind.is("INTERSECTION")) operation.fail("its operator is unknown");
    if (!additions_.empty()) settle();
    if (!shape_.mesh) return;
    if (is_half_space(operand)) {
      operand.visit([&] { apply_half_space(operand, is_difference); });
    } else {
      apply_solid(read_operand(operand), operand, is_difference);
    }
  }

  Shape finish() {
    settle();
    return std::move(shape_);
  }

 private:
  void settle() {
    cut(context_, shape_, cutters_);
    cutters_.clear();
    if (additions_.empty()) return;
    additions_.insert(additions_.begin(), shape_);
    shape_ = unite(additions_);
    additions_.clear();
  }

  void keep(Result<std::optional<Mesh>> left, const Record& operand) {
    if (left) {
      shape_.mesh = std::move(*left);
    } else {
      context_.note(describe(operand.entity()) + " could not be applied: " + left.error().message);
      shape_.uncut.push_back(shape_.mesh->bounds());
    }
  }

  void apply_solid(const Shape& solid, const Record& operand, bool is_difference) {
    if (solid.is_drawing) operand.fail_as("a solid");
    if (is_difference) {
      if (solid.mesh) cutters_.push_back({solid.in(shape_.frame), operand.entity()});
    } else if (solid.mesh) {
      keep(intersect(*shape_.mesh, solid.in(shape_.frame)), operand);
    } else {
      shape_.mesh.reset();
    }
  }

  void apply_half_space(const Record& half_space, bool is_difference) {
    const Record side = basis_surface(half_space.child(0));
    const bool is_behind = half_space.flag(1);
    Shape bounded;
    if (half_space.type() == type_id("IfcPolygonalBoundedHalfSpace")) {
      const meshing::Ring ring = traced_ring(*read_curve(half_space.child(3)), context_.fineness());
      bounded = prism_through(context_, meshing::Region::area(ring), read_frame(half_space, 2), shape_);
    } else if (side.type() != type_id("IfcPlane")) {
      return apply_solid(inside_of(side, shape_), half_space, is_difference == is_behind);
    }
    const Affine frame = read_frame(side.as(type_id("IfcPlane"), "a half space's side"), 0);
    const auto plane_for = [&](const Shape& shape) {
      const Affine local = seen_from(shape.frame, frame);
      return Plane::through(local.shift, is_behind ? local.linear.z : -local.linear.z);
    };
    if (bounded.mesh) {
      bounded.mesh = checked(clip(*bounded.mesh, plane_for(bounded)));
      apply_solid(bounded, half_space, is_difference);
    } else {
      keep(clip(*shape_.mesh, is_difference ? plane_for(shape_).flipped() : plane_for(shape_)), half_space);
    }
  }

  Context& context_;
  Shape shape_;
  std::vector<Cutter> cutters_;
  std::vector<Shape> additions_;
};

}  // namespace

Shape read_boolean(const Record& result) {
  // Exporters nest each further cut in the first operand, far deeper than a stack allows.
  std::vector<Record> operations;
  Record first = result;
  for (; is_boolean(first); first = first.child(1)) {
    if (operations.size() > 1 && first.entity() == operations[operations.size() / 2].entity()) {
      result.fail("it is defined by itself, in a loop");
    }
    if (operations.size() == max_boolean_chain) meshing::refuse("it has too many boolean operations");
    operations.push_back(first);
  }
  result.context().count_reading(32 * operations.size());
  // The order of an intersection is free, and a half space can only come second.
  const bool is_swapped = is_half_space(first) && operations.back()[0].is("INTERSECTION");
  const Record start = is_swapped ? operations.back().child(2) : first;
  Shape shape = read_item(start);
  if (shape.is_drawing) start.fail_as("a solid");
  BooleanChain chain(result.context(), std::move(shape));
  for (std::size_t i = operations.size(); i-- > 0;) {
    chain.apply(operations[i], operations[i].child(is_swapped && i + 1 == operations.size() ? 1 : 2));
  }
  return chain.finish();
}

}  // namespace impinge::detail::ifc::geometry
