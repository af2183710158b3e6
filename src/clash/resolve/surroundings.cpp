#include "clash/resolve/surroundings.h"

#include <algorithm>
#include <map>

#include "base/sin_cos.h"
#include "clash/judge/enclosure.h"
#include "clash/measure/gap.h"
#include "clash/resolve/plane_search.h"
#include "query/cells/minkowski.h"

namespace impinge::detail {
namespace {

/// The budget of one search: some tens of milliseconds.
constexpr std::size_t most_regions = 400;
constexpr std::uint64_t most_work = 60'000'000;

/// The mesh's hull, grown by `margin` along its run and all round it. The rounded edges have 48 sides, all outside.
std::optional<Mesh> grown_by(const MeshStudy& study, double margin) {
  constexpr int sides = 48;
  const Mat3& axes = study.axes().axes;
  const std::optional<Mesh> hull = hull_mesh(study.mesh().triangles().vertices);
  const double radius = margin / sin_cos(std::numbers::pi / sides).cos;
  std::vector<Vec3> points;
  for (int k = 0; k < sides; ++k) {
    const auto [sine, cosine] = sin_cos((2 * k + 1) * std::numbers::pi / sides);
    for (const Vec3& vertex : (hull ? *hull : study.mesh()).triangles().vertices) {
      for (const double along : {-margin, margin})
        points.push_back(vertex + axes * Vec3{along, radius * cosine, radius * sine});
    }
  }
  return hull_mesh(std::move(points));
}

/// A pair that no rule selects must not clash either.
Rule strictest_rule(const std::vector<SelectedRule>& rules, std::size_t a, std::size_t b) {
  std::optional<double> own;
  double any = Aabb::unbounded;
  Rule strictest{.name = {}, .a = {}};
  for (const SelectedRule& selected : rules) {
    const Rule& rule = *selected.rule;
    any = std::min(any, rule.tolerance);
    if (!selected.covers(a, b)) continue;
    own = std::min(own.value_or(rule.tolerance), rule.tolerance);
    if (rule.mode == RuleMode::clearance) strictest.clearance = std::max(strictest.clearance, rule.clearance);
  }
  strictest.tolerance = own.value_or(any);
  if (strictest.clearance > 0) strictest.mode = RuleMode::clearance;
  return strictest;
}

void add_once(std::vector<std::size_t>& list, std::size_t item) {
  if (std::find(list.begin(), list.end(), item) == list.end()) list.push_back(item);
}

std::vector<Vec3> axes_of(const Run& run, const Party& lead) {
  if (run.axis) return {*run.axis};
  const Mat3 own = to_matrix(lead.element.pose.rotation) * lead.study.axes().axes;
  return {own.x, own.y, own.z};
}

/// Rules out the moves that take the cells, which `turn` brings into the world, deeper than `tolerated`.
void rule_out(const CellPair& cells, const Quat& turn, double tolerated, PlaneSearch& search) {
  std::vector<Plane> facets = cells.facets;
  for (Plane& facet : facets) facet = {rotate(turn, facet.normal), facet.offset - tolerated};
  search.block(facets, (cells.floor - tolerated) / 2);
}

}  // namespace

Surroundings::Surroundings(const PairJudge& judge, const Runs& runs, const Run& run,
                           const std::vector<SelectedRule>& rules)
    : judge_(judge), runs_(runs), axes_(axes_of(run, judge.party(run.lead))) {
  double reach = longest_move;
  for (const SelectedRule& rule : rules) reach = std::max(reach, longest_move + rule.reach());
  std::vector<std::size_t> exempt = run.elements;
  for (const std::size_t mover : run.elements) {
    for (const std::size_t other : runs.near(inflated(runs.box(mover), 0.1))) {
      const bool is_joined = is_service(judge.party(other).role.discipline) &&
                             std::count(exempt.begin(), exempt.end(), other) == 0 &&
                             (runs.are_connected(mover, other) || is_branch(mover, other) || is_branch(other, mover));
      if (is_joined) exempt.push_back(connected_.emplace_back(other));
    }
  }
  std::sort(exempt.begin(), exempt.end());
  for (const std::size_t mover : run.elements) {
    for (const std::size_t other : runs.near(inflated(runs.box(mover), reach))) {
      if (!std::binary_search(exempt.begin(), exempt.end(), other)) {
        encounters_.push_back({mover, other, strictest_rule(rules, mover, other)});
      }
    }
    add_zones(mover, exempt, rules);
  }
}

/// Whether `fitting` is a take-off on the side of `main` that no ports speak of: flush with it, or let in a little.
bool Surroundings::is_branch(std::size_t main, std::size_t fitting) const {
  constexpr double nudge = 0.005;
  const Party duct = judge_.party(main);
  const Party branch = judge_.party(fitting);
  if (!duct.role.is_segment || !branch.role.is_fitting || branch.element.seats.size() >= 2 ||
      duct.role.discipline != branch.role.discipline ||
      !overlaps(inflated(runs_.box(main), 0.001), runs_.box(fitting))) {
    return false;
  }
  if (const Clash* listed = runs_.hard_clash(main, fitting)) return listed->harm.issue == IssueKind::usual;
  const RunAxes& own = duct.study.axes();
  const Vec3 middle = to_local(duct.element.pose, to_world(branch.element.pose, branch.element.mesh.bounds().centre()));
  const Vec3 aside = own.in_axes(middle) - own.box.centre();
  if (std::abs(aside.x) > own.box.size().x / 2) return false;
  const std::size_t side = std::abs(aside.y) * own.box.size().z > std::abs(aside.z) * own.box.size().y ? 1 : 2;
  Element pressed = branch.element;
  pressed.pose.position -= duct.direction(side) * std::copysign(nudge, aside[side]);
  const PairVerdict verdict =
      judge_.judge({pressed, branch.role, branch.study}, duct, {.name = {}, .a = {}, .tolerance = nudge - 0.002});
  return verdict.measurement && verdict.harm.issue == IssueKind::usual;
}

/// The mover must keep out of others' zones, and others out of its own.
void Surroundings::add_zones(std::size_t mover, const std::vector<std::size_t>& exempt,
                             const std::vector<SelectedRule>& rules) {
  const Zones& zones = judge_.zones();
  const auto add = [&](std::size_t z, std::size_t intruder) {
    const Zone& zone = zones.all()[z];
    const std::size_t other = intruder == mover ? zone.owner : intruder;
    if (std::binary_search(exempt.begin(), exempt.end(), other) || !zones.bars(zone, intruder)) return;
    const std::size_t party = judge_.first_zone() + z;
    encounters_.push_back({intruder == mover ? mover : party,
                           intruder == mover ? party : intruder,
                           {.name = {}, .a = {}, .tolerance = strictest_rule(rules, mover, other).tolerance}});
  };
  for (const std::size_t z : zones.near(inflated(runs_.box(mover), longest_move))) add(z, mover);
  if (const std::optional<std::size_t> own = zones.of(mover)) {
    for (const std::size_t other : runs_.near(inflated(zones.box(*own), longest_move))) {
      if (other != mover) add(*own, other);
    }
  }
}

bool Surroundings::may_meet(const Encounter& encounter, const Vec3& move) const {
  const Aabb& box = runs_.box(encounter.mover);
  if (!overlaps(inflated({box.min + move, box.max + move}, encounter.rule.clearance), runs_.box(encounter.obstacle)))
    return false;
  // In a building that stands askew, the mover's own box is far tighter.
  const Element& mover = judge_.party(encounter.mover).element;
  const Element& obstacle = judge_.party(encounter.obstacle).element;
  const Pose apart = relative({mover.pose.position + move, mover.pose.rotation}, obstacle.pose);
  return overlaps(inflated(mover.mesh.bounds(), encounter.rule.clearance), transformed(obstacle.mesh.bounds(), apart));
}

const PairVerdict& Surroundings::present_verdict(Encounter& encounter) const {
  if (encounter.present) return *encounter.present;
  if (const Clash* listed = runs_.hard_clash(encounter.mover, encounter.obstacle)) {
    return encounter.present.emplace(PairVerdict{.measurement = listed->measurement, .harm = listed->harm});
  }
  if (!may_meet(encounter, {})) return encounter.present.emplace();
  return encounter.present.emplace(
      judge_.judge(judge_.party(encounter.mover), judge_.party(encounter.obstacle), encounter.rule));
}

void Surroundings::prepare(Encounter& encounter) const {
  const Party mover = judge_.party(encounter.mover);
  const Party obstacle = judge_.party(encounter.obstacle);
  const auto pair_up = [&](const Mesh& one, const Mesh& other, double floor) {
    encounter.cells = std::make_unique<SolidPair>(one.data().solid(), other.data().solid(),
                                                  relative(mover.element.pose, obstacle.element.pose), floor);
    return encounter.cells->deepest({});
  };
  const double floor = std::max(mover.element.precision_floor, obstacle.element.precision_floor);
  if (encounter.rule.clearance > 0) encounter.grown = grown_by(mover.study, encounter.rule.clearance + 4 * floor);
  if (pair_up(encounter.grown ? *encounter.grown : taken_as_full(mover), taken_as_full(obstacle), floor) == nullptr ||
      present_verdict(encounter).measurement) {
    return;
  }
  // The two are in order as they stand, in a sleeve or within the tolerance, and may stay so.
  const Mesh& moving = encounter.grown ? *encounter.grown : mover.element.mesh;
  if (const CellPair* overlap = pair_up(moving, obstacle.element.mesh, floor)) {
    encounter.tolerated = std::min(depth_within(overlap->facets, {}), encounter.rule.tolerance);
    pair_up(moving, obstacle.element.mesh, encounter.tolerated + floor);
  }
}

bool Surroundings::is_clear(const Encounter& encounter, const Vec3& move) const {
  const Party mover = judge_.party(encounter.mover);
  Element moved = mover.element;
  moved.pose.position += move;
  return !judge_.status_of({moved, mover.role, mover.study}, judge_.party(encounter.obstacle), encounter.rule);
}

Crossing Surroundings::crossing_after(const std::vector<Encounter*>& parts, const Vec3& move,
                                      std::uint64_t& work) const {
  Crossing crossing(axes_);
  for (Encounter* encounter : parts) {
    if (!may_meet(*encounter, move)) continue;
    const Party mover = judge_.party(encounter->mover);
    const Element& host = judge_.party(encounter->obstacle).element;
    if (!encounter->bare) {
      encounter->bare = std::make_unique<SolidPair>(taken_as_full(mover).data().solid(), host.mesh.data().solid(),
                                                    relative(mover.element.pose, host.pose),
                                                    std::max(mover.element.precision_floor, host.precision_floor));
    }
    const std::uint64_t before = encounter->bare->work();
    crossing.add(*encounter->bare, mover.element.pose, move, encounter->rule.tolerance);
    work += encounter->bare->work() - before;
  }
  return crossing;
}

Surroundings::Outcome Surroundings::shortest_move(const Vec3& axis, const std::vector<std::size_t>& hosts) {
  PlaneSearch search(axis, longest_move);
  Outcome outcome;
  std::uint64_t work = 0;
  // What was in the way before is asked first.
  std::vector<Encounter*> order;
  std::map<std::size_t, std::vector<Encounter*>> crossings;
  for (Encounter& encounter : encounters_) {
    // The next length of the run may come to cross a slanting wall, but a valve that is clear of it must stay so.
    const Party mover = judge_.party(encounter.mover);
    const bool may_cross = std::ranges::count(hosts, encounter.obstacle) > 0 &&
                           (mover.is_run() || mover.role.is_covering || present_verdict(encounter).measurement);
    (may_cross ? crossings[encounter.obstacle] : order).push_back(&encounter);
  }
  const auto strays_into = [&](const auto& entry) {
    const auto& [host, parts] = entry;
    const Crossing crossing = crossing_after(parts, outcome.move, work);
    const Crossing::Piece* excess = crossing.excess_over(crossing_after(parts, {}, work));
    if (excess == nullptr) return false;
    rule_out(*excess->cells, excess->turn, 0, search);
    add_once(outcome.blockers, host);
    return true;
  };
  const auto blocks = [&](Encounter* encounter) {
    if (!may_meet(*encounter, outcome.move)) return false;
    if (!encounter->cells) prepare(*encounter);
    const Quat& turn = judge_.party(encounter->mover).element.pose.rotation;
    const std::uint64_t before = encounter->cells->work();
    const CellPair* overlap = encounter->cells->deepest(rotate(inverse(turn), outcome.move));
    work += encounter->cells->work() - before;
    if (overlap == nullptr) return false;
    rule_out(*overlap, turn, encounter->tolerated, search);
    return true;
  };
  while (search.regions() < most_regions && work < most_work) {
    const std::optional<Vec3> move = search.next();
    if (!move) return {FixKind::none, {}, outcome.blockers};
    outcome.move = *move;
    const auto blocker = std::find_if(order.begin(), order.end(), blocks);
    if (blocker == order.end()) {
      if (*move != Vec3{} && std::ranges::any_of(crossings, strays_into)) continue;
      const auto fails = [&](const Encounter* encounter) {
        return may_meet(*encounter, *move) && !is_clear(*encounter, *move);
      };
      if (std::any_of(order.begin(), order.end(), fails)) break;
      return {FixKind::move, *move};
    }
    add_once(outcome.blockers, (*blocker)->obstacle);
    std::rotate(order.begin(), blocker, blocker + 1);
  }
  return {FixKind::unknown, {}, outcome.blockers};
}

std::vector<std::size_t> Surroundings::hosts() {
  std::vector<std::size_t> found;
  for (Encounter& encounter : encounters_) {
    const ElementRole& role = judge_.party(encounter.obstacle).role;
    if (!role.is_host && !role.is_covering) continue;
    const PairVerdict& verdict = present_verdict(encounter);
    if (verdict.measurement && verdict.harm.issue != IssueKind::move) add_once(found, encounter.obstacle);
  }
  return found;
}

std::vector<std::size_t> Surroundings::joined() const {
  std::vector<std::size_t> found = connected_;
  for (const Encounter& encounter : encounters_) {
    const Party mover = judge_.party(encounter.mover);
    const Party other = judge_.party(encounter.obstacle);
    // With no ports to go by, a fitting or a terminal that only touches the run is taken to be joined to it.
    const bool may_be_joined = encounter.mover < judge_.first_zone() && mover.element.seats.empty() &&
                               other.role.is_own_service && !other.role.is_covering &&
                               !(encounter.present && encounter.present->measurement) &&
                               overlaps(inflated(runs_.box(encounter.mover), 0.001), runs_.box(encounter.obstacle));
    if (may_be_joined && gap_between(mover.element.mesh.data(), other.element.mesh.data(),
                                     relative(mover.element.pose, other.element.pose), 0.001)) {
      add_once(found, encounter.obstacle);
    }
  }
  return found;
}

}  // namespace impinge::detail
