#include <string>

#include "shape/category.h"
#include "shape/checks.h"
#include "shape/height_field_data.h"
#include "shape/scaled_data.h"
#include "solid/mesh_data.h"

namespace impinge {

using namespace detail;

namespace {

Vec3 signs_of(const Vec3& v) { return {std::copysign(1.0, v.x), std::copysign(1.0, v.y), std::copysign(1.0, v.z)}; }

std::vector<Vec3> scaled_points(std::vector<Vec3> points, const Vec3& scale) {
  for (Vec3& point : points) point = multiply(point, scale);
  return points;
}

template <typename Kind>
Result<Shape> as_shape(Result<Kind> made) {
  return made ? Result<Shape>(*std::move(made)) : made.error();
}

/// The scale that a child sees along its own axes. Empty if it would be sheared.
std::optional<Vec3> scale_along(const Quat& rotation, const Vec3& size) {
  if (min_coordinate(size) == max_coordinate(size)) return size;
  const Mat3 axes = to_matrix(rotation);
  Vec3 own;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 along = abs(axes[axis]);
    own[axis] = size[along.x == max_coordinate(along) ? 0 : along.y == max_coordinate(along) ? 1 : 2];
    const Vec3 shear = multiply(size, axes[axis]) - axes[axis] * own[axis];
    if (length(shear) > tolerance::square_child * max_coordinate(size)) return std::nullopt;
  }
  return own;
}

struct Scaling {
  Vec3 scale;
  Vec3 size = abs(scale);

  bool is_even() const { return size.x == size.y && size.y == size.z; }
  static Error uneven(const char* need) { return {need, ErrorCode::unsupported}; }

  Result<Shape> operator()(const Sphere& s) const {
    return is_even() ? Shape(Sphere{s.radius * size.x}) : Shape(Ellipsoid{size * s.radius});
  }
  Result<Shape> operator()(const Box& s) const { return Shape(Box{multiply(s.half_extents, size)}); }
  Result<Shape> operator()(const Ellipsoid& s) const { return Shape(Ellipsoid{multiply(s.radii, size)}); }
  Result<Shape> operator()(const Capsule& s) const {
    if (!is_even()) return uneven("a capsule needs the same scale along all axes, or its ends would not be round");
    return Shape(Capsule{s.radius * size.x, s.half_length * size.x});
  }
  Result<Shape> operator()(const Cylinder& s) const {
    if (size.x != size.y) return uneven("a cylinder needs the same scale along x and y");
    return Shape(Cylinder{s.radius * size.x, s.half_length * size.z});
  }
  Result<Shape> operator()(const Cone& s) const {
    if (size.x != size.y) return uneven("a cone needs the same scale along x and y");
    const Cone upright{s.radius * size.x, s.half_length * size.z};
    return scale.z > 0 ? Shape(upright) : as_shape(Compound::create({{upright, {{}, {1, 0, 0, 0}}}}));
  }
  Result<Shape> operator()(Triangle s) const {
    for (Vec3& point : s.points) point = multiply(point, scale);
    return Shape(s);
  }
  Result<Shape> operator()(const HalfSpace& s) const {
    const Vec3 normal = Stretch{scale}.undo(normalized(s.normal));
    return Shape(HalfSpace{normalized(normal), s.offset / length(normal)});
  }
  Result<Shape> operator()(const Ray& s) const {
    const Vec3 direction = multiply(normalized(s.direction), scale);
    return Shape(Ray{multiply(s.origin, scale), normalized(direction), s.length * length(direction)});
  }
  Result<Shape> operator()(const ConvexHull& s) const {
    return as_shape(ConvexHull::create(scaled_points(s.triangles().vertices, scale)));
  }
  Result<Shape> operator()(const PointCloud& s) const {
    if (!is_even() && s.radius() > 0) return uneven("points with a radius need the same scale along all axes");
    return as_shape(PointCloud::create(scaled_points(s.points(), scale), s.radius() * size.x));
  }
  Result<Shape> operator()(const Mesh& s) const { return shared(s, s.bounds()); }
  Result<Shape> operator()(const HeightField& s) const { return shared(s, s.data().bounds()); }
  Result<Shape> operator()(const Scaled& s) const { return scaled(s.shape(), multiply(s.scale(), scale)); }

