#include "load/alignment.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

#include "base/arc_tangent.h"
#include "base/assertion.h"
#include "base/tolerances.h"
#include "impinge/solid/booleans.h"
#include "text/characters.h"

namespace impinge::detail::load {
namespace {

/// Takes a point `p` of one file to `to_world(rigid, stretch * p)` in another.
struct FrameChange {
  Pose rigid;
  Mat3 stretch;
  bool is_rigid = true;
  bool is_uniform = true;

  friend bool operator==(const FrameChange&, const FrameChange&) = default;
};

FrameChange change_between(const MapConversion& from, const MapConversion& to) {
  const Pose on_map = relative(to.pose, from.pose);
  const Mat3 unscale = Mat3::diagonal({1 / to.scale.x, 1 / to.scale.y, 1 / to.scale.z});
  const Mat3 linear = to_matrix(to.world_origin.rotation) * unscale * to_matrix(on_map.rotation) *
                      Mat3::diagonal(from.scale) * to_matrix(inverse(from.world_origin.rotation));

  FrameChange change;
  change.rigid.position = to_world(to.world_origin, unscale * on_map.position) - linear * from.world_origin.position;
  change.rigid.rotation = normalized(to.world_origin.rotation * on_map.rotation * inverse(from.world_origin.rotation));
  const Mat3 stretch = to_matrix(inverse(change.rigid.rotation)) * linear;
  const auto is_scaling_by = [&](double scale) {
    const Mat3 difference = abs(stretch - Mat3{} * scale);
    return max_coordinate(difference.x + difference.y + difference.z) <= tolerance::same_map_scale * scale;
  };
  change.is_rigid = is_scaling_by(1);
  change.is_uniform = is_scaling_by(stretch.x.x);
  change.stretch = change.is_rigid ? Mat3{} : change.is_uniform ? Mat3{} * stretch.x.x : stretch;
  return change;
}

bool is_same_conversion(const MapConversion& a, const MapConversion& b) {
  return a.pose == b.pose && a.scale == b.scale && a.world_origin == b.world_origin;
}

Aabb stretched(const Aabb& box, const Mat3& stretch) {
  if (box.is_empty()) return box;
  const Vec3 centre = stretch * box.centre();
  const Vec3 reach = abs(stretch) * (box.size() * 0.5);
  return {centre - reach, centre + reach};
}

/// Makes what is given in the frame of the element's mesh follow that mesh.
void stretch_attachments(Element& element, const Mat3& stretch) {
  for (Aabb& box : element.uncut) box = stretched(box, stretch);
  for (Seat& seat : element.seats) {
    const Mat3 turn = to_matrix(seat.pose.rotation);
    seat.pose.position = stretch * seat.pose.position;
    seat.box = stretched(seat.box, transposed(turn) * stretch * turn);
  }
  for (std::optional<Mesh>* shape : {&element.clearance, &element.gross}) {
    if (!*shape) continue;
    if (const Result<Mesh> mesh = transformed(**shape, stretch, {})) *shape = *mesh;
  }
  element.floor_by_axis = abs(stretch) * element.floor_by_axis;
}

/// Returns those that could be moved, and adds the others to `failed`.
std::vector<Element> moved_elements(std::vector<Element> elements, const FrameChange& change,
                                    std::vector<UncheckedElement>& failed) {
  FileContent moved;
  // A uniform scale lets instances go on sharing their mesh. The originals are kept, since their addresses are keys.
  std::map<const MeshData*, std::pair<Mesh, Result<Mesh>>> scaled;
  for (Element& element : elements) {
    if (!change.is_rigid) {
      if (!change.is_uniform) scaled.clear();
      auto found = scaled.find(&element.mesh.data());
      const Mat3 turn = to_matrix(element.pose.rotation);
      const Mat3 local = change.is_uniform ? change.stretch : transposed(turn) * change.stretch * turn;
      if (found == scaled.end()) {
        found = scaled.try_emplace(&element.mesh.data(), element.mesh, transformed(element.mesh, local, {})).first;
      }
      const Result<Mesh>& mesh = found->second.second;
      if (!mesh) {
        failed.push_back({std::move(element), "it cannot be scaled to the map: " + mesh.error().message});
        continue;
      }
      element.mesh = *mesh;
      stretch_attachments(element, local);
    }
    element.pose = change.rigid * Pose{change.stretch * element.pose.position, element.pose.rotation};
    const double reach = reach_of(transformed(element.mesh.bounds(), element.pose));
    element.precision_floor =
        std::max(element.precision_floor, precision_floor(reach, StoredPrecision::double_precision));
    moved.add(std::move(element));
  }
  failed.insert(failed.end(), moved.unchecked.begin(), moved.unchecked.end());
  return std::move(moved.elements);
}

void move_elements(FileContent& file, const FrameChange& change) {
  file.elements = moved_elements(std::move(file.elements), change, file.unchecked);
  file.spaces = moved_elements(std::move(file.spaces), change, file.unbuilt_spaces);
  // Only a file's first change may stretch it.
  IMPINGE_ASSERT(change.is_rigid || file.source.pose == Pose{});
  if (!change.is_rigid) file.source.stretch = change.stretch;
  file.source.pose = change.rigid * file.source.pose;
}

std::string describe_change(const FrameChange& change) {
  // Adding zero after rounding keeps "-0" out of the message.
  const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4 + 0.0; };
  const Vec3& shift = change.rigid.position;
  const Vec3 x_axis = rotate(change.rigid.rotation, {1, 0, 0});
  const double degrees = rounded(arc_tangent(x_axis.y, x_axis.x) * 180 / std::numbers::pi);
  std::string text = fmt::format("moved by ({}, {}, {}) m", rounded(shift.x), rounded(shift.y), rounded(shift.z));
  if (degrees != 0) text += fmt::format(", turned by {}°", degrees);
  if (!change.is_rigid) text += fmt::format(", scaled by {:.9g}", length(change.stretch.x));
  return text;
}

void add_warning(FileContent& file, std::string warning) {
  if (std::count(file.warnings.begin(), file.warnings.end(), warning) == 0) file.warnings.push_back(std::move(warning));
}

FrameChange announce(FileContent& file, const FileContent& reference, const FrameChange& change, const char* means) {
  add_warning(file, fmt::format("brought into the frame of {} by the {}: {} (\"--align local\" leaves it in place)",
                                reference.source.name, means, describe_change(change)));
  return change;
}

FrameChange change_by_map(FileContent& file, const FileContent& reference) {
  const MapConversion from = file.source.map_conversion.value_or(MapConversion{file.source.world_origin});
  const MapConversion to = reference.source.map_conversion.value_or(MapConversion{reference.source.world_origin});
  if (!from.map.empty() && !to.map.empty() && !equal_ignoring_case(from.map, to.map)) {
    add_warning(file, fmt::format("it is on the map {}, but {} is on {}; they are taken to be the same map",
                                  quoted_excerpt(from.map), reference.source.name, quoted_excerpt(to.map)));
  }
  if (is_same_conversion(from, to)) return {};
  return announce(file, reference, change_between(from, to), "map conversions");
}

Aabb extent_of(const FileContent& file) {
  Aabb box;
  for (const Element& element : file.elements) box.add(transformed(element.mesh.bounds(), element.pose));
  return box;
}

FrameChange change_by_world_origin(FileContent& file, const FileContent& reference) {
  if (reference.source.map_conversion && !is_same_conversion(*reference.source.map_conversion, {})) {
    add_warning(file, fmt::format("it has no map conversion, so it is taken to share the local coordinates of {} "
                                  "(\"--align map\" takes it to be in map coordinates)",
                                  reference.source.name));
  }
  if (file.source.world_origin == reference.source.world_origin) return {};
  const FrameChange change{relative(reference.source.world_origin, file.source.world_origin)};
  // Many programs ignore this system, so teams also agree on local coordinates while one exporter puts its survey
  // point there. Moving such a file off the building would hide all its clashes.
  const Aabb own = extent_of(file);
  const Aabb other = extent_of(reference);
  if (!overlaps(own, other) || overlaps(transformed(own, change.rigid), other))
    return announce(file, reference, change, "world coordinate systems");
  add_warning(file, fmt::format("its world coordinate system differs from that of {}, but is ignored: the two meet as "
                                "they stand, and would not if it were {}",
                                reference.source.name, describe_change(change)));
  return {};
}

/// A file in one frame.
struct Posting {
  std::size_t file = 0;
  FrameChange change;
  std::size_t place = 0;  ///< among the files and their copies
  std::size_t reference = 0;
};

}  // namespace

