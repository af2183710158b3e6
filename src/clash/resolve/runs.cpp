#include "clash/resolve/runs.h"

#include <algorithm>

#include "solid/cells/polygon.h"
#include "solid/mend/winding.h"

namespace impinge::detail {
namespace {

/// Two segments are in line if their axes differ by less than a degree, and their ends meet to within these metres.
constexpr double in_line_cosine = 0.99985;
constexpr double joint_gap = 0.03;

/// A fitting or a valve in a run is no longer than this many metres, plus twice the section.
constexpr double longest_insert = 0.5;

/// Whether nearly all of the surface is side or end, as on a prism along `axis`.
bool is_straight_along(const TriangleMesh& mesh, const Vec3& axis) {
  double area = 0;
  double slanted = 0;
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const Vec3 face = area_vector(corners_of(mesh, t));
    const double share = std::abs(dot(normalized(face, axis), axis));
    area += length(face);
    if (share > 0.02 && share < 0.98) slanted += length(face);
  }
  return slanted <= 0.1 * area;
}

}  // namespace

Runs::Runs(const PairJudge& judge, const std::vector<Clash>& clashes) : judge_(judge), files_(judge.model()) {
  std::vector<std::size_t> seeds;
  for (const Clash& clash : clashes) {
    for (const ReportedElement* side : {&clash.a, &clash.b}) {
      if (side->index && clash.harm.issue != IssueKind::usual &&
          is_service(side->discipline.value_or(Discipline::unknown))) {
        seeds.push_back(*side->index);
      }
    }
  }
  if (seeds.empty()) return;
  for (const Clash& clash : clashes) {
    if (clash.measurement.status != ClashStatus::hard || !clash.a.index || !clash.b.index) continue;
    hard_.emplace(std::minmax(*clash.a.index, *clash.b.index), &clash);
  }
  for (const Element& one : judge.model().elements) {
    const bool is_matter = !judge.party(boxes_.size()).role.is_provision;
    boxes_.push_back(is_matter ? inflated(transformed(one.mesh.bounds(), one.pose), one.precision_floor) : Aabb{});
  }
  tree_ = BoxTree(boxes_);
  boxes_.resize(judge.first_zone());
  for (std::size_t z = 0; z < judge.zones().all().size(); ++z) boxes_.push_back(judge.zones().box(z));
  for (std::size_t& seed : seeds) seed = covered_by(seed).value_or(seed);
  // Segments come first, so that a fitting between two of them joins their run.
  std::stable_partition(seeds.begin(), seeds.end(), [&](std::size_t seed) { return judge.party(seed).is_run(); });
  for (const std::size_t seed : seeds) {
    if (!run_of_.contains(seed)) add_run(seed);
  }
}

const Run* Runs::of(const ReportedElement& element) const {
  const auto found = element.index ? run_of_.find(*element.index) : run_of_.end();
  return found != run_of_.end() ? found->second : nullptr;
}

std::vector<std::size_t> Runs::near(const Aabb& region) const {
  std::vector<std::size_t> found;
  tree_.for_each_overlap(region, [&](std::uint32_t i) {
    if (overlaps(region, boxes_[i])) found.push_back(i);
    return true;
  });
  std::sort(found.begin(), found.end(), [&](std::size_t a, std::size_t b) { return element(a).key < element(b).key; });
  return found;
}

const Clash* Runs::hard_clash(std::size_t a, std::size_t b) const {
  const auto found = hard_.find(std::minmax(a, b));
  return found != hard_.end() ? found->second : nullptr;
}

bool Runs::are_connected(std::size_t a, std::size_t b) const {
  if (element(a).source != element(b).source) return false;
  const Facts& facts = judge_.model().facts(element(a));
  const auto with_covered = [&](std::size_t index) {
    std::vector<ElementLabel> labels = facts.covered(element(index));
    labels.push_back(element(index));
    return labels;
  };
  const auto has_port_to = [](const Element& one, const ElementLabel& other) {
    return std::any_of(one.seats.begin(), one.seats.end(),
                       [&](const Seat& seat) { return seat.box.is_empty() && seat.other == other.record; });
  };
  for (const ElementLabel& one : with_covered(a)) {
    for (const ElementLabel& other : with_covered(b)) {
      if (facts.link(one, other) == Link::port || has_port_to(element(a), other) || has_port_to(element(b), one))
        return true;
    }
  }
  return false;
}

std::optional<Runs::Segment> Runs::straight_segment(std::size_t index) const {
  const Party party = judge_.party(index);
  if (!party.is_run() && !(party.role.is_covering && is_service(party.role.discipline))) return std::nullopt;
  const TriangleMesh& mesh = party.element.mesh.triangles();
  const RunAxes& own = party.study.axes();
  Vec3 axis = own.axes.x;
  // A piece that is shorter than it is wide runs the way that its ports say.
  if (const std::vector<Seat>& ports = party.element.seats; ports.size() == 2) {
    const Vec3 between = normalized(ports[1].pose.position - ports[0].pose.position, axis);
    for (std::size_t k = 1; k < 3; ++k)
      axis = std::abs(dot(between, own.axes[k])) > in_line_cosine ? own.axes[k] : axis;
  }
  if (!is_straight_along(mesh, axis)) return std::nullopt;
  const Vec3 centre = own.axes * own.box.centre();
  const Vec3 half = axis * (dot(abs(own.in_axes(axis)), own.box.size()) / 2);
  const Pose& pose = party.element.pose;
  return Segment{to_world(pose, centre - half), to_world(pose, centre + half), rotate(pose.rotation, axis),
                 own.section()};
}

