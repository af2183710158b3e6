#include "solid/cells/carver.h"

#include <algorithm>
#include <iterator>
#include <optional>

namespace impinge::detail {
namespace {

/// No more than this are each tried against all that the earlier ones left.
constexpr std::size_t few_chisels = 8;

struct Workpiece {
  Cell cell;
  std::vector<Chisel> chisels;
};

/// A plane across an axis of `box` that leaves at most three quarters of the chisels on either side, and cuts the
/// fewest.
std::optional<Plane> halving_plane(std::span<const Chisel> chisels, const Aabb& box) {
  const std::size_t count = chisels.size();
  std::optional<Plane> best;
  double best_score = 0;
  std::vector<double> lows(count);
  std::vector<double> highs(count);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < count; ++i) {
      lows[i] = std::max(chisels[i].box->min[axis], box.min[axis]);
      highs[i] = std::min(chisels[i].box->max[axis], box.max[axis]);
    }
    std::sort(lows.begin(), lows.end());
    std::sort(highs.begin(), highs.end());
    // A plane between `highs[ended - 1]` and `lows[begun]` has `begun` chisels behind it and `count - ended` in front.
    for (std::size_t begun = 1, ended = 0; 4 * begun <= 3 * count; ++begun) {
      while (ended < count && highs[ended] < lows[begun]) ++ended;
      if (4 * ended < count) continue;
      const double from = std::max(highs[ended - 1], lows[begun - 1]);
      // Compact pieces have few neighbours, so a long axis counts too. A thin gap is more likely rounding than room.
      const double room = std::min(lows[begun] - from, 1e-3 * box.size()[axis]);
      const double score = room / static_cast<double>(2 * (begun - ended) + std::max(begun, count - ended));
      if (score <= best_score) continue;
      best_score = score;
      best = Plane{Mat3{}[axis], (from + lows[begun]) / 2};
    }
  }
  return best;
}

}  // namespace

bool carve(const Cell& cell, std::vector<Chisel> chisels, CellCutter& cutter, std::vector<Cell>& out,
           FunctionRef<bool(std::uint64_t, std::size_t)> go_on) {
  const std::size_t first = out.size();
  bool changed = false;
  std::uint64_t work = 0;
  const auto charge = [&](const Chisel& chisel, std::size_t tries) {
    *chisel.work += tries;
    work += tries;
  };
  std::vector<Workpiece> pending;
  pending.push_back({cell, std::move(chisels)});
  std::vector<Cell> pieces;
  while (!pending.empty()) {
    Workpiece whole = std::move(pending.back());
    pending.pop_back();
    pieces.clear();
    if (whole.chisels.size() <= few_chisels) {
      pieces.push_back(std::move(whole.cell));
      for (const Chisel& chisel : whole.chisels) {
        charge(chisel, pieces.size());
        changed |= cutter.subtract_from_all(pieces, *chisel.cell);
      }
      out.insert(out.end(), std::make_move_iterator(pieces.begin()), std::make_move_iterator(pieces.end()));
      if (!go_on(std::exchange(work, 0), pieces.size())) return true;
      continue;
    }
    if (const std::optional<Plane> plane = halving_plane(whole.chisels, bounds_of(whole.cell.vertices))) {
      for (const Plane& side : {*plane, plane->flipped()}) cutter.clip(whole.cell, side, pieces.emplace_back());
    } else {
      // The chisels are long and slanted, or heaped up, so the faces of the middle one divide the rest.
      const auto middle = whole.chisels.begin() + std::ssize(whole.chisels) / 2;
      const bool has_cut = cutter.subtract(whole.cell, *middle->cell, pieces);
      if (!has_cut) pieces.push_back(std::move(whole.cell));
      changed |= has_cut;
      whole.chisels.erase(middle);
    }
    for (Cell& piece : pieces) {
      if (piece.empty()) continue;
      const Aabb box = bounds_of(piece.vertices);
      Workpiece& part = pending.emplace_back(Workpiece{std::move(piece)});
      for (const Chisel& chisel : whole.chisels) {
        charge(chisel, 1);
        if (overlaps(box, *chisel.box) && !cutter.are_parted(part.cell, *chisel.cell)) part.chisels.push_back(chisel);
      }
    }
    if (!go_on(std::exchange(work, 0), 0)) return true;
  }
  if (!changed) out.resize(first);
  return changed;
}

}  // namespace impinge::detail
