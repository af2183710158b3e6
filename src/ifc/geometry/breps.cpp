#include <algorithm>

#include "ifc/geometry/curves.h"
#include "ifc/geometry/index_map.h"
#include "ifc/geometry/items.h"
#include "ifc/geometry/placements.h"
#include "ifc/geometry/surfaces.h"
#include "meshing/chain.h"
#include "meshing/curved_face.h"

namespace impinge::detail::ifc::geometry {
namespace {

/// Gathers faces into one mesh. Each point and each edge is meshed once, so the faces that share it close up.
class ShellBuilder {
 public:
  explicit ShellBuilder(Context& context) : context_(context), fineness_(context.fineness()) {}

  void add_shell(const Record& shell) {
    if (shell.type() != type_id("IfcClosedShell") && shell.type() != type_id("IfcOpenShell")) {
      shell.as(type_id("IfcConnectedFaceSet"), "a shell");
    }
    for (const spf::Value face : shell.list(0)) add_face(shell.follow(face));
  }

  void add_face(const Record& face) {
    const bool has_surface = face.type() == type_id("IfcAdvancedFace") || face.type() == type_id("IfcFaceSurface");
    if (!has_surface) face.as(type_id("IfcFace"), "a face");
    loops_.clear();
    face_runs_.clear();
    bool has_outer_bound = false;
    for (const spf::Value item : face.list(0)) {
      const Record bound = face.follow(item);
      const bool is_outer = bound.type() == type_id("IfcFaceOuterBound");
      if (!is_outer) bound.as(type_id("IfcFaceBound"), "a face's bound");
      has_outer_bound = has_outer_bound || is_outer;
      spf::Value::Iterator attribute = bound.entity().arguments().begin();
      add_loop(bound.follow(*attribute));
      loops_.close((*++attribute).boolean() == false);
    }
    context_.count_reading(1);
    if (!has_surface || basis_surface(face.child(1)).type() == type_id("IfcPlane"))
      return meshing::add_flat_face(loops_, mesh_);
    // A face may be an item of its own, and so already be on the route that `visit` guards.
    try {
      context_.count_reading(256);
      add_face_on(face.child(1), {face.flag(2), has_outer_bound});
    } catch (const Failure& failure) {
      if (failure.names_entity) throw;
      fail_at(face.entity(), failure.error);
    }
  }

  Shape finish() { return make_shape(context_, std::move(mesh_), {}); }

 private:
  void add_face_on(const Record& surface, const meshing::FaceSense& sense) {
    const std::optional<Failure> failure = try_face_on(*read_surface(surface).surface, sense);
    if (!failure) return;
    for (const meshing::SurfacePtr& other : other_readings(surface, longest_curved_edge())) {
      if (!try_face_on(*other, sense)) return;
    }
    throw Failure(*failure);
  }

  /// Returns the failure of a face that does not fit its surface.
  std::optional<Failure> try_face_on(const meshing::Surface& surface, const meshing::FaceSense& sense) {
    const std::size_t vertices = mesh_.vertices.size();
    const std::size_t triangles = mesh_.triangles.size();
    try {
      add_curved_face(surface, loops_, sense, fineness_, mesh_);
      return std::nullopt;
    } catch (const Failure& failure) {
      if (failure.error.code == ErrorCode::unsupported) throw;
      mesh_.vertices.resize(vertices);
      mesh_.triangles.resize(triangles);
      return failure;
    }
  }

  std::vector<Vec3> longest_curved_edge() const {
    std::vector<Vec3> longest;
    double greatest = 0;
    for (const std::uint32_t run : face_runs_) {
      std::vector<Vec3> points;
      double size = 0;
      for (const std::uint32_t vertex : runs_[run]) {
        size += points.empty() ? 0 : length(mesh_.vertices[vertex] - points.back());
        points.push_back(mesh_.vertices[vertex]);
      }
      if (points.size() < 3 || size <= greatest) continue;
      greatest = size;
      longest = std::move(points);
    }
    return longest;
  }

  std::uint32_t add_vertex(const Vec3& point) {
    mesh_.vertices.push_back(point);
    return static_cast<std::uint32_t>(mesh_.vertices.size() - 1);
  }

  std::uint32_t point_vertex(const Record& point) {
    std::uint32_t& vertex = vertices_[point.entity().index()];
    if (vertex == IndexMap::absent) vertex = add_vertex(read_point(point));
    return vertex;
  }

  std::uint32_t corner_vertex(const Record& vertex) {
    return point_vertex(vertex.as(type_id("IfcVertexPoint"), "a vertex").child(0));
  }

  void add_loop(const Record& loop) {
    if (loop.type() == type_id("IfcPolyLoop")) {
      std::size_t count = 1;
      for (const spf::Value point : loop.list(0)) {
        loops_.add(point_vertex(loop.follow(point)));
        ++count;
      }
      context_.count_reading(count);
    } else if (loop.type() == type_id("IfcVertexLoop")) {
      loops_.add(corner_vertex(loop.child(0)));
    } else {
      add_edge_loop(loop.as(type_id("IfcEdgeLoop"), "a loop"));
    }
  }

