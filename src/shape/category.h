#pragma once

#include <cstdint>
#include <utility>

#include "impinge/shape/shape.h"

namespace impinge::detail {

/// How queries see a shape.
enum class ShapeCategory : std::uint8_t {
  convex,      ///< by its support function, as a `Convex`; a ray is its segment
  half_space,  ///< by its plane
  triangles,   ///< by the BVH of its `Surface`, and by its cells
  compound,    ///< by its parts
  balls,       ///< by its balls, each as a part
};

template <typename Kind, typename... Kinds>
concept OneOf = (std::is_same_v<Kind, Kinds> || ...);

/// There is no default, so a new kind of shape does not compile until it is listed here.
template <typename Kind>
consteval ShapeCategory category_of() {
  if constexpr (OneOf<Kind, Sphere, Capsule, Box, Cylinder, Cone, Ellipsoid, ConvexHull, Triangle, Ray>) {
    return ShapeCategory::convex;
  } else if constexpr (OneOf<Kind, Mesh, HeightField, Scaled>) {
    return ShapeCategory::triangles;
  } else if constexpr (OneOf<Kind, PointCloud>) {
    return ShapeCategory::balls;
  } else {
    static_assert(OneOf<Kind, HalfSpace, Compound>, "state the category of the new shape");
    return OneOf<Kind, HalfSpace> ? ShapeCategory::half_space : ShapeCategory::compound;
  }
}

/// A bit for each alternative of `Shape` that is of one of these categories.
template <ShapeCategory... Categories>
inline constexpr std::uint32_t shapes_of = []<std::size_t... Index>(std::index_sequence<Index...>) {
  const auto is_wanted = [](ShapeCategory own) { return ((own == Categories) || ...); };
  return ((std::uint32_t{is_wanted(category_of<std::variant_alternative_t<Index, Shape>>())} << Index) | ...);
}
(std::make_index_sequence<std::variant_size_v<Shape>>());

inline bool is_convex(const Shape& shape) { return (shapes_of<ShapeCategory::convex> >> shape.index() & 1) != 0; }

/// Whether the shape is made of several convex pieces.
inline bool is_composite(const Shape& shape) {
  return (shapes_of<ShapeCategory::triangles, ShapeCategory::compound, ShapeCategory::balls> >> shape.index() & 1) != 0;
}

/// A visitor made of several lambdas.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// For a visitor's case that serves every convex shape.
template <typename Kind>
concept ConvexKind = category_of<Kind>()
== ShapeCategory::convex;

}  // namespace impinge::detail