/// The service that it insulates: as the model says, or else the straight one that it lies around.
std::optional<std::size_t> Runs::covered_by(std::size_t covering) const {
  const Party party = judge_.party(covering);
  if (!party.role.is_covering || is_fabric(party.role.discipline)) return std::nullopt;
  const std::vector<ElementLabel> covered = judge_.model().facts(party.element).covered(party.element);
  const std::optional<Segment> sleeve = covered.empty() ? straight_segment(covering) : std::nullopt;
  for (const std::size_t other : near(boxes_[covering])) {
    if (!covered.empty() && element(other).source == party.element.source && element(other).record == covered[0].record)
      return other;
    const std::optional<Segment> line =
        sleeve && !judge_.party(other).role.is_covering ? straight_segment(other) : std::nullopt;
    if (!line || std::abs(dot(line->axis, sleeve->axis)) < in_line_cosine || line->section > sleeve->section) continue;
    const Vec3 middle = lerp(sleeve->from, sleeve->to, 0.5);
    const bool is_beside = dot(middle - line->from, middle - line->to) < 0;
    if (is_beside && length(cross(middle - line->from, line->axis)) < line->section / 4) return other;
  }
  return std::nullopt;
}

/// The segment that goes on from `end`, and its far end.
std::optional<std::pair<std::size_t, Vec3>> Runs::next_in_line(std::size_t last, const Segment& line, const Vec3& end,
                                                               const Vec3& way) const {
  for (const std::size_t other : near(inflated({end, end}, joint_gap))) {
    const ElementRole& role = judge_.party(other).role;
    if (run_of_.contains(other) || other == last || role.is_covering ||
        role.discipline != judge_.party(last).role.discipline)
      continue;
    const std::optional<Segment> next = straight_segment(other);
    if (!next || std::abs(dot(next->axis, way)) < in_line_cosine) continue;
    const auto [start, far] =
        dot(next->axis, way) > 0 ? std::pair(next->from, next->to) : std::pair(next->to, next->from);
    const double aside = length(cross(start - end, way));
    const bool meets = std::abs(dot(start - end, way)) <= joint_gap || are_connected(last, other);
    if (meets && dot(far - end, way) > 0 &&
        aside <= std::abs(next->section - line.section) / 2 + std::min(line.section / 4, joint_gap)) {
      return std::pair(other, far);
    }
  }
  return std::nullopt;
}

void Runs::extend(std::size_t seed, const Segment& line, double sign, Run& run) {
  const Vec3 way = line.axis * sign;
  Vec3 end = sign > 0 ? line.to : line.from;
  std::size_t last = seed;
  const auto take = [&](std::size_t member) {
    run.elements.push_back(member);
    run_of_[member] = &run;
  };
  const auto go_on_from = [&](const Vec3& start) {
    const auto next = next_in_line(last, line, start, way);
    if (!next) return false;
    last = next->first;
    end = next->second;
    take(last);
    if (element(last).key < element(run.lead).key) run.lead = last;
    return true;
  };
  const auto go_on_through = [&](std::size_t insert) {
    const Party party = judge_.party(insert);
    if (run_of_.contains(insert) || !party.role.is_own_service || party.role.is_segment || party.role.is_covering)
      return false;
    const Range stretch =
        extent_along(party.element.mesh.triangles().vertices, rotate(inverse(party.element.pose.rotation), way));
    const double ahead = stretch.high + dot(party.element.pose.position - end, way);
    if (ahead <= 0 || stretch.length() > longest_insert + 2 * line.section || !go_on_from(end + way * ahead))
      return false;
    take(insert);
    return true;
  };
  for (;;) {
    if (go_on_from(Vec3(end))) continue;
    const Vec3 beyond = end + way * 0.001;
    const std::vector<std::size_t> inserts = near({beyond, beyond});
    if (std::none_of(inserts.begin(), inserts.end(), go_on_through)) return;
  }
}

void Runs::add_run(std::size_t seed) {
  Run& run = runs_.emplace_back(Run{seed, {seed}, std::nullopt, judge_.party(seed).study.axes().section()});
  run_of_[seed] = &run;
  if (const std::optional<Segment> line = straight_segment(seed)) {
    run.axis = line->axis;
    for (const double sign : {1, -1}) extend(seed, *line, sign, run);
  }
  run.key = element(run.lead).key;
  for (std::size_t i = 0, bare = run.elements.size(); i < bare; ++i) {
    for (const std::size_t other : near(boxes_[run.elements[i]])) {
      if (run_of_.contains(other) || covered_by(other) != run.elements[i]) continue;
      run.elements.push_back(other);
      run_of_[other] = &run;
    }
  }
  std::sort(run.elements.begin(), run.elements.end(),
            [&](std::size_t a, std::size_t b) { return element(a).key < element(b).key; });
}

}  // namespace impinge::detail
