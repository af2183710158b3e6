#include "solid/mesh_data.h"

#include <algorithm>

#include "solid/cells/outer_surface.h"
#include "solid/cells/polygon.h"
#include "solid/cells/solid_of_mesh.h"
#include "solid/measure/oriented_box.h"
#include "solid/measure/thickness.h"

namespace impinge::detail {
namespace {

bool is_one_shell(const Solid& solid) {
  return solid.has_volume() && !solid.has_surface() && solid.members().back().group == 0;
}

bool is_open_part(const Mesh& part) { return part.kind() == MeshKind::surface && !part.options().surface_only; }

/// `all` has the triangles of each part in turn. An open part cannot tell by itself which of its sides is out.
void wind_open_parts(std::span<const Mesh> parts, const TriangleMesh& joined, TriangleMesh& all) {
  std::uint32_t in_all = 0;
  std::uint32_t in_joined = 0;
  for (const Mesh& part : parts) {
    const auto end = static_cast<std::uint32_t>(in_all + part.triangles().triangles.size());
    for (; is_open_part(part) && in_all < end; ++in_all, ++in_joined) {
      if (dot(area_vector(corners_of(all, in_all)), area_vector(corners_of(joined, in_joined))) < 0)
        std::swap(all.triangles[in_all][1], all.triangles[in_all][2]);
    }
    in_all = end;
  }
}

}  // namespace

MeshData::MeshData(TriangleMesh triangles, const MeshOptions& options)
    : source_(Source::triangles), options_(options), given_(std::move(triangles)) {
  std::vector<char> used(given_.vertices.size());
  for (const TriangleIndices& t : given_.triangles) used[t[0]] = used[t[1]] = used[t[2]] = 1;
  if (std::find(used.begin(), used.end(), 0) != used.end()) {
    for (std::size_t v = 0; v < used.size(); ++v) {
      if (used[v] != 0) used_vertices_.push_back(given_.vertices[v]);
    }
  }
  bounds_ = bounds_of(used_vertices_.empty() ? given_.vertices : used_vertices_);
  resolution_ = Resolution::of(bounds_, options.precision);
}

MeshData::MeshData(Solid solid, MeshKind kind, const MeshOptions& options, const Resolution& resolution)
    : source_(Source::cells), options_(options), resolution_(resolution) {
  const bool is_simple = is_one_shell(solid);
  body_.get([&] { return Body{std::move(solid), kind, is_simple}; });
  for_each_point_list([&](std::span<const Vec3> points) { bounds_.add(bounds_of(points)); });
}

MeshData::MeshData(std::vector<Mesh> parts) : source_(Source::parts), options_{true, 0}, parts_(std::move(parts)) {
  for (const Mesh& part : parts_) {
    bounds_.add(part.bounds());
    options_.surface_only &= part.options().surface_only;
    options_.precision = std::max(options_.precision, part.options().precision);
  }
  resolution_ = Resolution::of(bounds_, options_.precision);
}

const TriangleMesh& MeshData::triangles() const {
  if (source_ == Source::triangles) return given_;
  return triangles_.get([&] {
    if (source_ == Source::cells) return outer_surface(solid(), resolution_);
    TriangleMesh all;
    for (const Mesh& part : parts_) all.append(part.triangles());
    return all;
  });
}

const std::shared_ptr<const MendedMesh>& MeshData::mended() const {
  return mended_.get([&] {
    return std::make_shared<const MendedMesh>(options_.surface_only ? as_surface(given_) : mend(given_, resolution_));
  });
}

const TriangleMesh& MeshData::boundary() const {
  if (source_ == Source::cells || options_.surface_only) return triangles();
  if (source_ == Source::triangles) return mended()->mesh;
  return boundary_.get([&] {
    TriangleMesh all;
    std::vector<TriangleIndices> caps;
    for (const Mesh& part : parts_) {
      const std::size_t given_end = all.triangles.size() + part.triangles().triangles.size();
      all.append(part.data().boundary());
      caps.insert(caps.end(), all.triangles.begin() + static_cast<std::ptrdiff_t>(given_end), all.triangles.end());
      all.triangles.resize(given_end);
    }
    all.triangles.insert(all.triangles.end(), caps.begin(), caps.end());
    if (const std::optional<Mesh>& joined = joined_open_parts()) {
      const TriangleMesh& whole = joined->data().boundary();
      wind_open_parts(parts_, whole, all);
      const auto own_caps = std::span(whole.triangles).subspan(joined->triangles().triangles.size());
      if (!own_caps.empty()) all.append({whole.vertices, {own_caps.begin(), own_caps.end()}});
    }
    return all;
  });
}

const TriangleTree& MeshData::tree() const {
  return tree_.get([&] { return TriangleTree(boundary()); });
}

const MeshData::Body& MeshData::body() const {
  return body_.get([&] {
    if (source_ == Source::parts) return body_of_parts();
    const MendedMesh& mesh = *mended();
    const bool is_sound = !mesh.changed && mesh.loose.empty();
    Body body{solid_of(mended(), resolution_),
              mesh.shells.empty() ? MeshKind::surface : (is_sound ? MeshKind::closed : MeshKind::mended)};
    body.is_simple = is_one_shell(body.solid) && !mesh.has_double_walls;
    return body;
  });
}

const std::optional<Mesh>& MeshData::joined_open_parts() const {
  return joined_open_parts_.get([&]() -> std::optional<Mesh> {
    if (std::ranges::count_if(parts_, is_open_part) < 2) return std::nullopt;
    TriangleMesh joined;
    for (const Mesh& part : parts_) {
      if (is_open_part(part)) joined.append(part.triangles());
    }
    return Mesh(std::make_shared<const MeshData>(std::move(joined), MeshOptions{false, options_.precision}));
  });
}

MeshData::Body MeshData::body_of_parts() const {
  std::vector<Mesh> bodies;
  std::vector<Mesh> sheets;
  for (const Mesh& part : parts_) (is_open_part(part) ? sheets : bodies).push_back(part);
  if (const std::optional<Mesh>& joined = joined_open_parts()) sheets = {*joined};
  bodies.insert(bodies.end(), sheets.begin(), sheets.end());
  std::vector<const Solid*> solids;
  bool all_closed = true;
  for (const Mesh& part : bodies) {
    solids.push_back(&part.data().solid());
    all_closed &= part.kind() == MeshKind::closed;
  }
  Body body{Solid::united(solids), all_closed ? MeshKind::closed : MeshKind::mended};
  if (!body.solid.has_volume()) body.kind = MeshKind::surface;
  return body;
}

double MeshData::volume() const {
  return volume_.get([&] { return volume_of(solid()); });
}

const std::optional<Mesh>& MeshData::hollow() const {
  return hollow_.get([&]() -> std::optional<Mesh> {
    if (source_ == Source::cells || options_.surface_only || kind() == MeshKind::surface) return std::nullopt;
    const auto enclosed = [&](const TriangleMesh& mesh) {
      double sum = 0;
      for (const TriangleIndices& t : mesh.triangles) {
        const auto corner = [&](std::size_t i) { return mesh.vertices[t[i]] - bounds_.centre(); };
        sum += dot(corner(0), cross(corner(1), corner(2)));
      }
      return sum;
    };
    // A solid with mixed windings encloses less than its whole volume either way.
    const bool faces_inward = enclosed(triangles()) < -0.9 * enclosed(boundary());
    if (!faces_inward && boundary().triangles.size() == triangles().triangles.size()) return std::nullopt;
    return Mesh(std::make_shared<const MeshData>(triangles(), MeshOptions{true, options_.precision}));
  });
}

const SolidSize& MeshData::size() const {
  return size_.get([&] {
    std::vector<Cell> cells = disjoint_cells(solid());
    sort_by_volume(cells);
    const std::array<double, 3> extents = tight_extents(cells, volume());
    const double limit = solid().members().size() == 1 ? solid().block(0).cells().thickness : Aabb::unbounded;
    return SolidSize{extents, thickness_of(cells, std::min(extents[0], limit), 0, resolution_)};
  });
}

void MeshData::for_each_point_list(FunctionRef<void(std::span<const Vec3>)> visit) const {
  if (source_ == Source::triangles) visit(used_vertices_.empty() ? given_.vertices : used_vertices_);
  for (const Mesh& part : parts_) part.data().for_each_point_list(visit);
  if (source_ != Source::cells) return;
  for (const Solid::Member& member : solid().members()) {
    for (const Cell& cell : member.block->cells().cells) visit(cell.vertices);
  }
}

}  // namespace impinge::detail
