#pragma once

#include <cstddef>
#include <cstdint>

#include "impinge/base/vec3.h"

// Numbers that glTF 2.0 fixes.
namespace impinge::detail::mesh_file::gltf {

inline constexpr std::size_t header_bytes = 12;
inline constexpr std::size_t chunk_header_bytes = 8;
inline constexpr std::uint32_t json_chunk = 0x4E4F534A;
inline constexpr std::uint32_t binary_chunk = 0x004E4942;

enum ComponentType : std::size_t {
  signed_byte = 5120,
  unsigned_byte = 5121,
  signed_short = 5122,
  unsigned_short = 5123,
  unsigned_int = 5125,
  single_float = 5126,
};

enum Mode : std::size_t { triangles = 4, triangle_strip = 5, triangle_fan = 6 };

enum Target : std::size_t { vertex_data = 34962, index_data = 34963 };

// glTF has y up. Subtracting from zero gives no negative zero.
constexpr Vec3 to_z_up(const Vec3& v) { return {v.x, 0 - v.z, v.y}; }
constexpr Vec3 to_y_up(const Vec3& v) { return {v.x, v.z, 0 - v.y}; }

}  // namespace impinge::detail::mesh_file::gltf