  void add_edge_loop(const Record& loop) {
    std::uint32_t reached = IndexMap::absent;
    for (const spf::Value item : loop.list(0)) {
      Record edge = loop.follow(item);
      bool forward = true;
      if (edge.type() == type_id("IfcOrientedEdge")) {
        forward = edge.flag(3);
        edge = edge.child(2);
      }
      const std::vector<std::uint32_t>& run = runs_[face_runs_.emplace_back(edge_run(edge))];
      // An edge that only joins on the other way round has been given the wrong orientation.
      if ((forward ? run.front() : run.back()) != reached && (forward ? run.back() : run.front()) == reached)
        forward = !forward;
      for (std::size_t i = 0; i < run.size(); ++i) loops_.add(run[forward ? i : run.size() - 1 - i]);
      reached = forward ? run.back() : run.front();
      context_.count_reading(run.size());
    }
  }

  /// The place in `runs_` of the vertices along an edge, from its start to its end.
  std::uint32_t edge_run(const Record& edge) {
    std::uint32_t& known = edges_[edge.entity().index()];
    if (known != IndexMap::absent) return known;
    known = static_cast<std::uint32_t>(runs_.size());
    std::vector<std::uint32_t>& run = runs_.emplace_back(1, corner_vertex(edge.child(0)));
    const std::uint32_t end = corner_vertex(edge.child(1));
    Record carrier = edge;
    for (int depth = 0; depth < max_depth && carrier.type() == type_id("IfcSubedge"); ++depth)
      carrier = carrier.child(2);
    if (carrier.type() != type_id("IfcEdge") && !is_straight(carrier.as(type_id("IfcEdgeCurve"), "an edge").child(2))) {
      const std::vector<Vec3> points =
          edge.visit([&] { return trace_edge(carrier, mesh_.vertices[run[0]], mesh_.vertices[end]); });
      for (std::size_t i = 1; i + 1 < points.size(); ++i) run.push_back(add_vertex(points[i]));
    }
    run.push_back(end);
    return known;
  }

  std::vector<Vec3> trace_edge(const Record& edge, const Vec3& start, const Vec3& end) const {
    const meshing::CurvePtr curve = read_curve(edge.child(2));
    const meshing::Range all = curve->range();
    const bool forward = edge.flag(3);
    const bool is_loop = length(end - start) <= meshing::same_point;
    if (is_loop && !curve->is_closed()) {
      const bool nearly_closed =
          all.is_bounded() && length(curve->at(all.first) - curve->at(all.last)) < meshing::fitted_loop_gap;
      if (!nearly_closed) return {};
      return trace_points(*meshing::make_chain({whole_piece(curve, forward)}), fineness_);
    }
    const auto parameter = [&](const Vec3& point) {
      if (all.is_bounded() && length(curve->at(all.first) - point) <= meshing::same_point) return all.first;
      if (all.is_bounded() && length(curve->at(all.last) - point) <= meshing::same_point) return all.last;
      return curve->nearest(point, all.first, all.last);
    };
    const double from = parameter(start);
    return trace_points(*make_trimmed(curve, from, is_loop ? from : parameter(end), forward), fineness_);
  }

  Context& context_;
  meshing::Fineness fineness_;
  TriangleMesh mesh_;
  FaceLoops loops_;
  IndexMap vertices_;
  IndexMap edges_;
  std::vector<std::vector<std::uint32_t>> runs_;
  std::vector<std::uint32_t> face_runs_;  ///< those of the current face
};

Shape read_shell(const Record& shell) {
  ShellBuilder builder(shell.context());
  builder.add_shell(shell);
  return builder.finish();
}

}  // namespace

Shape read_brep(const Record& brep) {
  Shape shape = read_shell(brep.child(0));
  // Voids are wound either way in practice, so they are taken away and not just added.
  std::vector<Cutter> voids;
  for (const spf::Value item : brep[1]) {
    const Record shell = brep.follow(item);
    voids.push_back({shell.visit([&] { return read_shell(shell); }).in(shape.frame), shell.entity()});
  }
  cut(brep.context(), shape, voids);
  return shape;
}

Shape read_surface_model(const Record& model) {
  ShellBuilder builder(model.context());
  for (const Record& shell : model.children(0)) builder.add_shell(shell);
  return builder.finish();
}

Shape read_faces(const Record& face_or_shell) {
  const spf::TypeId type = face_or_shell.type();
  if (type != type_id("IfcFace") && type != type_id("IfcFaceSurface") && type != type_id("IfcAdvancedFace")) {
    return read_shell(face_or_shell);
  }
  ShellBuilder builder(face_or_shell.context());
  builder.add_face(face_or_shell);
  return builder.finish();
}

}  // namespace impinge::detail::ifc::geometry
