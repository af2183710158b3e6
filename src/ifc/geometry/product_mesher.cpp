#include "ifc/geometry/product_mesher.h"

#include <algorithm>

#include "ifc/geometry/curves.h"
#include "ifc/geometry/items.h"
#include "ifc/geometry/revit_sweeps.h"
#include "ifc/geometry/shared.h"
#include "ifc/schema/schema.h"

namespace impinge::detail::ifc {
namespace geometry {
namespace {

Pose pose_of(const Placement& place) {
  const Pose pose{place.anchor + place.local.shift, normalized(Quat::from_matrix(place.local.linear))};
  if (!is_finite(pose) || length(pose.position) > 2 * max_length) meshing::fail("it is absurdly far out");
  return pose;
}

/// Builds one product. Everything is worked out in the frame of its own body.
class ProductBuilder {
 public:
  ProductBuilder(Shared& shared, const spf::Entity& product)
      : shared_(shared), context_(shared, shared.units), product_(context_, product) {}

  std::optional<ProductShape> build() {
    const std::optional<Shape> body = read_body(product_);
    if (!body) return std::nullopt;
    if (!body->mesh) meshing::fail("its own cuts leave nothing of it");
    place_ = read_placement(product_, 5) * body->frame;
    Shape shape = with_projections({body->mesh, {}, false, body->uncut});
    const std::vector<Cutter> cutters = openings(shape);
    std::optional<Mesh> gross = cutters.empty() ? std::nullopt : shape.mesh;
    cut(context_, shape, cutters);
    if (!shape.mesh) meshing::fail("its openings leave nothing of it");
    const Pose pose = pose_of(place_ * shape.frame);
    Usage& usage = context_.usage();
    return ProductShape{std::move(*shape.mesh),   pose,
                        usage.largest_coordinate, std::move(usage.notes),
                        std::move(shape.uncut),   std::move(gross)};
  }

 private:
  std::vector<Record> relations(const spf::Entity& product, spf::TypeId type) {
    std::vector<Record> found;
    if (const auto own = shared_.features.find(product.index()); own != shared_.features.end()) {
      for (const spf::Entity& relation : own->second) {
        if (relation.type() == type) found.emplace_back(context_, relation);
      }
    }
    return found;
  }

  /// A feature's body, in the frame of the product's.
  std::optional<Shape> placed(const Record& feature) const {
    std::optional<Shape> shape = read_body(feature);
    if (shape) shape->frame = place_.to(read_placement(feature, 5) * shape->frame);
    return shape;
  }

  Shape with_projections(Shape body) {
    std::vector<Shape> parts{std::move(body)};
    for (const Record& relation : relations(product_.entity(), type_id("IfcRelProjectsElement"))) {
      if (std::optional<Shape> shape = placed(relation.child(5))) parts.push_back(std::move(*shape));
    }
    return unite(parts);
  }

  /// The product's own openings and those of each assembly that it is in, but for any that it fills.
  std::vector<Cutter> openings(Shape& host) {
    std::vector<Cutter> cutters;
    std::vector<spf::Entity> passed;
    for (spf::Entity owner = product_.entity(); std::find(passed.begin(), passed.end(), owner) == passed.end();) {
      for (const Record& relation : relations(owner, type_id("IfcRelVoidsElement"))) {
        const spf::Entity opening = relation[5].entity();
        if (!opening || std::find(passed.begin(), passed.end(), opening) == passed.end())
          add_opening(relation, host, cutters);
      }
      passed.push_back(owner);
      if (const auto filled = shared_.filled_openings.find(owner.index()); filled != shared_.filled_openings.end()) {
        passed.push_back(filled->second);
      }
      const auto whole = shared_.wholes.find(owner.index());
      if (whole == shared_.wholes.end()) break;
      if (passed.size() > max_depth) meshing::refuse("its assemblies are nested too deeply");
      owner = whole->second;
    }
    return cutters;
  }

  /// An opening that misses the host is not charged to it, and leaves its mesh shared.
  void add_opening(const Record& relation, Shape& host, std::vector<Cutter>& cutters) {
    const spf::Entity source = relation[5].entity() ? relation[5].entity() : relation.entity();
    Usage outer = context_.open_account();
    std::optional<std::string> trouble;
    bool is_lost = true;
    const std::size_t before = cutters.size();
    try {
      const Record opening = relation.child(5);
      const std::optional<Shape> shape = placed(opening);
      is_lost = shape.has_value();
      // An opening that is given only for reference has been cut by the exporter.
      if (!shape && representations_named(opening, "Reference").empty()) trouble = "it has no body";
      if (shape && shape->mesh && may_meet(host, *shape)) cutters.push_back({shape->in(host.frame), source});
    } catch (const Failure& failure) {
      trouble = failure.error.message;
    }
    const Usage own = context_.close_account(std::move(outer));
    if (cutters.size() > before) context_.charge(own);
    if (trouble) note_uncut(context_, source, *trouble);
    // Nothing tells where an opening is whose body cannot be built.
    if (trouble && is_lost) host.uncut.assign(1, host.mesh->bounds());
  }

