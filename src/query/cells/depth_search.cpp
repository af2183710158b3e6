#include "query/cells/depth_search.h"

#include <algorithm>

#include "base/tolerances.h"
#include "query/cells/minkowski.h"

namespace impinge {
namespace {

/// Leaving out a wall only lets a child search some of a sibling's moves as well.
constexpr int wall_rounds = 16;

}  // namespace

DepthSearch::DepthSearch(SolidPair& pair, double goal, std::uint64_t budget)
    : pair_(pair), goal_(goal), budget_(budget) {
  if (const CellPair* blocker = pair_.deepest({})) {
    branch({}, {}, *blocker);
  } else {
    upper_ = 0;
    finished_ = true;
  }
}

void DepthSearch::run(double enough) {
  while (!finished_) {
    lower_ = std::max(lower_,
                      queue_.empty() ? upper_ - pair_.floor() - pair_.slack() : std::min(queue_.top().bound, upper_));
    finished_ = queue_.empty() || lower_ >= upper_ - goal_;
    if (finished_ || lower() > enough || pair_.work() > budget_) return;
    const Child child = queue_.top();
    queue_.pop();
    const Branch& parent = branches_[child.branch];
    if (!child.is_put_off && child.rank + 1 < parent.exits)
      queue_.push({exits_[parent.first_exit + child.rank + 1].bound, child.branch, child.rank + 1});
    visit(child);
  }
}

double DepthSearch::lower() const {
  // A cell that is larger than its solid blocks moves that are free.
  return pair_.is_approximate() || !std::isfinite(lower_) ? 0 : lower_;
}

void DepthSearch::visit(const Child& child) {
  // Most children are ruled out or put off by their exits alone, so the many walls are added only as they are crossed.
  gather_exits(child, false);
  std::optional nearest = branches_[child.branch].nearest;
  double distance = 0;
  for (int round = 0; round == 0 || (round < wall_rounds && gather_walls_crossed(child, nearest->point)); ++round) {
    pair_.add_work(200 + 4 * planes_.size());
    nearest = nearest_in_front(planes_, pair_.rounding(), upper_, *nearest);
    if (!nearest) return;
    distance = length(nearest->point);
    if (!queue_.empty() && distance > std::max(child.bound, queue_.top().bound) + pair_.rounding()) {
      return queue_.push({distance, child.branch, child.rank, true});
    }
  }
  const CellPair* blocker = pair_.deepest(nearest->point);
  if (blocker == nullptr) return accept(child, nearest->point);
  branch(child, *nearest, *blocker);
  if (branches_.size() < next_slide_) return;
  if (next_slide_ == 16) slide_along_axes();
  next_slide_ += next_slide_ / 2;
  if (distance > 0) slide(nearest->point / distance, distance);
}

void DepthSearch::branch(const Child& origin, const NearestPoint& nearest, const CellPair& blocker) {
  const auto first = static_cast<std::uint32_t>(exits_.size());
  for (std::uint32_t f = 0; f < blocker.facets.size(); ++f) {
    // The branch is convex and this is its nearest point, so any other is farther by at least Pythagoras.
    const double offset = blocker.facets[f].offset - blocker.floor;
    const double step = std::max(0.0, offset - dot(blocker.facets[f].normal, nearest.point));
    const double bound = std::max(offset, std::sqrt(length_squared(nearest.point) + step * step));
    if (bound < upper_) exits_.push_back({bound, f});
  }
  pair_.add_work(8 * blocker.facets.size());
  std::sort(exits_.begin() + first, exits_.end(),
            [](const Exit& a, const Exit& b) { return std::tie(a.bound, a.facet) < std::tie(b.bound, b.facet); });
  const auto count = static_cast<std::uint32_t>(exits_.size()) - first;
  if (count > 0) queue_.push({exits_[first].bound, static_cast<std::uint32_t>(branches_.size()), 0});
  branches_.push_back({origin, nearest, &blocker, first, count});
}

// The search works on polytopes shrunk by the floor, so that an exact fit is free. `exact` restores their size.
void DepthSearch::gather_exits(Child child, bool exact) {
  planes_.clear();
  for (; child.branch != no_branch; child = branches_[child.branch].origin) {
    const Branch& parent = branches_[child.branch];
    const Plane& exit = parent.blocker->facets[exits_[parent.first_exit + child.rank].facet];
    // Twice the rounding keeps the point clear of the blocker, and out of a sibling with the same facet.
    planes_.push_back({exit.normal, exact ? exit.offset : exit.offset - parent.blocker->floor + 2 * pair_.rounding()});
  }
}

bool DepthSearch::gather_walls_crossed(Child child, const Vec3& move) {
  const std::size_t before = planes_.size();
  for (; child.branch != no_branch; child = branches_[child.branch].origin) {
    const Branch& parent = branches_[child.branch];
    const double shrink = parent.blocker->floor;
    pair_.add_work(child.rank);
    for (const Exit& earlier : std::span(exits_).subspan(parent.first_exit, child.rank)) {
      const Plane& facet = parent.blocker->facets[earlier.facet];
      const Plane wall{-facet.normal, shrink - facet.offset};
      if (wall.height(move) < -pair_.rounding()) planes_.push_back(wall);
    }
  }
  return planes_.size() > before;
}

void DepthSearch::accept(const Child& child, const Vec3& move) {
  const CellPair* touching = branches_[child.branch].blocker;
  const double distance = length(move);
  // No other move is nearer, or this child would not have had its turn.
  lower_ = std::max(lower_, distance - 2 * pair_.rounding());
  finished_ = true;
  // The move that leaves no overlap at all is a rounder figure, where it is free and about as short.
  gather_exits(child, true);
  const double limit =
      distance + std::min(16 * touching->floor, std::max(tolerance::proven_depth / 4, 64 * pair_.rounding()));
  for (const double slack : {pair_.rounding(), touching->floor}) {
    const std::optional<NearestPoint> exact = nearest_in_front(planes_, slack, limit);
    if (exact && length(exact->point) >= distance && !pair_.overlaps(exact->point))
      return offer(exact->point, touching);
  }
  offer(move, touching);
}

void DepthSearch::slide(const Vec3& direction, double from) {
  const CellPair* touching = nullptr;
  for (double along = from; along < upper_;) {
    const CellPair* blocker = pair_.deepest(direction * along);
    if (blocker == nullptr) return touching != nullptr ? offer(direction * along, touching) : void();
    double exit = Aabb::unbounded;
    for (const Plane& facet : blocker->facets) {
      const double rate = dot(facet.normal, direction);
      if (rate > 0) exit = std::min(exit, facet.offset / rate);
    }
    along = std::max(exit, along + pair_.floor());
    touching = blocker;
  }
}

void DepthSearch::slide_along_axes() {
  for (const Mat3& axes : {Mat3{}, to_matrix(pair_.b_in_a().rotation)}) {
    for (std::size_t k = 0; k < 6; ++k) slide(axes[k / 2] * (k % 2 == 0 ? 1 : -1), 0);
  }
}

void DepthSearch::offer(const Vec3& move, const CellPair* touching) {
  if (length(move) >= upper_) return;
  upper_ = length(move);
  separation_ = move;
  touching_ = touching;
}

ProvenDepth DepthSearch::result() {
  if (upper_ == Aabb::unbounded) slide_along_axes();
  if (touching_ == nullptr) return {};
  const Vec3 point = touching_point(*touching_->a, *touching_->b, separation_, pair_.rounding());
  // The cells may fall short of their meshes by their slack.
  const double upper = upper_ + touching_->slack;
  return {std::min(lower(), upper), upper,          upper_ > 0 ? separation_ * (upper / upper_) : separation_, point,
          touching_->id_a,          touching_->id_b};
}

}  // namespace impinge
