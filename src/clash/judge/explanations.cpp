#include "clash/judge/explanations.h"

#include <algorithm>

namespace impinge::detail {
namespace {

/// How far a frame, a sill or a flange may lap beyond its opening, in metres.
constexpr double most_lap = 0.1;

/// A joint reaches from its port by the smaller element's section, and this many metres more.
constexpr double joint_beyond_section = 0.1;

/// The same for a boiler or a fan, whose ports are often well inside its casing.
constexpr double port_in_equipment = 0.3;

/// A service may sink this many metres into a support of its own assembly.
constexpr double most_seating = 0.025;

bool has_record(const std::vector<ElementLabel>& labels, std::uint64_t record) {
  return std::any_of(labels.begin(), labels.end(), [&](const ElementLabel& label) { return label.record == record; });
}

Vec3 thinnest_way(const Party& party) {
  const Vec3 size = party.study.axes().box.size();
  return party.direction(size.x < std::min(size.y, size.z) ? 0 : size.y < size.z ? 1 : 2);
}

class Overlap {
 public:
  Overlap(const Model& model, const Party& a, const Party& b, const Measurement& measured, const SharedSpace& shared,
          double tolerance)
      : facts_(model.facts(a.element)), a_(a), b_(b), measured_(measured), shared_(shared), tolerance_(tolerance) {}

  bool is_of_a_covering() const {
    return has_record(facts_.covered(a_.element), b_.element.record) ||
           has_record(facts_.covered(b_.element), a_.element.record);
  }

  /// A straight covering that crosses a run is not on it.
  bool are_crosswise() const {
    return (a_.is_run() || b_.is_run()) && a_.study.axes().is_long() && b_.study.axes().is_long() &&
           std::abs(dot(a_.direction(0), b_.direction(0))) < 0.9;
  }

  /// One thing given twice, though perhaps a little shifted.
  bool is_most_of_both() const {
    return is_share_of(measured_.overlap.volume, 0.5, a_.element.mesh) &&
           is_share_of(measured_.overlap.volume, 0.5, b_.element.mesh);
  }

  bool is_at_the_opening() const {
    // A duct has no frame: whatever of it runs through the wall beside its opening needs a hole.
    for (const Party* party : {&a_, &b_}) {
      if (party->is_run() && stretch(*party).ends_reached == 0) return false;
    }
    const std::vector<Seat> openings = seats();
    // An opening with no shape was not cut and could be anywhere, but its filler still stands flat in the host.
    if (openings.empty()) return std::abs(dot(thinnest_way(a_), thinnest_way(b_))) > 0.9;
    return is_all_near(openings, [](const Seat& seat, const Vec3& point) {
      return !seat.box.is_empty() && inflated(seat.box, most_lap).contains(point);
    });
  }

  bool is_at_the_joint() const {
    if (passes_through(a_, b_) || passes_through(b_, a_)) return false;
    const double beyond = a_.role.is_conduit() && b_.role.is_conduit() ? joint_beyond_section : port_in_equipment;
    const double section = std::min(a_.study.axes().section(), b_.study.axes().section());
    const double reach = section + beyond;
    // A wide duct's joint is wide, but hardly longer than a thin pipe's.
    for (const Party* party : {&a_, &b_}) {
      const bool ends_there = party->is_run() && stretch(*party).ends_reached == 1;
      if (ends_there && stretch(*party).length() > section / 2 + beyond + tolerance_) return false;
    }
    std::vector<Seat> ports = seats();
    // Some exporters leave every port at the origin.
    std::erase_if(ports, [&](const Seat& port) { return !is_beside(a_, port, reach) || !is_beside(b_, port, reach); });
    if (ports.empty()) return measured_.overlap.extents[2] <= reach;
    return is_all_near(ports, [&](const Seat&, const Vec3& point) { return length(point) <= reach; });
  }

  bool is_fabrication() const {
    const bool has_service = a_.role.is_own_service || b_.role.is_own_service;
    const bool is_pierced = measured_.relation == Relation::through || measured_.relation == Relation::enclosed;
    return !(has_service && is_pierced) && !passes_through(a_, b_) && !passes_through(b_, a_);
  }

 private:
  Stretch stretch(const Party& party) const { return {party, shared_, tolerance_}; }

  bool passes_through(const Party& run, const Party& other) const {
    if (!run.is_run()) return false;
    const Stretch own = stretch(run);
    const bool notches =
        own.ends_reached == 0 && (other.role.is_member || other.role.is_host) && measured_.depth_upper > most_seating;
    if (!own.is_across()) return notches;
    if (own.ends_reached > 0)
      return own.length() > own.whole.size().x / 2 && own.length() > run.study.axes().section() + joint_beyond_section;
    // A branch ends in its main, which goes on at both sides.
    return !other.role.is_own_service || stretch(other).ends_reached != 1;
  }

  bool is_beside(const Party& party, const Seat& port, double reach) const {
    const Vec3 point = to_local(party.element.pose, to_world(shared_.frame, port.pose.position));
    return inflated(party.element.mesh.bounds(), reach).contains(point);
  }

  /// Where either is meant to meet the other, in the frame of the shared cells.
  std::vector<Seat> seats() const {
    std::vector<Seat> found;
    for (const auto& [one, other] : {std::pair(&a_.element, &b_.element), std::pair(&b_.element, &a_.element)}) {
      const std::vector<ElementLabel> wholes = one->seats.empty() ? std::vector<ElementLabel>() : facts_.wholes(*other);
      for (const Seat& seat : one->seats) {
        if (seat.other != other->record && !has_record(wholes, seat.other)) continue;
        found.push_back({seat.other, relative(shared_.frame, one->pose * seat.pose), seat.box});
      }
    }
    return found;
  }

  /// Whether each cell of the overlap lies at one of `seats`. `is_near` gets points in the seat's frame.
  template <typename IsNear>
  bool is_all_near(const std::vector<Seat>& seats, const IsNear& is_near) const {
    return std::all_of(shared_.cells.begin(), shared_.cells.end(), [&](const Cell& cell) {
      return std::any_of(seats.begin(), seats.end(), [&](const Seat& seat) {
        return std::all_of(cell.vertices.begin(), cell.vertices.end(),
                           [&](const Vec3& vertex) { return is_near(seat, to_local(seat.pose, vertex)); });
      });
    });
  }

  const Facts& facts_;
  const Party& a_;
  const Party& b_;
  const Measurement& measured_;
  const SharedSpace& shared_;
  double tolerance_;
};

}  // namespace

std::optional<Link> explaining_link(const Model& model, const Party& a, const Party& b, const Measurement& measured,
                                    const SharedSpace& shared, double tolerance) {
  const std::optional<Link> link = model.link(a.element, b.element);
  if (!link || measured.status != ClashStatus::hard) return link;
  if (measured.relation == Relation::duplicate) return std::nullopt;
  const Overlap overlap(model, a, b, measured, shared, tolerance);
  if (*link == Link::covering || overlap.is_of_a_covering()) return overlap.are_crosswise() ? std::nullopt : link;
  const bool is_explained = !overlap.is_most_of_both() && (*link == Link::filling ? overlap.is_at_the_opening()
                                                           : *link == Link::port  ? overlap.is_at_the_joint()
                                                                                  : overlap.is_fabrication());
  return is_explained ? link : std::nullopt;
}

}  // namespace impinge::detail