  static bool may_meet(const Shape& host, const Shape& other) {
    return overlaps(host.mesh->bounds(), seen_from(host.frame, other.frame).around(other.mesh->bounds()));
  }

  Shared& shared_;
  Context context_;
  Record product_;
  Placement place_;
};

bool is_feature_relation(spf::TypeId type) {
  return type == type_id("IfcRelVoidsElement") || type == type_id("IfcRelProjectsElement");
}

}  // namespace

Shared::Shared(const spf::File& source, const GeometryUnits& scales)
    : file(source), units(scales), was_read(source.size()) {
  const std::vector<spf::Entity> found = file.all_where([](spf::TypeId type) {
    return is_feature_relation(type) || type == type_id("IfcRelAggregates") || type == type_id("IfcRelFillsElement") ||
           type == type_id("IfcGrid") || type == type_id("IfcApplication");
  });
  const auto link = [](auto& table, const spf::Value& key, const spf::Entity& value) {
    if (key.entity() && value) table.try_emplace(key.entity().index(), value);
  };
  for (const spf::Entity& entity : found) {
    if (is_feature_relation(entity.type()) && entity[4].entity())
      features[entity[4].entity().index()].push_back(entity);
  }
  for (const spf::Entity& entity : found) {
    if (entity.type() == type_id("IfcGrid")) {
      for (const std::size_t position : {7U, 8U, 9U}) {
        for (const spf::Value axis : entity[position]) link(grids, axis, entity);
      }
    } else if (entity.type() == type_id("IfcApplication")) {
      revit_release = std::max(revit_release, release_of_revit(entity));
    } else if (entity.type() == type_id("IfcRelFillsElement")) {
      link(filled_openings, entity[5], entity[4].entity());
    } else if (entity.type() == type_id("IfcRelAggregates") && !features.empty()) {
      const spf::Entity whole = entity[4].entity();
      for (const spf::Value part : entity[5]) link(wholes, part, whole);
    }
  }
}

}  // namespace geometry

ProductMesher::ProductMesher(const spf::File& file, const GeometryUnits& units)
    : shared_(std::make_unique<geometry::Shared>(file, units)) {}

ProductMesher::~ProductMesher() = default;

Result<std::optional<ProductShape>> ProductMesher::mesh(std::uint64_t id) const {
  const spf::Entity product = shared_->file.find(id);
  if (!product) return Error{"#" + std::to_string(id) + " is not in the file"};
  try {
    return geometry::ProductBuilder(*shared_, product).build();
  } catch (const Failure& failure) {
    return failure.error;
  }
}

Result<std::optional<ProductShape>> ProductMesher::clearance(const spf::Entity& product) const {
  geometry::Context context(*shared_, shared_->units);
  const geometry::Record record(context, product);
  try {
    const geometry::Shape shape = geometry::read_clearance(record);
    if (!shape.mesh) return std::optional<ProductShape>();
    return std::optional(
        ProductShape{*shape.mesh, geometry::pose_of(geometry::read_placement(record, 5) * shape.frame)});
  } catch (const Failure& failure) {
    return failure.error;
  }
}

std::optional<Pose> ProductMesher::placement(const spf::Entity& product) const {
  geometry::Context context(*shared_, shared_->units);
  try {
    return geometry::pose_of(geometry::read_placement({context, product}, 5));
  } catch (const Failure&) {
    return std::nullopt;
  }
}

std::vector<Vec3> ProductMesher::grid_axis(const spf::Entity& grid, const spf::Entity& axis) const {
  geometry::Context context(*shared_, shared_->units);
  try {
    const Pose pose = geometry::pose_of(geometry::read_placement({context, grid}, 5));
    const meshing::CurvePtr curve = geometry::read_curve(geometry::Record(context, axis).child(1));
    std::vector<Vec3> points;
    if (const meshing::Range range = curve->range(); range.is_bounded()) {
      for (const double t : divisions(*curve, range.first, range.last, meshing::Fineness{}.times(20)))
        points.push_back(curve->at(t));
    } else {
      constexpr double reach = 250;  // of an endless line, in metres: more than most buildings
      for (const double way : {-reach, reach}) points.push_back(curve->at(0) + normalized(curve->tangent(0)) * way);
    }
    for (Vec3& point : points) point = to_world(pose, point);
    return points;
  } catch (const Failure&) {
    return {};
  }
}

std::optional<Seat> ProductMesher::seat(const spf::Entity& feature) const {
  geometry::Context context(*shared_, shared_->units);
  const geometry::Record record(context, feature);
  const bool is_port = is_a(Schema::ifc4, feature.type(), spf::type_id("IfcPort"));
  try {
    const geometry::Shape shape = is_port ? geometry::Shape{} : geometry::read_extent(record);
    if (is_port ? !record.has(5) : !shape.mesh) return std::nullopt;
    return Seat{0, geometry::pose_of(geometry::read_placement(record, 5) * shape.frame),
                shape.mesh ? shape.mesh->bounds() : Aabb{}};
  } catch (const Failure&) {
    return std::nullopt;
  }
}

}  // namespace impinge::detail::ifc
