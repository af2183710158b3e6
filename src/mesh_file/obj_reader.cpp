#include <algorithm>
#include <charconv>
#include <cstdint>
#include <limits>
#include <unordered_map>

#include "base/polygon_triangulation.h"
#include "mesh_file/formats.h"
#include "mesh_file/words.h"
#include "text/characters.h"

namespace impinge::detail::mesh_file {
namespace {

struct ObjObject {
  std::string name;
  std::vector<std::uint32_t> corners;  ///< of all its faces, as places in the file's vertices
  std::vector<std::uint32_t> face_sizes;
  std::size_t triangles = 0;
  bool has_lines = false;
  bool has_free_form = false;
};

bool is_statement_name(std::string_view word) {
  const auto is_letter = [](char c) { return lower_ascii(c) >= 'a' && lower_ascii(c) <= 'z'; };
  return is_letter(word[0]) && std::all_of(word.begin(), word.end(),
                                           [&](char c) { return is_letter(c) || c == '_' || (c >= '0' && c <= '9'); });
}

class ObjReader {
 public:
  ObjReader(std::string_view text, const std::string& name) : words_(text), default_name_(name) { start_group(name); }

  Result<MeshFile> read() {
    for (auto word = words_.next_on_any_line(); !word.empty(); word = words_.next_on_any_line()) {
      if (word.starts_with('#')) {
        words_.rest_of_line();
        continue;
      }
      if (Result<> done = statement(word); !done) return done.error();
      words_.rest_of_statement();
    }
    if (largest_index_ > vertices_.size()) {
      return words_.error_at(largest_index_at_, "a face uses vertex " + std::to_string(largest_index_) +
                                                    ", but the file has only " + std::to_string(vertices_.size()));
    }
    MeshFile content;
    local_index_.assign(vertices_.size(), unused);
    for (const ObjObject& object : objects_) add_object(content, object);
    if (largest_index_ == 0) return words_.error("the file ends without any face; export the model as polygons");
    return content;
  }

 private:
  static constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();

  Result<> statement(std::string_view word) {
    const auto is = [&](std::string_view name) { return equal_ignoring_case(word, name); };
    if (is("v")) {
      const Result<Vec3> vertex = words_.point();
      if (!vertex) return vertex.error();
      vertices_.push_back(*vertex);
    } else if (is("f") || is("fo")) {
      return face();
    } else if (is("o")) {
      current_ = objects_.size();
      objects_.push_back({repair_utf8(name_on_line())});
      in_object_ = true;
    } else if (is("g")) {
      // Within an object, groups only divide it up.
      if (!in_object_) start_group(name_on_line());
    } else if (is("l") || is("p") || is("curv")) {
      objects_[current_].has_lines = true;
    } else if (is("surf")) {
      objects_[current_].has_free_form = true;
    } else if (!is_statement_name(word)) {
      return words_.error(quoted_excerpt(word) + " is no OBJ statement");
    }
    return {};
  }

  std::string name_on_line() {
    const std::string name = words_.rest_of_statement();
    return name.empty() ? default_name_ : name;
  }

  /// A group that is named again goes on where it left off. The bytes decide, since repair can make two names one.
  void start_group(const std::string& name) {
    const auto [entry, added] = groups_.try_emplace(name, objects_.size());
    if (added) objects_.push_back({repair_utf8(name)});
    current_ = entry->second;
  }

  Result<> face() {
    ObjObject& object = objects_[current_];
    std::uint32_t size = 0;
    for (auto word = words_.next(); !word.empty(); word = words_.next(), ++size) {
      if (word.starts_with('#')) {
        words_.rest_of_line();
        break;
      }
      const Result<std::uint32_t> vertex = corner(word);
      if (!vertex) return vertex.error();
      object.corners.push_back(*vertex);
    }
    if (size < 3) return words_.error("a face needs at least three corners");
    object.face_sizes.push_back(size);
    object.triangles += size - 2;
    return {};
  }

  Result<std::uint32_t> corner(std::string_view word) {
    const std::string_view digits = word.substr(0, word.find('/'));
    const char* end = digits.data() + digits.size();
    std::int64_t index = 0;
    const auto read = std::from_chars(digits.data() + (digits.starts_with('+') ? 1 : 0), end, index);
    if (read.ec != std::errc() || read.ptr != end || index == 0) {
      return words_.error(quoted_excerpt(word) + " is not the number of a vertex, which counts from 1");
    }
    if (index < 0) index += static_cast<std::int64_t>(vertices_.size()) + 1;
    if (index <= 0)
      return words_.error("the index " + quoted_excerpt(digits) + " reaches back before the first vertex");
    // A face may come before its vertices, so the upper end is checked last.
    if (static_cast<std::uint64_t>(index) > largest_index_) {
      largest_index_ = static_cast<std::uint64_t>(index);
      largest_index_at_ = words_.offset();
    }
    return static_cast<std::uint32_t>(index - 1);
  }

  void add_object(MeshFile& content, const ObjObject& object) {
    if (object.has_free_form) {
      content.skipped.push_back({object.name, "it has free-form surfaces; export it as polygons"});
    } else if (object.triangles == 0 && object.has_lines) {
      content.skipped.push_back({object.name, "it has only lines or points"});
    }
    if (object.triangles > max_object_triangles) {
      content.skipped.push_back(
          {object.name, "it has more than the limit of " + std::to_string(max_object_triangles) + " triangles"});
      return;
    }
    if (object.triangles == 0) return;
    TriangleMesh mesh = vertices_of(object);
    if (!add_faces(mesh, object)) {
      content.skipped.push_back({object.name, "one of its faces is too intricate to cut into triangles"});
    } else if (mesh.triangles.empty()) {
      content.skipped.push_back({object.name, "none of its faces has three different corners"});
    } else {
      content.instances.push_back({object.name, content.meshes.size()});
      content.meshes.push_back(std::move(mesh));
    }
    for (const std::uint32_t vertex : object.corners) local_index_[vertex] = unused;
  }

  /// Also notes each vertex's place in `local_index_`.
  TriangleMesh vertices_of(const ObjObject& object) {
    TriangleMesh mesh;
    for (const std::uint32_t vertex : object.corners) {
      if (local_index_[vertex] != unused) continue;
      local_index_[vertex] = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back(vertices_[vertex]);
    }
    return mesh;
  }

  bool add_faces(TriangleMesh& mesh, const ObjObject& object) const {
    mesh.triangles.reserve(object.triangles);
    std::vector<std::uint32_t> loop;
    const std::uint32_t* next = object.corners.data();
    for (const std::uint32_t size : object.face_sizes) {
      loop.clear();
      for (std::uint32_t i = 0; i < size; ++i) loop.push_back(local_index_[*next++]);
      if (!triangulate_polygon(loop, mesh)) return false;
    }
    return true;
  }

  Words words_;
  std::string default_name_;
  std::vector<Vec3> vertices_;
  std::vector<ObjObject> objects_;
  std::unordered_map<std::string, std::size_t> groups_;
  std::size_t current_ = 0;
  bool in_object_ = false;
  std::uint64_t largest_index_ = 0;
  std::size_t largest_index_at_ = 0;
  std::vector<std::uint32_t> local_index_;
};

}  // namespace

Result<MeshFile> parse_obj(std::string_view text, const std::string& name) { return ObjReader(text, name).read(); }

}  // namespace impinge::detail::mesh_file
