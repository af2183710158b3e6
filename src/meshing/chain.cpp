#include "meshing/chain.h"

#include <algorithm>

#include "meshing/simple_curves.h"

namespace impinge::detail::meshing {
namespace {

class Chain final : public Curve {
 public:
  explicit Chain(std::vector<Piece> pieces) : pieces_(std::move(pieces)) {
    starts_.reserve(pieces_.size() + 1);
    starts_.push_back(0);
    for (const Piece& piece : pieces_) starts_.push_back(starts_.back() + piece.span);
    if (!std::isfinite(starts_.back())) fail("a curve has no end");
  }

  Range range() const override { return {0, starts_.back()}; }

  Vec3 at(double t) const override {
    const std::size_t i = piece_at(t, Side::leaving);
    return pieces_[i].at(share_of(i, t));
  }

  Vec3 velocity(double t, Side side) const override {
    const std::size_t i = piece_at(t, side);
    return pieces_[i].velocity(share_of(i, t), side) / pieces_[i].span;
  }

  double cant(double t) const override {
    const std::size_t i = piece_at(t, Side::leaving);
    const Piece& piece = pieces_[i];
    return piece.curve->cant(piece.parameter(share_of(i, t))) * (piece.to > piece.from ? 1 : -1);
  }

  void divide(double from, double to, const Fineness& fineness, std::vector<double>& out) const override {
    bool first = true;
    for_stretches(from, to, [&](std::size_t i, double low, double high) {
      if (!first) out.push_back(starts_[i]);
      first = false;
      const auto begin = static_cast<std::ptrdiff_t>(out.size());
      pieces_[i].curve->divide(low, high, fineness, out);
      limit_curve_points(static_cast<double>(out.size()));
      std::transform(out.begin() + begin, out.end(), out.begin() + begin, [&](double t) { return own(i, t); });
      if (pieces_[i].to < pieces_[i].from) std::reverse(out.begin() + begin, out.end());
    });
  }

  double nearest(const Vec3& point, double from, double to) const override {
    double best = from;
    double least = std::numeric_limits<double>::infinity();
    for_stretches(from, to, [&](std::size_t i, double low, double high) {
      const Piece& piece = pieces_[i];
      const Vec3 local = piece.frame ? seen_from(*piece.frame, point) : point;
      const double t = piece.curve->nearest(local, low, high);
      if (const double gap = length(piece.curve->at(t) - local); gap < least) {
        least = gap;
        best = own(i, t);
      }
    });
    return best;
  }

  double distance(double from, double to) const override {
    double sum = 0;
    for_stretches(from, to,
                  [&](std::size_t i, double low, double high) { sum += pieces_[i].curve->distance(low, high); });
    return sum;
  }

 private:
  std::size_t piece_at(double t, Side side) const {
    const auto after = std::upper_bound(starts_.begin() + 1, starts_.end() - 1, t);
    const auto i = static_cast<std::size_t>(after - starts_.begin()) - 1;
    const double share = share_of(i, t);
    if (side == Side::arriving && share == 0 && i > 0) return i - 1;
    return side == Side::leaving && share == 1 && i + 1 < pieces_.size() ? i + 1 : i;
  }

  double share_of(std::size_t i, double t) const {
    const double slack = parameter_slack * pieces_[i].span;
    if (std::abs(t - starts_[i]) <= slack) return 0;
    return std::abs(t - starts_[i + 1]) <= slack ? 1 : (t - starts_[i]) / pieces_[i].span;
  }

  /// The chain's parameter for that of a piece's curve.
  double own(std::size_t i, double t) const {
    return starts_[i] + (t - pieces_[i].from) / (pieces_[i].to - pieces_[i].from) * pieces_[i].span;
  }

