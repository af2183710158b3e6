#include "clash/openings/passages.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/disjoint_sets.h"

namespace impinge::detail {
namespace {

/// Holes with less than this many metres between them are one.
constexpr double least_web = 0.05;

/// A service that ends this many metres short of the far face still goes through.
constexpr double flush_end = 0.005;

/// A thing that is this many metres longer than its host is thick passes through it, and is not set into it.
constexpr double least_lead = 0.3;

/// A service that is turned more than 75° from a face's normal runs along it, if it does so for half its length
/// or for these metres.
constexpr double least_crossing_cosine = 0.25;
constexpr double longest_chase = 1;

/// How much of a service's outline must be in the host. The rest may be in the next plank, but a duct that only cuts
/// into the underside of a beam must move.
constexpr double least_share = 0.25;
constexpr double least_share_of_a_beam = 0.75;

/// The part of one element that lies between a host's two faces.
struct Traverse {
  std::size_t service = 0;
  HoleFrame frame;
  Range span;  ///< the host's, along the frame's normal
  std::vector<Vec3> points;
  Hole hole;
};

/// The vertices of each group of cells whose boxes along `axes` come within `gap` of each other.
std::vector<std::vector<Vec3>> clusters_of(const std::vector<Cell>& cells, const Mat3& axes, double gap) {
  std::vector<Aabb> boxes(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (const Vec3& vertex : cells[i].vertices) boxes[i].add(transposed_times(axes, vertex));
  }
  const BoxTree tree(boxes);
  DisjointSets sets(cells.size());
  for (std::uint32_t i = 0; i < cells.size(); ++i) {
    tree.for_each_overlap(inflated(boxes[i], gap), [&](std::uint32_t other) { return sets.join(i, other), true; });
  }
  std::map<std::uint32_t, std::vector<Vec3>> by_set;
  for (std::uint32_t i = 0; i < cells.size(); ++i) {
    std::vector<Vec3>& points = by_set[sets.find(i)];
    points.insert(points.end(), cells[i].vertices.begin(), cells[i].vertices.end());
  }
  std::vector<std::vector<Vec3>> clusters;
  clusters.reserve(by_set.size());
  for (auto& entry : by_set) clusters.push_back(std::move(entry.second));
  return clusters;
}

/// The items whose holes come within `gap` of each other, directly or by way of others.
template <typename Item>
std::vector<std::vector<Item>> neighbours_among(std::vector<Item> items, double gap) {
  std::vector<Aabb> boxes;
  for (const Item& item : items) {
    const Hole box = item.hole.grown(least_web, least_web);
    const Vec3 reach = abs(box.axes) * (box.size / 2);
    boxes.push_back({box.centre - reach, box.centre + reach});
  }
  const BoxTree tree(boxes);
  DisjointSets sets(items.size());
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    tree.for_each_overlap(boxes[i], [&](std::uint32_t other) {
      if (other > i && are_within(items[i].hole, items[other].hole, gap)) sets.join(i, other);
      return true;
    });
  }
  std::vector<std::vector<Item>> groups(items.size());
  for (std::uint32_t i = 0; i < items.size(); ++i) groups[sets.find(i)].push_back(std::move(items[i]));
  std::erase_if(groups, [](const std::vector<Item>& group) { return group.empty(); });
  return groups;
}

/// In the mesh's frame. A short piece has none, unless its ports tell.
std::optional<Vec3> direction_of(const Party& service) {
  if (service.role.is_fitting) return std::nullopt;
  const RunAxes& own = service.study.axes();
  if (own.is_long()) return own.axes.x;
  const std::vector<Seat>& ports = service.element.seats;
  if (ports.size() != 2 || !service.role.is_segment) return std::nullopt;
  const Vec3 between = normalized(ports[1].pose.position - ports[0].pose.position, {});
  return max_coordinate(abs(own.in_axes(between))) > 0.999 ? std::optional(between) : std::nullopt;
}

/// The two rails of a cable ladder need one hole.
double gap_within(const Party& service) {
  return service.role.discipline == Discipline::electrical ? std::min(service.study.axes().section(), 1.0) : flush_end;
}

double least_share_in(const HostBody& host) {
  return host.kind() == HostBody::Kind::beam ? least_share_of_a_beam : least_share;
}

/// What is a service only by its file, such as a panel that is set into a wall, must also lead somewhere.
bool leads_on(const Party& party, const HostBody& host, const Vec3& way, double depth) {
  if (party.role.is_own_service || party.element.type == "Mesh") return true;
  const Vec3 axis = rotate(relative(party.element.pose, host.pose()).rotation, way);
  return is_service(party.role.discipline) &&
         extent_along(party.element.mesh.triangles().vertices, axis).length() > depth + least_lead;
}

/// Whether the service stands out on both sides of `piece`, which it shares with the host, and does not only clip it.
bool comes_out_again(const HostBody& host, const Party& service, const std::vector<Vec3>& piece) {
  const Pose pose = relative(host.pose(), service.element.pose);
  std::vector<Vec3> points = service.element.mesh.triangles().vertices;
  for (Vec3& point : points) point = to_world(pose, point);
  std::optional<Vec3> along = direction_of(service);
  if (along) along = rotate(pose.rotation, *along);
  // A fitting that hugs a beam stands out at both sides too, and is a clash at the edge.
  if (!along && host.kind() == HostBody::Kind::beam) return false;
  const auto passes = [&](const Mat3& axes) {
    const Hole part = box_around(piece, axes);
    const Hole whole = box_around(points, axes);
    const Range in = part.extent(axes.z);
    const Range all = whole.extent(axes.z);
    // The box of a bent service says nothing of its section.
    const double least_area = along ? least_share_in(host) * whole.size.x * whole.size.y : 0;
    return all.low < in.low - flush_end && all.high > in.high + flush_end &&
           std::min(part.size.x, part.size.y) > 1e-3 && part.size.z > 1e-5 && part.size.x * part.size.y >= least_area &&
           leads_on(service, host, axes.z, part.size.z);
  };
  if (along) {
    const Vec3 side = normalized(cross(rotate(pose.rotation, service.study.axes().axes.y), *along),
                                 rotate(pose.rotation, service.study.axes().axes.z));
    if (passes({side, cross(*along, side), *along})) return true;
  }
  const std::optional<HoleFrame> frame = host.frame_at(host.net(), bounds_of(piece), along);
  return frame && passes(frame->axes);
}

std::vector<Traverse> traverses_of(HostBody& host, const Party& service, std::size_t index) {
  const Mesh& mesh = service.element.mesh;
  const Pose pose = relative(host.pose(), service.element.pose);
  const std::vector<Cell> near = cells_within(mesh, pose, box_cell(host.gross().bounds()));
  if (near.empty()) return {};
  std::optional<Vec3> along = direction_of(service);
  if (along) along = rotate(pose.rotation, *along);
  const double gap = gap_within(service);

  std::vector<Traverse> found;
  const auto search = [&](const Mesh& body) {
    for (const std::vector<Vec3>& piece : clusters_of(cells_shared(near, body), {}, gap)) {
      const std::optional<HoleFrame> frame = host.frame_at(body, bounds_of(piece), along);
      if (!frame) continue;
      const Hole place = box_around(piece, frame->axes);
      if (std::min(place.size.x, place.size.y) < 1e-3 || place.size.z < 1e-5) continue;
      const std::optional<Range> span = host.span_at(place);
      if (!span) continue;
      const Cell slab = place.grown(length(mesh.bounds().size())).over(*span).cell();
      for (std::vector<Vec3>& points : clusters_of(cells_within(mesh, pose, slab), frame->axes, gap)) {
        // One that mostly runs beside the host may still have a leg that goes through.
        if (along && std::abs(dot(*along, frame->axes.z)) < least_crossing_cosine &&
            extent_along(points, *along).length() > std::min(service.study.axes().box.size().x / 2, longest_chase)) {
          continue;
        }
        const Hole hole = hole_around(points, *frame);
        if (are_within(hole, place, 0)) found.push_back({index, *frame, *span, std::move(points), hole});
      }
    }
  };
  search(host.gross());
  if (found.empty() && host.hull()) search(*host.hull());
  return found;
}

/// The passage of elements that follow or enclose each other, if together they go right through.
std::optional<ServicePassage> passage_of(const std::vector<Traverse>& parts, const HostBody& host,
                                         const PairJudge& judge) {
  const Traverse& main = *std::ranges::max_element(
      parts, {}, [](const Traverse& part) { return part.hole.size.x * part.hole.size.y * part.hole.size.z; });
  ServicePassage passage{.frame = main.frame};
  std::vector<Vec3> points;
  for (const Traverse& part : parts) {
    passage.services.push_back(part.service);
    points.insert(points.end(), part.points.begin(), part.points.end());
  }
  const auto leads_through = [&](std::size_t i) {
    return leads_on(judge.party(i), host, main.frame.axes.z, main.span.length());
  };
  const Range reach = extent_along(points, main.frame.axes.z);
  const double slack = std::min(flush_end, main.span.length() / 4);
  if (reach.low > main.span.low + slack || reach.high < main.span.high - slack ||
      std::ranges::none_of(passage.services, leads_through)) {
    return std::nullopt;
  }
  passage.outlines = {hole_around(points, main.frame).over(main.span)};
  const HostBody::Cover cover = host.cover_of(passage.outlines[0]);
  if (cover.body + cover.holes < least_share_in(host)) return std::nullopt;
  passage.has_hole = cover.holes > 0;
  return passage;
}

ServicePassage merged_passage(const std::vector<ServicePassage>& group, double margin) {
  if (group.size() == 1) return group[0];
  ServicePassage all{.frame = group[0].frame};
  for (const ServicePassage& one : group) {
    all.services.insert(all.services.end(), one.services.begin(), one.services.end());
    all.outlines.insert(all.outlines.end(), one.outlines.begin(), one.outlines.end());
    all.has_hole = all.has_hole || one.has_hole;
  }
  all.hole = hole_around(all.outlines, all.frame).grown(margin);
  return all;
}

}  // namespace

