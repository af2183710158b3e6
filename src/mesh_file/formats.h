#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "impinge/base/result.h"
#include "impinge/mesh_file/mesh_file.h"

// Each format, from and to bytes. Errors name the place and the cause; the caller adds the file.

namespace impinge::detail::mesh_file {

/// The most triangles in one object of a mesh file.
inline constexpr std::size_t max_object_triangles = 20'000'000;

bool is_mesh_extension(std::string_view extension);

/// The largest magnitude of any coordinate.
double largest_coordinate(const TriangleMesh& mesh);

/// Picks the format by the extension of `path`, which also names what has no name and locates glTF's buffers.
Result<MeshFile> parse(std::string_view bytes, const std::filesystem::path& path);

/// `name` is for faces that the file gives none.
Result<MeshFile> parse_obj(std::string_view text, const std::string& name);
Result<MeshFile> parse_stl(std::string_view bytes, const std::string& name);

/// glTF or GLB. Buffers in other files are looked for from `folder`.
Result<MeshFile> parse_gltf(std::string_view bytes, const std::filesystem::path& folder);

std::string to_obj(const MeshFile& content);
Result<std::string> to_glb(const MeshFile& content);

}  // namespace impinge::detail::mesh_file
