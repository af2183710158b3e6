#include "meshing/rims.h"

#include <algorithm>

#include "base/planar/polygon.h"
#include "impinge/base/aabb.h"
#include "meshing/band.h"

namespace impinge::detail::meshing {
namespace {

class RimLayout {
 public:
  RimLayout(const Surface& surface, const FaceSense& sense)
      : surface_(surface), locator_(surface), sense_(sense), ranges_{surface.range(0), surface.range(1)} {}

  void add_loop(std::span<const std::uint32_t> loop, const std::vector<Vec3>& vertices, double allowed_gap) {
    std::vector<Located> located;
    for (const std::uint32_t vertex : loop) {
      const SurfaceLocator::Place place = locator_.locate(vertices[vertex]);
      if (!(place.gap <= allowed_gap)) fail("a face's bounds do not lie on its surface");
      located.push_back({{place.uv, vertex},
                         surface_.is_pole(place.uv, 0)   ? 0
                         : surface_.is_pole(place.uv, 1) ? 1
                                                         : -1});
    }
    const auto start = std::find_if(located.begin(), located.end(), [](const Located& p) { return p.pole_axis < 0; });
    if (start == located.end()) tip_ = located[0].corner;
    if (start == located.end() || located.size() < 2) return;
    std::rotate(located.begin(), start, located.end());
    Track track = unwrapped(located);
    (track.winds() ? winding_ : islands_).push_back(std::move(track));
  }

  std::vector<Rim> finish() {
    std::stable_sort(islands_.begin(), islands_.end(),
                     [](const Track& a, const Track& b) { return std::abs(area_of(a)) > std::abs(area_of(b)); });
    std::vector<Rim> rims;
    if (!winding_.empty()) {
      rims.push_back(band());
    } else if (covers_the_rest()) {
      rims.push_back(whole_surface());
    } else if (!islands_.empty()) {
      rims.push_back(std::move(islands_.front().corners));
      islands_.erase(islands_.begin());
    }
    for (Track& hole : islands_) rims.push_back(moved_inside(std::move(hole), rims[0]));
    return rims;
  }

 private:
  struct Located {
    RimCorner corner;
    int pole_axis = -1;
  };

  static double area_of(const Track& track) { return signed_area(parameters_of(track.corners)); }

  /// +1 if going up `axis` has the face towards the high end of the other axis.
  double face_side(std::size_t axis) const { return (axis == 0) == sense_.same_sense ? 1 : -1; }

  /// The whole periods that bring `uv` nearest to `target`.
  Vec2 laps_towards(const Vec2& uv, const Vec2& target) const {
    Vec2 laps;
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const double period = ranges_[axis].size();
      if (ranges_[axis].periodic) laps[axis] = std::round((target[axis] - uv[axis]) / period) * period;
    }
    return laps;
  }

  /// A pole is a whole line of parameters. The track runs along it, from where it arrives to where it leaves.
  Track unwrapped(const std::vector<Located>& located) const {
    Rim rim{located[0].corner};
    std::size_t pole_exit = 0;
    std::size_t pole_axis = 0;
    double pole_heading = 1;
    for (std::size_t i = 1; i <= located.size(); ++i) {
      const Located& next = located[i % located.size()];
      RimCorner corner = next.corner;
      const Vec2 reached = rim.back().uv;
      corner.uv = corner.uv + laps_towards(corner.uv, reached);
      if (next.pole_axis >= 0) {
        pole_axis = static_cast<std::size_t>(next.pole_axis);
        corner.uv[pole_axis] = reached[pole_axis];
        if (located[i - 1].pole_axis < 0) {
          pole_heading = face_side(pole_axis) * (corner.uv[1 - pole_axis] < reached[1 - pole_axis] ? 1 : -1);
        }
      } else if (located[i - 1].pole_axis >= 0) {
        if (const Range& range = ranges_[pole_axis]; range.periodic) {
          const double step = (corner.uv[pole_axis] - reached[pole_axis]) * pole_heading;
          if (step < 1e-6 * range.size()) corner.uv[pole_axis] += pole_heading * range.size();
        }
        pole_exit = rim.size();
        rim.push_back(rim.back());
        rim[pole_exit - 1].side = RimSide::pole;
        rim.back().uv[pole_axis] = corner.uv[pole_axis];
      }
      rim.push_back(corner);
    }
    Vec2 winding = laps_towards(rim.front().uv, rim.back().uv);
    rim.pop_back();
    if (pole_exit > 0) {
      // A loop through a pole can always close there, which holds even if the face's sense is given wrongly.
      for (std::size_t i = pole_exit; i < rim.size(); ++i) rim[i].uv[pole_axis] -= winding[pole_axis];
      winding[pole_axis] = 0;
    }
    return {std::move(rim), winding};
  }

