#include <algorithm>

#include "files/files.h"
#include "load/reader.h"
#include "mesh_file/formats.h"

namespace impinge::detail::load {
namespace {

/// In metres. Mending and cells may ignore this much to make up for the rounding of a mesh's coarsest axis. Any more
/// would swallow real overlaps along its finer ones.
constexpr double largest_harmless_precision = 0.25e-3;

Vec3 single_precision_floors(const Vec3& reach) {
  const auto floor = [](double largest) { return precision_floor(largest, StoredPrecision::single_precision); };
  return {floor(reach.x), floor(reach.y), floor(reach.z)};
}

/// `largest_single` is the largest coordinate of the element that its file stores in single precision.
void set_single_precision_floors(Element& element, double largest_single) {
  const Vec3 reach = max(abs(element.mesh.bounds().min), abs(element.mesh.bounds().max));
  const Vec3 by_axis = max(single_precision_floors(reach), Vec3{1, 1, 1} * element.precision_floor);
  element.precision_floor =
      std::max(element.precision_floor, precision_floor(largest_single, StoredPrecision::single_precision));
  // Otherwise it is the instance's shift that was rounded, and that may be along any of the mesh's axes.
  const bool is_from_vertices = largest_single <= max_coordinate(reach) * (1 + 1e-9);
  if (is_from_vertices && min_coordinate(by_axis) < element.precision_floor) element.floor_by_axis = by_axis;
}

/// One task for each distinct mesh.
class MeshReader final : public Reader {
 public:
  MeshReader(MeshFile file, std::string format, double unit)
      : file_(std::move(file)),
        format_(std::move(format)),
        unit_(unit),
        is_single_(file_.meshes.size()),
        meshes_(file_.meshes.size(), Error{}) {
    for (const MeshInstance& instance : file_.instances) is_single_[instance.mesh] = instance.largest_single > 0;
  }

  std::size_t tasks() const override { return meshes_.size(); }

  void run(std::size_t task) override {
    TriangleMesh& triangles = file_.meshes[task];
    Vec3 reach;
    for (Vec3& vertex : triangles.vertices) reach = max(reach, abs(vertex *= unit_));
    if (max_coordinate(reach) > max_coordinate_metres) {
      meshes_[task] = Error{beyond_coordinate_limit};
      return;
    }
    MeshOptions options;
    if (is_single_[task]) {
      const Vec3 floors = single_precision_floors(reach);
      options.precision = std::clamp(largest_harmless_precision, min_coordinate(floors), max_coordinate(floors));
    }
    meshes_[task] = Mesh::create(std::move(triangles), options);
  }

  FileContent finish() override {
    FileContent content;
    content.source.format = format_;
    std::uint64_t record = 0;
    for (const MeshInstance& instance : file_.instances) {
      const Result<Mesh>& mesh = meshes_[instance.mesh];
      if (!mesh) {
        content.unchecked.push_back(
            {{instance.name, "Mesh", instance.name, {}, {}, 0, record++}, mesh.error().message});
        continue;
      }
      Element element = make_element(instance.name, *mesh, {instance.pose.position * unit_, instance.pose.rotation});
      element.record = record++;
      if (instance.largest_single > 0) set_single_precision_floors(element, instance.largest_single * unit_);
      content.add(std::move(element));
    }
    for (const SkippedObject& object : file_.skipped) {
      content.unchecked.push_back({{object.name, "Mesh", object.name, {}, {}, 0, record++}, object.reason});
    }
    return content;
  }

 private:
  MeshFile file_;
  std::string format_;
  double unit_;
  std::vector<bool> is_single_;
  std::vector<Result<Mesh>> meshes_;
};

}  // namespace

Result<std::unique_ptr<Reader>> open_mesh_file(std::string_view bytes, const std::filesystem::path& path, double unit) {
  Result<MeshFile> file = mesh_file::parse(bytes, path);
  if (!file) return file.error();
  const std::string extension = lower_extension(path);
  const char* format = extension == ".obj" ? "OBJ" : extension == ".stl" ? "STL" : "glTF";
  return std::unique_ptr<Reader>(std::make_unique<MeshReader>(std::move(*file), format, unit));
}

}  // namespace impinge::detail::load
