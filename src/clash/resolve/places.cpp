#include "clash/resolve/places.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "base/planar/vec2.h"
#include "solid/mesh_data.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

using planar::Vec2;

/// Grid lines that stop this many metres short of each other still cross.
constexpr double grid_overrun = 2;

/// The nearest crossing is on one of this many nearest lines of each family.
constexpr std::size_t lines_tried = 16;

/// A point is in a room's wall within this many metres of it, and above its ceiling within these.
constexpr double wall_reach = 0.4;
constexpr double plenum_reach = 2.5;

/// One straight stretch of a grid line, as seen from a point.
struct GridChord {
  GridChord(const GridLine& line, std::size_t i, const Vec3& from)
      : start{line.points[i].x - from.x, line.points[i].y - from.y},
        way{line.points[i + 1].x - line.points[i].x, line.points[i + 1].y - line.points[i].y} {
    const double size = std::max(length(way), 1e-9);
    way = way * (1 / size);
    first = i == 0 ? -grid_overrun : -1e-6;
    last = size + (i + 2 == line.points.size() ? grid_overrun : 1e-6);
  }

  double distance() const { return length(start + way * std::clamp(-dot(start, way), first, last)); }

  /// How far along another line it meets that one, if it does.
  std::optional<double> met_by(const Vec2& origin, const Vec2& direction) const {
    const double sine = cross(direction, way);
    if (std::abs(sine) < 1e-3) return std::nullopt;
    const double own = cross(start - origin, direction) / sine;
    return own >= first && own <= last ? std::optional(cross(start - origin, way) / sine) : std::nullopt;
  }

  Vec2 start;
  Vec2 way;
  double first;
  double last;
};

/// How far from `point` the two lines cross; unbounded if they do not.
double distance_to_crossing(const GridLine& u, const GridLine& v, const Vec3& point, double limit) {
  for (std::size_t i = 0; i + 1 < u.points.size(); ++i) {
    const GridChord chord(u, i, point);
    for (std::size_t k = 0; k + 1 < v.points.size() && chord.distance() < limit; ++k) {
      const std::optional<double> along = GridChord(v, k, point).met_by(chord.start, chord.way);
      if (along && *along >= chord.first && *along <= chord.last)
        limit = std::min(limit, length(chord.start + chord.way * *along));
    }
  }
  return limit;
}

/// "1.04 Plant room": a space's name is mostly its number.
std::string room_name(const Model& model, const Element& room) {
  const std::string number(trimmed(room.name));
  std::string use(trimmed(model.facts(room).attribute(room, "LongName").value_or("")));
  if (number.empty() || use.find(number) != std::string::npos) return use;
  return number.find(use) != std::string::npos ? number : number + ' ' + use;
}

}  // namespace

const Storey* storey_at(const Model& model, double height) {
  if (model.storeys.empty()) return nullptr;
  const auto above = std::ranges::upper_bound(model.storeys, height + 1e-3, {}, &Storey::height);
  return &*(above == model.storeys.begin() ? above : above - 1);
}

Places::Places(const Model& model) : model_(model) {
  std::vector<Aabb> boxes;
  for (const Element& room : model.spaces) {
    boxes.push_back(transformed(room.mesh.bounds(), room.pose));
    rooms_of_source_.resize(std::max(rooms_of_source_.size(), room.source + 1));
    ++rooms_of_source_[room.source];
  }
  rooms_ = BoxTree(boxes);
}

Location Places::locate(const Vec3& point) const {
  const Storey* storey = storey_at(model_, point.z);
  const Element* room = room_near(point);
  return {storey != nullptr ? storey->name : "", crossing_near(point), room != nullptr ? room_name(model_, *room) : ""};
}

std::string Places::crossing_near(const Vec3& point) const {
  std::vector<std::pair<double, const GridLine*>> near[2];
  for (const GridLine& line : model_.grid_lines) {
    if (line.family > 1) continue;
    double& least = near[line.family].emplace_back(Aabb::unbounded, &line).first;
    for (std::size_t i = 0; i + 1 < line.points.size(); ++i)
      least = std::min(least, GridChord(line, i, point).distance());
  }
  for (auto& lines : near) {
    std::sort(lines.begin(), lines.end());
    lines.resize(std::min(lines.size(), lines_tried));
  }
  std::string tags;
  double least = Aabb::unbounded;
  for (const auto& [to_u, u] : near[0]) {
    for (const auto& [to_v, v] : near[1]) {
      if (std::max(to_u, to_v) >= least || u->grid != v->grid) continue;
      const double distance = distance_to_crossing(*u, *v, point, least);
      if (distance < least) tags = u->tag + '/' + v->tag;
      least = distance;
    }
  }
  return tags;
}

const Element* Places::room_at(const Vec3& point, double drop) const {
  // Trades repeat the architect's rooms under their own names, and a flat or a floor may be a space around its rooms.
  using Rank = std::tuple<double, std::size_t, double, std::string_view>;
  std::optional<std::pair<Rank, const Element*>> best;
  rooms_.for_each_overlap({point - Vec3{0, 0, drop}, point}, [&](std::uint32_t i) {
    const Element& room = model_.spaces[i];
    const Vec3 local = to_local(room.pose, point);
    double below = 0;
    if (drop > 0) {
      const auto hit = room.mesh.data().tree().closest_hit(local, rotate(inverse(room.pose.rotation), {0, 0, -1}));
      if (!hit || hit->t > drop || storey_at(model_, point.z - hit->t - 0.1) != storey_at(model_, point.z)) return true;
      below = std::round(hit->t * 10);
    } else if (!room.mesh.bounds().contains(local) || !room.mesh.contains(local)) {
      return true;
    }
    const Rank rank(below, model_.spaces.size() - rooms_of_source_[room.source], room.mesh.volume().value_or(0),
                    room.key);
    if (!best || rank < best->first) best.emplace(rank, &room);
    return true;
  });
  return best ? best->second : nullptr;
}

const Element* Places::room_near(const Vec3& point) const {
  if (model_.spaces.empty()) return nullptr;
  if (const Element* room = room_at(point)) return room;
  if (const Element* room = room_at(point, plenum_reach)) return room;
  const Element* beside = nullptr;
  for (const Vec3& way : {Vec3{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}) {
    const Element* room = room_at(point + way * wall_reach);
    if (room != nullptr && beside != nullptr && room != beside) return nullptr;
    if (room != nullptr) beside = room;
  }
  return beside;
}

std::string Places::grid_toward(const Vec3& point, const Vec3& direction) const {
  // The words must lead to the move: half a degree off is 9 mm in a metre.
  constexpr double most_sine = 0.009;
  const Vec2 way{direction.x, direction.y};
  std::string tag;
  double least = Aabb::unbounded;
  for (const GridLine& line : model_.grid_lines) {
    for (std::size_t i = 0; i + 1 < line.points.size(); ++i) {
      const GridChord chord(line, i, point);
      const std::optional<double> ahead = chord.met_by({}, way);
      // A line that runs through the element itself points neither way.
      if (!ahead || *ahead < 0.5 || *ahead >= least || std::abs(dot(chord.way, way)) > most_sine) continue;
      least = *ahead;
      tag = line.tag;
    }
  }
  return tag;
}

}  // namespace impinge::detail
