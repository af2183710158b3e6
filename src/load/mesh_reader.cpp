#include <algorithm>

#include "files/files.h"
#include "load/reader.h"
#include "mesh_file/formats.h"

namespace impinge::load {
namespace {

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
    for (Vec3& vertex : triangles.vertices) vertex *= unit_;
    const double reach = mesh_file::largest_coordinate(triangles);
    if (reach > max_coordinate_metres) {
      meshes_[task] = Error{beyond_coordinate_limit};
      return;
    }
    MeshOptions options;
    if (is_single_[task]) options.precision = precision_floor(reach, StoredPrecision::single_precision);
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
      element.precision_floor = std::max(
          element.precision_floor, precision_floor(instance.largest_single * unit_, StoredPrecision::single_precision));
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

Result<std::unique_ptr<Reader>> open_mesh_file(std::string bytes, const std::filesystem::path& path, double unit) {
  Result<MeshFile> file = mesh_file::parse(std::move(bytes), path);
  if (!file) return file.error();
  const std::string extension = lower_extension(path);
  const char* format = extension == ".obj" ? "OBJ" : extension == ".stl" ? "STL" : "glTF";
  return std::unique_ptr<Reader>(std::make_unique<MeshReader>(std::move(*file), format, unit));
}

}  // namespace impinge::load