  bool ends_in_pole(std::size_t around, double end) const {
    Vec2 uv{ranges_[0].first, ranges_[1].first};
    uv[1 - around] = end;
    return std::isfinite(uv.x + uv.y) && surface_.is_pole(uv, around);
  }

  /// Whether the face is all of a closed surface but for some holes.
  bool covers_the_rest() const {
    const auto is_ball = [&](std::size_t around) {
      const Range& along = ranges_[1 - around];
      return ranges_[around].periodic && ends_in_pole(around, along.first) && ends_in_pole(around, along.last);
    };
    if (islands_.empty()) return ranges_[0].is_bounded() && ranges_[1].is_bounded();
    const Rim& largest = islands_[0].corners;
    const bool at_pole =
        std::any_of(largest.begin(), largest.end(), [](const RimCorner& c) { return c.side == RimSide::pole; });
    if (at_pole || (area_of(islands_[0]) > 0) == sense_.same_sense) return false;
    return is_ball(0) || is_ball(1) || (ranges_[0].periodic && ranges_[1].periodic && !sense_.has_outer_bound);
  }

  /// Opens each closed direction along a line that misses the holes.
  Rim whole_surface() const {
    Patch patch{{ranges_[0].first, ranges_[1].first}, {ranges_[0].last, ranges_[1].last}};
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const auto is_hit = [&](const Track& hole) {
        const Patch box = bounds_of(hole.corners);
        const double reach = (box.high - box.low)[axis] / 2 + ranges_[axis].size() / 200;
        return std::abs(std::remainder(hole.centre()[axis] - patch.low[axis], ranges_[axis].size())) <= reach;
      };
      for (int tries = 0; ranges_[axis].periodic && std::any_of(islands_.begin(), islands_.end(), is_hit); ++tries) {
        if (tries == 96) refuse("a closed face has no clear line between its holes to open it along");
        patch.low[axis] += ranges_[axis].size() / 96;
        patch.high[axis] += ranges_[axis].size() / 96;
      }
    }
    Rim rim = rim_of(patch);
    if (!sense_.same_sense) std::reverse(rim.begin(), rim.end());
    return rim;
  }

  /// The pole that closes a face with just one loop round it.
  Track closing_pole(const Track& loop, std::size_t around) const {
    RimCorner corner{loop.corners[0].uv, RimCorner::no_vertex, RimSide::pole};
    const Range& along = ranges_[1 - around];
    const bool upward = face_side(around) * loop.winding[around] > 0;
    const double expected = upward ? along.last : along.first;
    const double other = upward ? along.first : along.last;
    const auto is_tip = [&](double end) { return tip_ && std::abs(tip_->uv[1 - around] - end) < 1e-3 * along.size(); };
    if (ends_in_pole(around, expected) || ends_in_pole(around, other)) {
      corner.uv[1 - around] = ends_in_pole(around, expected) ? expected : other;
      if (is_tip(corner.uv[1 - around])) corner.vertex = tip_->vertex;
    } else if (tip_) {
      corner.uv[1 - around] = tip_->uv[1 - around];
      corner.vertex = tip_->vertex;
    } else {
      fail("a face goes round its surface and has no second bound");
    }
    return {{corner}, loop.winding * -1};
  }