void align(std::vector<FileContent>& files, std::span<std::vector<std::size_t>> groups, Alignment alignment) {
  const auto is_on_map = [&](std::size_t i) { return files[i].source.map_conversion || alignment == Alignment::map; };
  const auto is_ifc = [&](std::size_t i) { return files[i].source.facts != nullptr; };
  std::vector<Posting> postings;
  std::size_t copies = 0;
  for (std::vector<std::size_t>& group : groups) {
    auto first = std::find_if(group.begin(), group.end(), is_on_map);
    if (first == group.end()) first = std::find_if(group.begin(), group.end(), is_ifc);
    const std::size_t reference = first != group.end() ? *first : 0;
    for (std::size_t& member : group) {
      FrameChange change;
      if (alignment != Alignment::local && (is_on_map(member) || is_ifc(member)))
        change = (is_on_map(member) ? change_by_map : change_by_world_origin)(files[member], files[reference]);
      const auto is_file = [&](const Posting& posting) { return posting.file == member; };
      auto found = std::find_if(postings.begin(), postings.end(),
                                [&](const Posting& posting) { return is_file(posting) && posting.change == change; });
      if (found == postings.end()) {
        const bool is_copy = std::any_of(postings.begin(), postings.end(), is_file);
        found = postings.insert(found, {member, change, is_copy ? files.size() + copies++ : member, reference});
      }
      member = found->place;
    }
  }
  for (const Posting& posting : postings) {
    if (posting.place == posting.file) continue;
    IMPINGE_ASSERT(posting.place == files.size());
    FileContent copy = files[posting.file];
    copy.warnings.clear();
    copy.source.path += " in the frame of " + files[posting.reference].source.path;
    files.push_back(std::move(copy));
  }
  for (const Posting& posting : postings) {
    FileContent& file = files[posting.place];
    if (posting.change != FrameChange{}) move_elements(file, posting.change);
    if (file.placement != Pose{}) move_elements(file, {{file.placement.position, normalized(file.placement.rotation)}});
  }
}

}  // namespace impinge::detail::load