  // A mirror passes through a turn, and leaves it mirrored.
  Result<Shape> operator()(const Compound& s) const {
    const Vec3 signs = signs_of(scale);
    std::vector<CompoundChild> children = s.children();
    for (std::size_t i = 0; i < children.size(); ++i) {
      const Quat turn = children[i].pose.rotation;
      const std::optional<Vec3> own =
          std::holds_alternative<Sphere>(children[i].shape) ? size : scale_along(turn, size);
      Result<Shape> shape = own ? scaled(children[i].shape, multiply(*own, signs))
                                : uneven("it stands askew to the axes, so an uneven scale would shear it");
      if (!shape) return within("child " + std::to_string(i), shape.error());
      const bool is_stretched_ball = std::holds_alternative<Sphere>(children[i].shape) && !is_even();
      const Vec3 axis = multiply({turn.x, turn.y, turn.z}, signs) * (signs.x * signs.y * signs.z);
      children[i].shape = *std::move(shape);
      children[i].pose = {multiply(children[i].pose.position, scale),
                          is_stretched_ball ? Quat{} : Quat{axis.x, axis.y, axis.z, turn.w}};
    }
    return as_shape(Compound::create(std::move(children)));
  }

  Result<Shape> shared(Shape shape, const Aabb& box) const {
    auto data = std::make_shared<ScaledData>();
    data->shape = std::move(shape);
    data->stretch = {scale, scale.x * scale.y * scale.z < 0, Stretch{scale}.apply(box)};
    const Vec3 reach = max(data->stretch.bounds.max, -data->stretch.bounds.min);
    if (!is_usable(reach)) return unusable("the size at that scale", reach);
    return Shape(Scaled(std::move(data)));
  }
};

}  // namespace

Result<Shape> scaled(const Shape& shape, const Vec3& scale) {
  if (const Result<> checked = validate(shape); !checked) return checked.error();
  if (!is_usable(scale)) return unusable("the scale", scale);
  if (min_coordinate(abs(scale)) < 1 / tolerance::largest_length) return Error{"the scale is zero, or below 1e-30"};
  if (scale == Vec3{1, 1, 1}) return shape;
  Result<Shape> result = std::visit(Scaling{scale}, shape);
  if (const Result<> checked = result ? validate(*result) : Result<>{}; !checked) {
    return within("at that scale", checked.error());
  }
  return result;
}

Result<Shape> scaled(const Shape& shape, double scale) { return scaled(shape, Vec3{scale, scale, scale}); }

const Shape& Scaled::shape() const { return data_->shape; }

const Vec3& Scaled::scale() const { return data_->stretch.scale; }

const Solid& ScaledData::solid() const {
  return lazy_solid.get([this] {
    const auto* mesh = std::get_if<Mesh>(&shape);
    const Solid& given = mesh != nullptr ? mesh->data().solid() : std::get_if<HeightField>(&shape)->data().solid();
    return given.deformed(Mat3::diagonal(stretch.scale), {});
  });
}

void ScaledData::for_each_point(FunctionRef<void(const Vec3&)> visit) const {
  if (const auto* mesh = std::get_if<Mesh>(&shape)) {
    return mesh->data().for_each_point_list([&](std::span<const Vec3> points) {
      for (const Vec3& point : points) visit(stretch.apply(point));
    });
  }
  const auto& [low, high] = stretch.bounds;
  for (int i = 0; i < 8; ++i) visit({(i & 1 ? high : low).x, (i & 2 ? high : low).y, (i & 4 ? high : low).z});
}

}  // namespace impinge
