#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "clash/cautions.h"
#include "clash/openings/passages.h"
#include "clash/reported.h"
#include "clash/resolve/places.h"
#include "clash/review/stable_id.h"
#include "impinge/clash/openings.h"
#include "solid/cells/cell_cutter.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

/// A hole that lacks no more than this many metres holds what is needed: the facets of a round one take some.
constexpr double hole_tolerance = 0.002;

/// A cubic millimetre.
constexpr double least_void = 1e-9;

/// A wall, slab, roof or beam, and the elements that give it its shape.
struct HostParts {
  ElementLabel label;
  std::vector<std::size_t> parts;
};

/// What one host has to say.
struct HostFindings {
  std::vector<Opening> openings;
  std::vector<ElementRemark> unsized;
  std::vector<std::size_t> used;                                ///< provisions
  std::vector<std::tuple<std::size_t, double, Opening>> voids;  ///< each provision in it, by how much, and as unused
};

Opening opening_of(const Hole& hole, const Pose& frame, OpeningStatus status) {
  const auto tidy = [](double metres) { return std::round(metres * 1e6) / 1e6; };
  return {.status = status,
          .centre = to_world(frame, hole.centre),
          .axis = rotate(frame.rotation, hole.axes.z),
          .across = rotate(frame.rotation, hole.axes.x),
          .depth = tidy(hole.size.z),
          .diameter = hole.is_round ? std::optional(tidy(hole.size.x)) : std::nullopt,
          .width = tidy(hole.size.x),
          .height = tidy(hole.size.y)};
}

class Scheduler {
 public:
  Scheduler(const Model& model, const OpeningOptions& options, const Executor& executor)
      : model_(model),
        options_(options),
        executor_(executor),
        roles_(roles_in(model, executor)),
        judge_(model, roles_, 0, executor) {}

  Result<OpeningSchedule> run() {
    const Selection all{Subset{}};
    const Scope scope = options_.scope.value_or(Scope{all, all});
    Result<MaskPair> picked = ElementPicker(model_, roles_, executor_).pick(scope.a, scope.b);
    if (!picked) return picked.error();
    sides_ = *std::move(picked);
    boxes_ = element_boxes(model_, ElementMask(roles_.size(), 1), executor_);
    tree_ = BoxTree(boxes_);

    const std::vector<HostParts> hosts = find_hosts();
    std::vector<HostFindings> findings(hosts.size());
    executor_.for_each(hosts.size(), [&](std::size_t i) {
      if (!executor_.stop_requested()) findings[i] = examine(hosts[i]);
    });
    if (executor_.stop_requested()) return Error{"the search for openings was stopped", ErrorCode::stopped};
    OpeningSchedule schedule = described(hosts);
    for (HostFindings& found : findings) {
      std::ranges::move(found.openings, std::back_inserter(schedule.openings));
      std::ranges::move(found.unsized, std::back_inserter(schedule.unchecked));
    }
    add_unused(findings, schedule.openings);
    finish(schedule.openings);
    return schedule;
  }

 private:
  /// A mesh has no class, so only the sides can say what it is.
  bool is_plain_mesh(std::size_t i) const { return options_.scope && model_.elements[i].type == "Mesh"; }

  bool needs_holes(std::size_t i) const {
    const ElementRole& role = roles_[i];
    if (role.is_provision || role.is_device || role.is_host) return false;
    return is_service(role.discipline) || (role.is_covering && !is_fabric(role.discipline)) ||
           (is_plain_mesh(i) && sides_.a[i] != 0);
  }

  bool is_a(const ElementLabel& label, std::string_view name) const { return model_.facts(label).is_a(label, name); }

  HostBody::Kind kind_of(const ElementLabel& host) const {
    using enum HostBody::Kind;
    return is_a(host, "IfcWall") ? wall : is_a(host, "IfcSlab") ? slab : is_a(host, "IfcBeam") ? beam : other;
  }