std::vector<ServicePassage> passages_through(HostBody& host, const PairJudge& judge,
                                             const std::vector<std::size_t>& services, double margin) {
  std::vector<Traverse> traverses;
  for (const std::size_t i : services) {
    for (Traverse& one : traverses_of(host, judge.party(i), i)) traverses.push_back(std::move(one));
  }
  std::vector<ServicePassage> passages;
  for (const std::vector<Traverse>& parts : neighbours_among(std::move(traverses), -1e-3)) {
    std::optional<ServicePassage> passage = passage_of(parts, host, judge);
    if (!passage) continue;
    passage->hole = passage->outlines[0].grown(margin);
    passages.push_back(*std::move(passage));
  }
  // A rectangle may reach a hole that none of its own did. Exactly 50 mm stays apart, whatever the rounding.
  for (std::size_t before = 0; passages.size() != before;) {
    before = passages.size();
    const std::vector<std::vector<ServicePassage>> groups =
        neighbours_among(std::exchange(passages, {}), least_web - 1e-6);
    for (const std::vector<ServicePassage>& group : groups) passages.push_back(merged_passage(group, margin));
  }
  return passages;
}

std::vector<std::size_t> passing_elsewhere(const HostBody& host, const PairJudge& judge,
                                           const std::vector<std::size_t>& services,
                                           const std::vector<ServicePassage>& passages) {
  std::map<std::size_t, std::vector<Aabb>> holes_of;
  for (const ServicePassage& passage : passages) {
    const Aabb box = bounds_of(passage.hole.cell().vertices);
    for (const std::size_t i : passage.services) holes_of[i].push_back(box);
  }
  std::vector<std::size_t> found;
  for (const std::size_t i : services) {
    const Party service = judge.party(i);
    const std::vector<Aabb>& holes = holes_of[i];
    const auto is_left_out = [&](const std::vector<Vec3>& piece) {
      const Aabb box = bounds_of(piece);
      return std::ranges::none_of(holes, [&](const Aabb& hole) { return overlaps(hole, box); }) &&
             comes_out_again(host, service, piece);
    };
    const std::vector<Cell> near =
        cells_within(service.element.mesh, relative(host.pose(), service.element.pose), box_cell(host.net().bounds()));
    // Most lie wholly at their hole, which spares cutting the host again.
    Aabb reach;
    for (const Cell& cell : near) reach.add(bounds_of(cell.vertices));
    const auto holds_all = [&](const Aabb& hole) { return inflated(hole, flush_end).contains(reach); };
    if (near.empty() || std::ranges::any_of(holes, holds_all)) continue;
    const std::vector<Cell> shared = cells_shared(near, host.net());
    if (!shared.empty() && std::ranges::any_of(clusters_of(shared, {}, gap_within(service)), is_left_out))
      found.push_back(i);
  }
  return found;
}

}  // namespace impinge::detail
