#include "meshing/loft.h"

#include <algorithm>

#include "meshing/faces.h"

namespace impinge::detail::meshing {
namespace {

template <typename Visit>
void for_each_side(const Region& region, const Visit& visit) {
  std::uint32_t begin = 0;
  for (const std::uint32_t end : region.ring_ends()) {
    for (std::uint32_t i = begin; i + 1 < end; ++i) visit(i, i + 1);
    if (!region.is_open()) visit(end - 1, begin);
    begin = end;
  }
}

}  // namespace

Loft::Loft(const Region& first, const Fineness& fineness, TriangleMesh& mesh)
    : region_(first),
      tolerance_(fineness.tolerance),
      mesh_(mesh),
      first_vertex_(mesh.vertices.size()),
      first_triangle_(mesh.triangles.size()) {}

void Loft::add(const Affine& frame) {
  placed_.resize(region_.points().size());
  std::transform(region_.points().begin(), region_.points().end(), placed_.begin(), frame);
  add(placed_);
}

void Loft::add(std::span<const Vec3> layer) {
  if (const std::size_t steps = layers_ > 0 ? steps_for_twist(layer) : 1; steps > 1) {
    std::vector<Vec3> between(layer.size());
    for (std::size_t left = steps; left > 1; --left) {
      for (std::size_t i = 0; i < layer.size(); ++i) {
        between[i] = lerp(mesh_.vertices[previous_[i]], layer[i], 1 / static_cast<double>(left));
      }
      join(between);
    }
  }
  join(layer);
}

/// Two triangles miss a twisted quadrilateral by a quarter of its warp, and cutting it into strips divides that.
std::size_t Loft::steps_for_twist(std::span<const Vec3> layer) const {
  double warp = 0;
  for_each_side(region_, [&](std::uint32_t i, std::uint32_t j) {
    const Vec3& a = mesh_.vertices[previous_[i]];
    const Vec3& b = mesh_.vertices[previous_[j]];
    const Vec3 twist = (layer[j] - layer[i]) - (b - a);
    if (length_squared(twist) <= tolerance_ * tolerance_) return;
    warp = std::max(warp, std::abs(dot(twist, normalized(cross(layer[j] - a, layer[i] - b), {}))));
  });
  const double steps = std::ceil(warp / (4 * tolerance_));
  limit_triangles(2 * steps * static_cast<double>(layer.size()));
  return static_cast<std::size_t>(steps);
}

void Loft::join(std::span<const Vec3> layer) {
  limit_triangles(static_cast<double>(std::max(mesh_.triangles.size(), layers_ * layer.size()) + 2 * layer.size()));
  last_band_ = mesh_.triangles.size();
  last_layer_vertex_ = mesh_.vertices.size();
  current_.resize(layer.size());
  for (std::size_t i = 0; i < layer.size(); ++i) {
    if (layers_ > 0 && length_squared(layer[i] - mesh_.vertices[previous_[i]]) <= coincident * coincident) {
      current_[i] = previous_[i];
    } else {
      current_[i] = static_cast<std::uint32_t>(mesh_.vertices.size());
      mesh_.vertices.push_back(layer[i]);
    }
  }
  if (layers_++ > 0) {
    for_each_side(region_, [&](std::uint32_t i, std::uint32_t j) {
      // A side that stays put has no face.
      if (previous_[i] == current_[i] && previous_[j] == current_[j]) return;
      add_triangle(previous_[i], previous_[j], current_[j], mesh_);
      add_triangle(previous_[i], current_[j], current_[i], mesh_);
    });
  }
  previous_.swap(current_);
}

bool Loft::join_ends() {
  if (layers_ < 4) return false;
  std::vector<std::uint32_t> start_of(mesh_.vertices.size() - last_layer_vertex_);
  for (std::size_t i = 0; i < previous_.size(); ++i) {
    const auto start = static_cast<std::uint32_t>(first_vertex_ + i);
    if (previous_[i] == start) continue;
    const double gap = length(mesh_.vertices[previous_[i]] - mesh_.vertices[start]);
    if (previous_[i] < last_layer_vertex_ || gap > same_point) return false;
    start_of[previous_[i] - last_layer_vertex_] = start;
  }
  for (std::size_t t = last_band_; t < mesh_.triangles.size(); ++t) {
    for (std::uint32_t& corner : mesh_.triangles[t]) {
      if (corner >= last_layer_vertex_) corner = start_of[corner - last_layer_vertex_];
    }
  }
  mesh_.vertices.resize(last_layer_vertex_);
  return true;
}

void Loft::finish(const Region& last) {
  if (!join_ends()) {
    const auto first = static_cast<std::uint32_t>(first_vertex_);
    for (const TriangleIndices& t : region_.caps())
      mesh_.triangles.push_back({first + t[0], first + t[2], first + t[1]});
    for (const TriangleIndices& t : last.caps()) add_triangle(previous_[t[0]], previous_[t[1]], previous_[t[2]], mesh_);
  }
  if (region_.is_open()) return;
  const double volume = signed_volume(mesh_, first_triangle_);
  if (volume < 0) reverse_triangles(mesh_, first_triangle_);
}

}  // namespace impinge::detail::meshing
