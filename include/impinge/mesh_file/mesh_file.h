#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "impinge/base/pose.h"
#include "impinge/base/result.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge {

/// An OBJ object, a glTF node or a whole STL file.
struct MeshInstance {
  std::string name;      ///< in UTF-8; it may occur twice in a file
  std::size_t mesh = 0;  ///< its place in `MeshFile::meshes`
  Pose pose;             ///< any scaling or mirroring is already in the mesh

  /// The largest of its coordinates that the file stores in single precision, or 0 if it stores none so.
  double largest_single = 0;
};

/// An object in a file that gave no triangles, such as a point cloud.
struct SkippedObject {
  std::string name;    ///< as an instance of it would have
  std::string reason;  ///< in one line, for people
};

/// The content of a mesh file, in the file's own unit of length and with z up.
struct MeshFile {
  std::vector<TriangleMesh> meshes;     ///< each in its own frame
  std::vector<MeshInstance> instances;  ///< in the file's order; several may share a mesh
  std::vector<SkippedObject> skipped;   ///< what a check must list as unchecked

  /// Every instance where it stands, as one mesh.
  TriangleMesh merged() const;
};

/// Reads an OBJ, STL, glTF or GLB file, by its extension. An error names the file, the place in it and the cause.
Result<MeshFile> read_mesh_file(const std::filesystem::path& path);

/// Writes an OBJ or GLB file, by its extension, whole or not at all.
Result<> write_mesh_file(const std::filesystem::path& path, const MeshFile& content);

}  // namespace impinge