  /// Visits each piece between two parameters, with the ascending ends of that stretch on its own curve.
  template <typename Visit>
  void for_stretches(double from, double to, const Visit& visit) const {
    const std::size_t first = piece_at(from, Side::leaving);
    const std::size_t last = std::max(first, piece_at(to, Side::arriving));
    for (std::size_t i = first; i <= last; ++i) {
      const double a = pieces_[i].parameter(i == first ? share_of(i, from) : 0);
      const double b = pieces_[i].parameter(i == last ? share_of(i, to) : 1);
      visit(i, std::min(a, b), std::max(a, b));
    }
  }

  std::vector<Piece> pieces_;
  std::vector<double> starts_;
};

bool ends_meet(const Vec3& a, const Vec3& b) { return length_squared(a - b) <= joint_gap * joint_gap; }

void turn_to_fit(std::vector<Piece>& pieces) {
  const auto touches_second = [&](const Vec3& p) {
    return ends_meet(p, pieces[1].at(0)) || ends_meet(p, pieces[1].at(1));
  };
  if (!touches_second(pieces[0].at(1)) && touches_second(pieces[0].at(0))) std::swap(pieces[0].from, pieces[0].to);
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const Vec3 reached = pieces[i - 1].at(1);
    if (!ends_meet(reached, pieces[i].at(0)) && ends_meet(reached, pieces[i].at(1))) {
      std::swap(pieces[i].from, pieces[i].to);
    }
  }
}

}  // namespace

Vec3 Piece::velocity(double share, Side side) const {
  const bool leaving = (side == Side::leaving) == (to > from);
  const Vec3 own = curve->velocity(parameter(share), leaving ? Side::leaving : Side::arriving) * (to - from);
  return frame ? frame->linear * own : own;
}

Piece whole_piece(CurvePtr curve, bool forward) {
  const Range all = curve->range();
  if (!all.is_bounded()) fail("a curve has no end");
  return {std::move(curve), forward ? all.first : all.last, forward ? all.last : all.first, all.size()};
}

CurvePtr make_chain(std::vector<Piece> pieces) {
  std::erase_if(pieces, [](const Piece& piece) { return piece.from == piece.to || !(piece.span > 0); });
  if (pieces.empty()) fail("a curve has no length");
  if (pieces.size() == 1) return std::make_shared<Chain>(std::move(pieces));
  turn_to_fit(pieces);
  std::vector<Piece> joined;
  joined.reserve(pieces.size());
  for (Piece& piece : pieces) {
    // A placed piece belongs to an alignment, where a bridge would shift every later station.
    if (!joined.empty() && !piece.frame && !ends_meet(joined.back().at(1), piece.at(0))) {
      joined.push_back({make_polyline({joined.back().at(1), piece.at(0)}), 0, 1, 1e-6 * piece.span});
    }
    joined.push_back(std::move(piece));
  }
  return std::make_shared<Chain>(std::move(joined));
}

CurvePtr make_trimmed(const CurvePtr& curve, double from, double to, bool forward, double scale) {
  const Range all = curve->range();
  const auto piece = [&](double a, double b) { return Piece{curve, a, b, std::abs(b - a) * scale}; };
  const double sign = forward ? 1 : -1;
  if (all.periodic) {
    const double stated = sign * (to - from);
    double sweep = Range{0, all.size(), true}.wrapped(stated);
    // A whole turn that was rounded up, such as 6.2832, is not the sliver that is left over.
    if (sweep <= (stated > all.size() ? 1e-3 : parameter_slack) * all.size()) sweep = all.size();
    from = all.wrapped(from);
    return make_chain({piece(from, from + sign * sweep)});
  }
  if (sign * (to - from) <= 0 && curve->is_closed()) {
    return make_chain({piece(from, forward ? all.last : all.first), piece(forward ? all.first : all.last, to)});
  }
  // A stretch of no length is kept as a point, since outlines often have one among their pieces.
  if (from == to) return make_polyline({curve->at(from), curve->at(from)});
  return make_chain({piece(from, to)});
}

}  // namespace impinge::detail::meshing
