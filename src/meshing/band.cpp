#include "meshing/band.h"

#include <algorithm>

#include "base/planar/polygon.h"

namespace impinge::detail::meshing {
namespace {

bool segments_cross(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d) {
  const double whole = cross(b - a, d - c);
  if (whole == 0) return false;
  const double along_first = cross(c - a, d - c) / whole;
  const double along_second = cross(c - a, b - a) / whole;
  return along_first > 1e-6 && along_first < 1 - 1e-6 && along_second >= -1e-6 && along_second <= 1 + 1e-6;
}

/// Where a cut meets a track, and where it leaves it again.
struct Landing {
  const Track* track = nullptr;
  std::size_t entry = 0;
  std::size_t exit = 0;
  Vec2 shift;  ///< brings the track to the cut
};

/// Appends the corners from one to another, and ends them with a cut.
void append_stretch(const Track& track, std::size_t from, std::size_t to, const Vec2& shift, Rim& rim) {
  for (std::size_t i = from; i <= (to > from ? to : to + track.corners.size()); ++i) {
    rim.push_back(track.corners[i % track.corners.size()]);
    rim.back().uv = track.at(i) + shift;
  }
  rim.back().side = RimSide::cut;
}

/// Finds ways straight across a band.
class BandCrosser {
 public:
  BandCrosser(const Track& first, const Track& second, std::size_t around, const std::vector<Track>& holes)
      : tracks_{&first, &second},
        around_(around),
        period_(std::abs(first.winding[around])),
        way_(second.centre()[1 - around] > first.centre()[1 - around] ? 1 : -1) {
    for (const Track& hole : holes) tracks_.push_back(&hole);
  }

  /// +1 if the second track lies up the other axis from the first.
  double way() const { return way_; }

  /// The landings from a corner of the first track to the second, and how far they are from a straight cut. Empty if
  /// the way is blocked.
  std::pair<std::vector<Landing>, double> route(std::size_t start) const {
    std::vector<Landing> landings{{tracks_[0], start, start, {}}};
    double cost = 0;
    while (landings.back().track != tracks_[1]) {
      const Vec2 from = landings.back().track->at(landings.back().exit) + landings.back().shift;
      const std::optional<Landing> next = land_from(from);
      const auto is_next = [&](const Landing& earlier) { return earlier.track == next->track; };
      if (!next || std::any_of(landings.begin(), landings.end(), is_next)) return {};
      cost +=
          std::abs((next->track->at(next->entry) + next->shift - from)[around_]) + (next->track->winds() ? 0 : period_);
      landings.push_back(*next);
    }
    return {std::move(landings), cost};
  }

 private:
  /// The whole laps that bring a side of a track nearest to `target`.
  Vec2 laps_to(const Track& track, std::size_t side, const Vec2& target) const {
    Vec2 laps;
    laps[around_] = std::round((target - lerp(track.at(side), track.at(side + 1), 0.5))[around_] / period_) * period_;
    return laps;
  }

  bool is_clear(const Vec2& from, const Vec2& to) const {
    for (const Track* track : tracks_) {
      for (std::size_t i = 0; i < track->corners.size(); ++i) {
        const Vec2 laps = laps_to(*track, i, lerp(from, to, 0.5));
        if (segments_cross(from, to, track->at(i) + laps, track->at(i + 1) + laps)) return false;
      }
    }
    return true;
  }

  /// The first side that lies straight ahead, as a landing at its start.
  std::optional<Landing> side_ahead(const Vec2& from) const {
    std::optional<Landing> hit;
    double least = std::numeric_limits<double>::infinity();
    for (const Track* track : tracks_) {
      for (std::size_t i = 0; i < track->corners.size(); ++i) {
        const Vec2 laps = laps_to(*track, i, from);
        const Vec2 a = track->at(i) + laps - from;
        const Vec2 b = track->at(i + 1) + laps - from;
        const double share = a[around_] / (a[around_] - b[around_]);
        if (!(share >= -1e-9 && share <= 1 + 1e-9) || std::min(length(a), length(b)) < 1e-9 * period_) continue;
        if (const double ahead = lerp(a, b, share)[1 - around_] * way_; ahead > 0 && ahead < least) {
          least = ahead;
          hit = {track, i, i, laps};
        }
      }
    }
    return hit;
  }

  std::optional<Landing> land_from(const Vec2& from) const {
    std::optional<Landing> landing = side_ahead(from);
    if (!landing) return landing;
    const Track& track = *landing->track;
    if (track.corners.size() == 1) {
      // A pole is at every longitude.
      landing->shift[around_] = (from - track.at(0))[around_];
      return landing;
    }
    std::array ends{landing->entry, landing->entry + 1};
    const auto slant = [&](std::size_t i) { return std::abs((track.at(i) + landing->shift - from)[around_]); };
    if (slant(ends[1]) < slant(ends[0])) std::swap(ends[0], ends[1]);
    const auto end = std::find_if(ends.begin(), ends.end(),
                                  [&](std::size_t i) { return is_clear(from, track.at(i) + landing->shift); });
    if (end == ends.end()) return std::nullopt;
    if (*end == track.corners.size()) landing->shift = landing->shift + track.winding;
    landing->entry = landing->exit = *end % track.corners.size();
    if (track.winds()) return landing;
    for (std::size_t i = 0; i < track.corners.size(); ++i) {
      if ((track.at(i) - track.at(landing->exit))[1 - around_] * way_ > 0) landing->exit = i;
    }
    return landing->exit == landing->entry ? std::nullopt : landing;
  }

  std::vector<const Track*> tracks_;
  std::size_t around_;
  double period_;
  double way_;
};

}  // namespace

Rim open_band(const Track& first, const Track& second, std::size_t around, std::vector<Track>& holes) {
  const BandCrosser crosser(first, second, around, holes);
  const bool is_anticlockwise = (first.winding[around] * crosser.way() > 0) == (around == 0);
  for (Track& hole : holes) {
    if ((signed_area(parameters_of(hole.corners)) > 0) == is_anticlockwise)
      std::reverse(hole.corners.begin(), hole.corners.end());
  }
  std::vector<Landing> best;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < first.corners.size() && least > 1e-9; i += first.corners.size() / 64 + 1) {
    auto route = crosser.route(i);
    if (route.first.empty() || route.second >= least) continue;
    best = std::move(route.first);
    least = route.second;
  }
  if (best.empty()) refuse("a closed face has no clear line to open it along");

  Rim rim;
  append_stretch(first, best[0].exit, best[0].exit, {}, rim);
  for (std::size_t i = 1; i < best.size(); ++i)
    append_stretch(*best[i].track, best[i].entry, best[i].exit, best[i].shift + first.winding, rim);
  for (std::size_t i = best.size() - 1; i-- > 1;)
    append_stretch(*best[i].track, best[i].exit, best[i].entry, best[i].shift, rim);
  for (std::size_t i = 1; i + 1 < best.size(); ++i)
    holes[static_cast<std::size_t>(best[i].track - holes.data())].corners.clear();
  std::erase_if(holes, [](const Track& hole) { return hole.corners.empty(); });
  return rim;
}

}  // namespace impinge::detail::meshing
