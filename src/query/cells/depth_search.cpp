// Best-first branch and bound over the translations of A, for the penetration depth of two unions of convex cells.

#include "query/cells/depth_search.h"

#include <algorithm>

#include "base/assertion.h"
#include "base/passage.h"
#include "base/tolerances.h"
#include "query/cells/minkowski.h"

namespace impinge::detail {
namespace {

/// Sliding finds a free move, whose length rules out most nodes. Nearly every search ends before this many visits.
constexpr std::size_t first_slide = 16;

/// The plain search has this part of the budget, or of the default, before the octree gets its turn.
constexpr std::uint64_t plain_share_of_budget = 32;

/// A box is left to the plain search once its side is this part of its distance.
constexpr double smallest_box_share = 6;

/// A cube that holds the shortest move which parts the two solids' boxes.
Aabb moves_to_search(const SolidPair& pair) {
  const Aabb& a = pair.a().bounds();
  const Aabb b = transformed(pair.b().bounds(), pair.b_in_a());
  return inflated({{}, {}},
                  1.25 * min_coordinate(min(a.max - b.min, b.max - a.min)) + 4 * (pair.floor() + pair.slack()));
}

/// The search works on polytopes shrunk by the floor, so that an exact fit is free.
Plane shrunk_facet(const CellPair& blocker, std::uint32_t facet) {
  return {blocker.facets[facet].normal, blocker.facets[facet].offset - blocker.floor};
}

}  // namespace

DepthSearch::DepthSearch(SolidPair& pair, double goal, std::uint64_t budget)
    : pair_(pair), goal_(goal), budget_(budget), cutter_(pair.rounding(), 0), next_slide_(first_slide) {
  if (const CellPair* blocker = pair_.deepest({})) {
    nodes_.push_back({box_cell(moves_to_search(pair)), {}, true});
    block(0, *blocker);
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
    if (finished_ || lower() > enough || !has_budget()) return;
    // The queue may just have changed.
    if (queue_.empty()) continue;
    const auto [bound, index, is_box] = queue_.top();
    queue_.pop();
    if (is_box) {
      sift(Aabb(boxes_[index]));
    } else if (nodes_[index].blocker == nullptr) {
      visit(index);
    } else {
      split_off(index);
    }
  }
}

bool DepthSearch::has_budget() {
  const std::uint64_t plain_share = std::min(budget_, default_budget) / plain_share_of_budget;
  const std::uint64_t work = pair_.work();
  if (stage_ == Stage::plain && work > plain_share && work <= budget_ && visits_ > first_slide &&
      std::isfinite(upper_)) {
    // Its first slides have given it a bound to search within.
    stage_ = Stage::boxes;
    queue_.swap(waiting_);
    add_box(inflated({{}, {}}, upper_ * 1.01));
  } else if (stage_ == Stage::boxes && work - plain_share > budget_) {
    stage_ = Stage::plain_again;
    queue_.swap(waiting_);
  }
  return work / (stage_ == Stage::plain ? 1 : 2) <= budget_;
}

void DepthSearch::add_box(const Aabb& box) {
  const double nearest = length(max(box.min, min(box.max, Vec3{})));
  if (nearest >= upper_ || length(max(abs(box.min), abs(box.max))) < lower_) return;
  queue_.push({nearest - 3 * pair_.rounding(), static_cast<std::uint32_t>(boxes_.size()), true});
  boxes_.push_back(box);
}

void DepthSearch::sift(const Aabb& box) {
  if (pair_.blocking_all(box) != nullptr) return;
  const Vec3 centre = box.centre();
  if (box.size().x > std::max(length(centre) / smallest_box_share, goal_ + pair_.floor())) {
    for (const Vec3& corner : box_cell(box).vertices) add_box({min(corner, centre), max(corner, centre)});
    return;
  }
  Node leaf{.moves = box_cell(box), .is_root = true};
  planes_.clear();
  for (const Plane& face : leaf.moves.faces) planes_.push_back(face.flipped());
  leaf.nearest = nearest_in_front(planes_, pair_.rounding(), Aabb::unbounded).value_or(NearestPoint{});
  queue_.push({length(leaf.nearest.point) - 3 * pair_.rounding(), static_cast<std::uint32_t>(nodes_.size())});
  nodes_.push_back(std::move(leaf));
}

double DepthSearch::lower() const {
  // A cell that is larger than its solid blocks moves that are free.
  return pair_.is_approximate() || !std::isfinite(lower_) ? 0 : lower_;
}

void DepthSearch::visit(std::uint32_t index) {
  const Vec3 move = nodes_[index].nearest.point;
  const CellPair* blocker = pair_.deepest(move);
  if (blocker == nullptr) return accept(index);
  block(index, *blocker);
  if (++visits_ < next_slide_) return;
  if (visits_ == first_slide) slide_along_axes();
  next_slide_ += next_slide_ / 2;
  if (const double distance = length(move); distance > 0) slide(move / distance, distance);
}

void DepthSearch::block(std::uint32_t index, const CellPair& blocker) {
  Node& node = nodes_[index];
  IMPINGE_ASSERT(node.blocker == nullptr && !blocker.facets.empty());
  node.blocker = &blocker;
  node.next_exit = static_cast<std::uint32_t>(exits_.size());
  const Vec3& nearest = node.nearest.point;
  for (std::uint32_t f = 0; f < blocker.facets.size(); ++f) {
    // The node is convex and this is its nearest point, so any other is farther by at least Pythagoras.
    const Plane facet = shrunk_facet(blocker, f);
    const double step = std::max(0.0, -facet.height(nearest));
    const double bound = std::max(facet.offset, std::sqrt(length_squared(nearest) + step * step));
    if (bound < upper_ && !clears(node.moves.vertices, facet.flipped(), 0)) exits_.push_back({bound, f});
  }
  pair_.add_work(blocker.facets.size() * (8 + node.moves.vertices.size()));
  std::sort(exits_.begin() + node.next_exit, exits_.end(),
            [](const Exit& a, const Exit& b) { return std::tie(a.bound, a.facet) < std::tie(b.bound, b.facet); });
  node.end_of_exits = static_cast<std::uint32_t>(exits_.size());
  queue_next_exit(index);
}

void DepthSearch::queue_next_exit(std::uint32_t index) {
  Node& node = nodes_[index];
  const double sliver = std::max(pair_.rounding(), tolerance::sliver_of_floor * node.blocker->floor);
  for (; node.next_exit < node.end_of_exits && exits_[node.next_exit].bound < upper_; ++node.next_exit) {
    const Exit& exit = exits_[node.next_exit];
    pair_.add_work(node.moves.vertices.size());
    if (!clears(node.moves.vertices, shrunk_facet(*node.blocker, exit.facet).flipped(), sliver))
      return queue_.push({exit.bound, index});
  }
  node.moves = {};
}

void DepthSearch::split_off(std::uint32_t index) {
  Node& parent = nodes_[index];
  Node child{.parent = index, .facet = exits_[parent.next_exit++].facet};
  gather_exits(child);
  const Plane exit = planes_[0];
  for (const Plane& face : parent.moves.faces) planes_.push_back(face.flipped());
  pair_.add_work(500 + 40 * parent.moves.faces.size() + 8 * planes_.size());
  if (const auto nearest = nearest_in_front(planes_, pair_.rounding(), upper_, parent.nearest)) {
    child.nearest = *nearest;
    cutter_.clip(parent.moves, exit.flipped(), child.moves);
  }
  if (parent.next_exit < parent.end_of_exits) {
    cutter_.clip(parent.moves, shrunk_facet(*parent.blocker, child.facet), spare_);
    std::swap(parent.moves, spare_);
  }
  queue_next_exit(index);
  if (child.moves.empty()) return;
  // Less its margin, so that it comes before the exits that are as near.
  queue_.push({length(child.nearest.point) - 3 * pair_.rounding(), static_cast<std::uint32_t>(nodes_.size())});
  nodes_.push_back(std::move(child));
}

void DepthSearch::gather_exits(const Node& node) {
  planes_.clear();
  for (const Node* child = &node; !child->is_root; child = &nodes_[child->parent]) {
    const CellPair& blocker = *nodes_[child->parent].blocker;
    const Plane& exit = blocker.facets[child->facet];
    // Twice the rounding keeps the point clear of the blocker, and out of a sibling with the same facet.
    planes_.push_back({exit.normal, exit.offset - blocker.floor + 2 * pair_.rounding()});
  }
}

void DepthSearch::accept(std::uint32_t index) {
  const Node& node = nodes_[index];
  // No other move is nearer, or this node would not have had its turn.
  lower_ = std::max(lower_, length(node.nearest.point) - 3 * pair_.rounding());
  finished_ = true;
  if (!node.is_root) return offer(node.nearest.point, nodes_[node.parent].blocker, index);
  // A box's side is no blocker's facet, so what touches is found from just short of it.
  slide(normalized(node.nearest.point), std::max(0.0, lower_ - pair_.floor()));
}

void DepthSearch::slide(const Vec3& direction, double from) {
  const CellPair* touching = nullptr;
  for (double along = from; along < upper_;) {
    const CellPair* blocker = pair_.deepest(direction * along);
    if (blocker == nullptr) return touching != nullptr ? offer(direction * along, touching) : void();
    along = std::max(passage_behind(blocker->facets, {}, direction).exit, along + pair_.floor());
    touching = blocker;
  }
}

void DepthSearch::slide_along_axes() {
  for (const Mat3& axes : {Mat3{}, to_matrix(pair_.b_in_a().rotation)}) {
    for (std::size_t k = 0; k < 6; ++k) slide(axes[k / 2] * (k % 2 == 0 ? 1 : -1), 0);
  }
}

void DepthSearch::offer(const Vec3& move, const CellPair* touching, std::uint32_t node) {
  if (length(move) >= upper_) return;
  accepted_ = node;
  upper_ = length(move);
  separation_ = move;
  touching_ = touching;
}

ProvenDepth DepthSearch::result() {
  if (upper_ == Aabb::unbounded) slide_along_axes();
  if (touching_ == nullptr) return {};
  IMPINGE_ASSERT(depth_within(touching_->facets, separation_) <= touching_->floor + pair_.rounding());
  std::vector<MoveLimit> limits;
  for (std::uint32_t child = accepted_; !nodes_[child].is_root; child = nodes_[child].parent) {
    const CellPair* blocker = nodes_[nodes_[child].parent].blocker;
    limits.push_back({blocker->facets[nodes_[child].facet], blocker->floor - 2 * pair_.rounding(), blocker});
  }
  if (limits.empty()) limits.push_back({{separation_ / upper_, upper_}});
  const auto [move, last_touching, overlap] = clearing_move(pair_, separation_, std::move(limits));
  const double upper = length(move);
  const CellPair* touching = last_touching != nullptr && upper > upper_ + touching_->floor ? last_touching : touching_;
  return {std::min(lower(), upper), upper, move, touching_point(*touching->a, *touching->b, move, pair_.rounding())};
}

}  // namespace impinge::detail
