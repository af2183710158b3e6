#include <algorithm>
#include <cstdint>

#include "mesh_file/formats.h"
#include "mesh_file/little_endian.h"
#include "mesh_file/words.h"
#include "text/characters.h"

namespace impinge::detail::mesh_file {
namespace {

constexpr std::size_t stl_count_offset = 80;
constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_facet_bytes = 50;

std::uint64_t stated_facets(std::string_view bytes) { return load<std::uint32_t>(bytes.data() + stl_count_offset); }

/// Many binary files begin with "solid" too, so their length decides, and failing that a NUL among the first bytes.
bool is_binary_stl(std::string_view bytes) {
  if (bytes.size() < stl_header_bytes) return false;
  if (bytes.size() == stl_header_bytes + stl_facet_bytes * stated_facets(bytes)) return true;
  return bytes.substr(0, 512).find('\0') != std::string::npos;
}

Error too_many_facets() {
  return {"it has more than the limit of " + std::to_string(max_object_triangles) + " triangles",
          ErrorCode::unsupported};
}

Result<std::vector<Vec3>> binary_corners(std::string_view bytes) {
  const std::string_view body = bytes.substr(stl_header_bytes);
  const std::uint64_t present = body.size() / stl_facet_bytes;
  std::uint64_t count = stated_facets(bytes);
  // Writers that stream their output leave the count at zero.
  if (count == 0 && body.size() % stl_facet_bytes == 0) count = present;

  const bool only_padding_follows =
      count <= present && (count == present || body.find_first_not_of('\0', count * stl_facet_bytes) == body.npos);
  if (!only_padding_follows) {
    return Error{"byte 80: the header counts " + std::to_string(count) + " triangles, but the file holds " +
                 std::to_string(present) + "; it is cut short, or is no STL file"};
  }
  if (count > max_object_triangles) return too_many_facets();

  std::vector<Vec3> corners;
  corners.reserve(3 * count);
  for (std::size_t facet = 0; facet < count; ++facet) {
    for (std::size_t corner = 1; corner <= 3; ++corner) {
      const char* at = body.data() + facet * stl_facet_bytes + 12 * corner;
      corners.push_back({load<float>(at), load<float>(at + 4), load<float>(at + 8)});
      if (is_finite(corners.back())) continue;
      return Error{"byte " + std::to_string(at - bytes.data()) + ": triangle " + std::to_string(facet + 1) +
                   " has a coordinate that is not finite"};
    }
  }
  return corners;
}

Result<> expect_word(Words& words, std::string_view wanted) {
  const std::string_view word = words.next_on_any_line();
  if (equal_ignoring_case(word, wanted)) return {};
  if (word.empty())
    return words.error("the file is cut short: it ends where \"" + std::string(wanted) + "\" should follow");
  return words.error("expected \"" + std::string(wanted) + "\", but found " + quoted_excerpt(word));
}

/// Reads what follows the word "facet".
Result<> read_facet(Words& words, std::vector<Vec3>& corners) {
  // The normal is not used, and writers put NaN there for a sliver.
  Words ahead = words;
  if (equal_ignoring_case(ahead.next(), "normal")) {
    for (int skipped = 0; skipped < 4; ++skipped) words.next();
  }
  for (const std::string_view wanted : {"outer", "loop", "vertex", "vertex", "vertex", "endloop", "endfacet"}) {
    if (Result<> found = expect_word(words, wanted); !found) return found;
    if (wanted != "vertex") continue;
    const Result<Vec3> corner = words.point();
    if (!corner) return corner.error();
    corners.push_back(*corner);
  }
  return {};
}

Result<std::vector<Vec3>> text_corners(std::string_view text) {
  std::vector<Vec3> corners;
  Words words(text);
  do {
    if (const Result<> found = expect_word(words, "solid"); !found) return found.error();
    words.rest_of_line();
    for (Words ahead = words; equal_ignoring_case(ahead.next_on_any_line(), "facet"); ahead = words) {
      words = ahead;
      if (const Result<> facet = read_facet(words, corners); !facet) return facet.error();
      if (corners.size() > 3 * max_object_triangles) return too_many_facets();
    }
    if (const Result<> found = expect_word(words, "endsolid"); !found) return found.error();
    words.rest_of_line();
  } while (!Words(words).next_on_any_line().empty());
  return corners;
}

}  // namespace

Result<MeshFile> parse_stl(std::string_view bytes, const std::string& name) {
  const bool binary = is_binary_stl(bytes);
  Result<std::vector<Vec3>> corners = binary ? binary_corners(bytes) : text_corners(without_byte_order_mark(bytes));
  if (!corners) return corners.error();
  if (corners->empty()) return Error{"the file holds no triangles"};

  MeshFile content;
  MeshInstance& instance = content.instances.emplace_back(MeshInstance{name});
  TriangleMesh& mesh = content.meshes.emplace_back(TriangleMesh{std::move(*corners), {}});
  mesh.triangles.reserve(mesh.vertices.size() / 3);
  for (std::uint32_t first = 0; first < mesh.vertices.size(); first += 3)
    mesh.triangles.push_back({first, first + 1, first + 2});
  if (binary) instance.largest_single = largest_coordinate(mesh);
  return content;
}

}  // namespace impinge::detail::mesh_file