  /// The outline of a face that goes round its surface.
  Rim band() {
    const std::size_t around = winding_[0].winding.x != 0 ? 0 : 1;
    if (winding_.size() > 2) refuse("more than two bounds of a face go round its surface");
    if (winding_.size() == 1) winding_.push_back(closing_pole(winding_[0], around));
    const Track& first = winding_[0];
    Track& second = winding_[1];
    if (second.winding == first.winding) {
      std::reverse(second.corners.begin(), second.corners.end());
      second.winding = second.winding * -1;
    }
    if (second.winding + first.winding != Vec2{}) fail("a face's bounds go round its surface in different ways");
    if (ranges_[1 - around].periodic) {
      Vec2 target = first.centre();
      target[1 - around] += std::copysign(ranges_[1 - around].size() / 2, face_side(around) * first.winding[around]);
      second.shift(laps_towards(second.centre(), target));
    }
    const Vec2 middle = lerp(first.centre(), second.centre(), 0.5);
    for (Track& hole : islands_) hole.shift(laps_towards(hole.centre(), middle));
    return open_band(first, second, around, islands_);
  }

  Rim moved_inside(Track hole, const Rim& outline) const {
    const Patch box = bounds_of(outline);
    hole.shift(laps_towards(hole.centre(), lerp(box.low, box.high, 0.5)));
    const std::vector<Vec2> around = parameters_of(outline);
    for (std::size_t axis = 0; axis < 2 && !encloses(around, parameters_of(hole.corners)); ++axis) {
      if (!ranges_[axis].periodic) continue;
      Track moved = hole;
      Vec2 lap;
      lap[axis] = std::copysign(ranges_[axis].size(), lerp(box.low, box.high, 0.5)[axis] - hole.centre()[axis]);
      moved.shift(lap);
      if (encloses(around, parameters_of(moved.corners))) return moved.corners;
    }
    return hole.corners;
  }

  const Surface& surface_;
  SurfaceLocator locator_;
  FaceSense sense_;
  std::array<Range, 2> ranges_;
  std::vector<Track> winding_;
  std::vector<Track> islands_;
  std::optional<RimCorner> tip_;
};

}  // namespace

std::vector<Rim> lay_out_rims(const Surface& surface, const FaceLoops& loops, const std::vector<Vec3>& vertices,
                              const FaceSense& sense) {
  Aabb box;
  for (const std::uint32_t corner : loops.corners) box.add(vertices[corner]);
  RimLayout layout(surface, sense);
  for (std::size_t i = 0; i < loops.ends.size(); ++i)
    layout.add_loop(loops[i], vertices, stray_bound + stray_bound_of_size * length(box.size()));
  return layout.finish();
}

Rim rim_of(const Patch& patch) {
  Rim rim;
  for (const Vec2& uv : {patch.low, Vec2{patch.high.x, patch.low.y}, patch.high, Vec2{patch.low.x, patch.high.y}}) {
    rim.push_back({uv, RimCorner::no_vertex, RimSide::cut});
  }
  return rim;
}

Patch bounds_of(const Rim& rim) {
  Patch box{rim[0].uv, rim[0].uv};
  for (const RimCorner& corner : rim) {
    box.low = {std::min(box.low.x, corner.uv.x), std::min(box.low.y, corner.uv.y)};
    box.high = {std::max(box.high.x, corner.uv.x), std::max(box.high.y, corner.uv.y)};
  }
  return box;
}

std::vector<Vec2> parameters_of(const Rim& rim) {
  std::vector<Vec2> points(rim.size());
  std::transform(rim.begin(), rim.end(), points.begin(), [](const RimCorner& corner) { return corner.uv; });
  return points;
}

}  // namespace impinge::detail::meshing