  std::vector<HostParts> find_hosts() const {
    std::map<std::pair<std::size_t, std::uint64_t>, std::size_t> places;
    std::vector<HostParts> hosts;
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      const Element& element = model_.elements[i];
      if (sides_.b[i] == 0 ||
          !(roles_[i].is_host || is_plain_mesh(i) || (roles_[i].is_member && is_a(element, "IfcBeam"))))
        continue;
      ElementLabel label = element;
      for (ElementLabel& whole :
           roles_[i].is_host ? model_.facts(element).wholes(element) : std::vector<ElementLabel>()) {
        if (is_a(whole, "IfcWall") || is_a(whole, "IfcSlab") || is_a(whole, "IfcRoof")) label = std::move(whole);
      }
      const std::size_t place = label.record == 0 || is_plain_mesh(i)
                                    ? hosts.size()
                                    : places.try_emplace({label.source, label.record}, hosts.size()).first->second;
      if (place == hosts.size()) hosts.push_back({std::move(label)});
      hosts[place].parts.push_back(i);
    }
    return hosts;
  }

  void sort_by_key(std::vector<std::size_t>& elements) const {
    std::ranges::sort(elements, {}, [&](std::size_t i) { return std::string_view(model_.elements[i].key); });
    elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
  }

  template <typename Wanted>
  std::vector<std::size_t> near(const std::vector<std::size_t>& parts, const Wanted& is_wanted) const {
    std::vector<std::size_t> found;
    for (const std::size_t part : parts) {
      const Element& own = model_.elements[part];
      const Aabb bounds = (own.gross ? *own.gross : own.mesh).bounds();
      tree_.for_each_overlap(transformed(bounds, own.pose), [&](std::uint32_t i) {
        const Element& other = model_.elements[i];
        if (i != part && is_wanted(i) &&
            overlaps(bounds, transformed(other.mesh.bounds(), relative(own.pose, other.pose))))
          found.push_back(i);
        return true;
      });
    }
    sort_by_key(found);
    return found;
  }

  std::vector<Cell> cells_of(std::size_t element, const Pose& frame, const Cell& window) const {
    return cells_within(model_.elements[element].mesh, relative(frame, model_.elements[element].pose), window);
  }

  Opening as_unused(std::size_t provision, const Pose& pose, const HoleFrame& frame) const {
    const Element& element = model_.elements[provision];
    std::vector<Vec3> points = element.mesh.triangles().vertices;
    for (Vec3& point : points) point = to_world(relative(pose, element.pose), point);
    Opening opening = opening_of(hole_around(points, frame), pose, OpeningStatus::unused);
    opening.provision = reported(model_, roles_, provision);
    return opening;
  }

  ReportedElement reported_host(const HostParts& host, const Opening& opening) const {
    const auto distance = [&](std::size_t i) {
      const Aabb& box = model_.elements[i].mesh.bounds();
      const Vec3 point = to_local(model_.elements[i].pose, opening.centre);
      return length(max(max(box.min - point, point - box.max), {}));
    };
    ReportedElement named = reported(model_, roles_, std::ranges::min(host.parts, {}, distance));
    std::tie(named.id, named.type, named.name) = std::tie(host.label.id, host.label.type, host.label.name);
    named.type_name = model_.facts(host.label).type_name(host.label);
    return named;
  }

  HostFindings examine(const HostParts& host) const {
    const auto services = near(host.parts, [&](std::size_t i) { return sides_.a[i] != 0 && needs_holes(i); });
    const auto provisions = near(host.parts, [&](std::size_t i) { return roles_[i].is_provision; });
    if (services.empty() && provisions.empty()) return {};
    HostBody body(model_, host.parts, kind_of(host.label));
    std::vector<Aabb> boxes;
    boxes.reserve(provisions.size());
    for (const std::size_t i : provisions)
      boxes.push_back(model_.elements[i].mesh.bounds(relative(body.pose(), model_.elements[i].pose)));
    const BoxTree provision_tree(boxes);
    HostFindings found;
    std::vector<ServicePassage> passages = passages_through(body, judge_, services, options_.margin);
    for (const std::size_t i : passing_elsewhere(body, judge_, services, passages)) {
      found.unsized.push_back(
          remark_on(model_.elements[i], "it goes through " + host.label.type + ' ' + host.label.id +
                                            ", but not across it from face to face, so no hole is sized"));
    }
    for (ServicePassage& passage : passages) {
      std::vector<std::size_t> at_it;
      provision_tree.for_each_overlap(bounds_of(passage.hole.cell().vertices),
                                      [&](std::uint32_t k) { return at_it.push_back(provisions[k]), true; });
      sort_by_key(at_it);
      Opening& opening = found.openings.emplace_back(judged(passage, body, at_it, found.used));
      opening.host = reported_host(host, opening);
      sort_by_key(passage.services);
      for (const std::size_t i : passage.services) opening.services.push_back(reported(model_, roles_, i));
    }
    for (const std::size_t i : provisions) {
      const std::vector<Cell> shared =
          cells_shared(cells_of(i, body.pose(), box_cell(body.gross().bounds())), body.gross());
      Aabb place;
      for (const Cell& cell : shared) place.add(bounds_of(cell.vertices));
      const double volume = volume_of_cells(shared);
      const std::optional<HoleFrame> frame =
          volume > least_void ? body.frame_at(body.gross(), place, {}) : std::nullopt;
      if (!frame) continue;
      Opening unused = as_unused(i, body.pose(), *frame);
      unused.host = reported_host(host, unused);
      found.voids.emplace_back(i, volume, std::move(unused));
    }
    return found;
  }

  /// A hole is provided if none of the host is left in it, once the provisions are taken away.
  Opening judged(const ServicePassage& passage, const HostBody& body, const std::vector<std::size_t>& provisions,
                 std::vector<std::size_t>& used) const {
    const auto inside = [](const Hole& hole) { return hole.grown(-hole_tolerance, -hole_tolerance).cell(); };
    std::vector<Cell> ways;
    bool is_there = passage.has_hole;
    for (const Hole& outline : passage.outlines) {
      const Cell& way = ways.emplace_back(inside(outline));
      is_there = is_there || volume_of_cells(cells_within(body.net(), {}, way)) + least_void <
                                 0.999 * volume_of_cells(cells_within(body.gross(), {}, way));
    }
    std::vector<Cell> rest = cells_within(body.net(), {}, inside(passage.hole));
    const Cell around = passage.hole.grown(0.01, 0.01).cell();
    const Resolution& resolution = body.net().data().resolution();
    CellCutter cutter(resolution.rounding, resolution.film);
    std::optional<std::pair<double, std::size_t>> best;
    for (const std::size_t i : provisions) {
      const std::vector<Cell> cells = cells_of(i, body.pose(), around);
      for (const Cell& cell : cells) {
        if (!cell.flat) cutter.subtract_from_all(rest, cell);
      }
      const auto meets = [&](const Cell& way) { return volume_of_cells(cells_of(i, body.pose(), way)) > least_void; };
      if (cells.empty() || std::ranges::none_of(ways, meets)) continue;
      used.push_back(i);
      const double volume = volume_of_cells(cells_of(i, body.pose(), inside(passage.hole)));
      if (!best || volume > best->first) best.emplace(volume, i);
    }
    using enum OpeningStatus;
    const bool is_free = volume_of_cells(rest) <= least_void;
    Opening opening = opening_of(passage.hole, body.pose(),
                                 is_free            ? provided
                                 : is_there || best ? too_small
                                                    : missing);
    if (best) opening.provision = reported(model_, roles_, best->second);
    return opening;
  }

  void add_unused(const std::vector<HostFindings>& findings, std::vector<Opening>& openings) const {
    std::set<std::size_t> used;
    std::map<std::size_t, std::pair<double, const Opening*>> hosted;
    for (const HostFindings& found : findings) {
      used.insert(found.used.begin(), found.used.end());
      for (const auto& [provision, volume, opening] : found.voids) {
        if (volume > hosted[provision].first) hosted[provision] = {volume, &opening};
      }
    }
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (!roles_[i].is_provision || used.contains(i)) continue;
      const Element& provision = model_.elements[i];
      // It may serve what has no row: a service of the other side, or one whose host is in none of the files.
      const auto others =
          near({i}, [&](std::size_t k) { return needs_holes(k) && (sides_.a[k] == 0 || !hosted.contains(i)); });
      const auto is_in_it = [&](std::size_t k) {
        return !cells_shared(cells_of(k, provision.pose, box_cell(inflated(provision.mesh.bounds(), -1e-4))),
                             provision.mesh)
                    .empty();
      };
      if (std::ranges::any_of(others, is_in_it)) continue;
      openings.push_back(hosted.contains(i) ? *hosted[i].second : as_unused(i, provision.pose, {}));
    }
  }

  OpeningSchedule described(const std::vector<HostParts>& hosts) const {
    Report report{.warnings = model_.warnings};
    warn_of_distant_files(model_, report);
    OpeningSchedule schedule{{}, options_.margin, std::move(report.warnings)};
    for (const Source& source : model_.sources) schedule.files.push_back(source.name);
    for (const UncheckedElement& element : model_.unchecked)
      schedule.unchecked.push_back(remark_on(element, element.reason));
    for (const HostParts& host : hosts) {
      const auto is_sheet = [&](std::size_t i) { return model_.elements[i].mesh.kind() == MeshKind::surface; };
      if (!near(host.parts, [&](std::size_t i) { return sides_.a[i] != 0 && needs_holes(i); }).empty() &&
          std::ranges::all_of(host.parts, is_sheet))
        schedule.unchecked.push_back(remark_on(host.label, "it is only a surface, so no hole in it can be sized"));
    }
    bool has_services = false;
    for (std::size_t i = 0; i < roles_.size(); ++i) has_services = has_services || (sides_.a[i] != 0 && needs_holes(i));
    if (!has_services) schedule.warnings.emplace_back("there is no duct, pipe or other service to find openings for");
    if (hosts.empty()) schedule.warnings.emplace_back("there is no wall, slab, roof or beam to find openings in");
    return schedule;
  }

  void finish(std::vector<Opening>& openings) const {
    const auto subject = [](const Opening& opening) {
      return (opening.host ? opening.host->id : "") + '\n' +
             (opening.services.empty() ? *opening.provision : opening.services[0]).key;
    };
    std::ranges::sort(openings, {}, [&](const Opening& one) {
      return std::tuple(subject(one), one.centre.x, one.centre.y, one.centre.z);
    });
    IdRegister ids;
    for (Opening& opening : openings) opening.id = ids.unused(stable_id({"opening", subject(opening)}));
    const Places places(model_);
    executor_.for_each(openings.size(),
                       [&](std::size_t i) { openings[i].location = places.locate(openings[i].centre); });
    std::ranges::stable_sort(openings, {}, [&](const Opening& one) {
      return std::pair(one.status,
                       std::ranges::find(model_.storeys, one.location.storey, &Storey::name) - model_.storeys.begin());
    });
  }

  const Model& model_;
  const OpeningOptions& options_;
  const Executor& executor_;
  std::vector<ElementRole> roles_;
  PairJudge judge_;
  MaskPair sides_;
  std::vector<Aabb> boxes_;
  BoxTree tree_;
};

}  // namespace

Result<OpeningSchedule> find_openings(const Model& model, const OpeningOptions& options, const Executor& executor) {
  if (!(options.margin >= 0 && options.margin <= 1)) return Error{"the margin must be from 0 to 1 m"};
  for (const Element& element : model.elements) {
    if (!is_finite(element.pose)) return Error{"the pose of " + in_quotes(element.id) + " is not finite"};
  }
  return Scheduler(model, options, executor).run();
}

std::string_view name_of(OpeningStatus status) {
  return status == OpeningStatus::too_small ? "too_small" : describe(status);
}

std::string_view describe(OpeningStatus status) {
  constexpr std::string_view words[] = {"missing", "too small", "unused", "provided"};
  return words[static_cast<std::size_t>(status)];
}

std::string describe_size(const Opening& opening) {
  // Rounded up, since a smaller hole would not do.
  const auto whole = [](double metres) { return rounded(std::ceil(metres * 1000 - 0.05)); };
  return (opening.diameter ? "Ø " : whole(opening.width) + " × ") + whole(opening.height) + " mm";
}

}  // namespace impinge
