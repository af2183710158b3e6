#include "clash/resolve/details.h"

#include <algorithm>
#include <map>

#include "clash/resolve/causes.h"
#include "spatial/box_tree.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

/// Twice may be chance.
constexpr std::size_t fewest_repeats = 3;

/// Of "Family:Size:123456", as Revit writes names, only the family counts.
std::string family_of(const std::string& name) { return name.substr(0, name.find(':')); }

std::string kind_of(const ReportedElement& element) {
  return family_of(element.type_name.empty() ? element.name : element.type_name);
}

bool is_a_service(const ReportedElement& element) {
  return is_service(element.discipline.value_or(Discipline::unknown));
}

bool is_duplicate(const Clash& clash) { return clash.measurement.relation == Relation::duplicate; }

/// A product's type tells details apart, and so does a name within one file. Suppliers name each piece as they like.
std::string kinds_of(const Clash& clash, const FileNames& files) {
  const bool is_one_file = files.of(clash.a) == files.of(clash.b);
  const auto side = [&](const ReportedElement& element) {
    if (is_duplicate(clash) && !is_a_service(element)) return files.of(element);
    const bool by_name = is_one_file && !is_a_service(guest_of(clash)) && element.type != "IfcBuildingElementPart";
    const std::string kind = is_a_service(element) ? kind_of(element) : by_name ? family_of(element.name) : "";
    return joined({files.of(element), class_of(element), kind}, "\n");
  };
  const auto [first, second] = std::minmax({side(clash.a), side(clash.b)});
  return joined({clash.rule, first, second, is_duplicate(clash) ? "twice" : ""}, "\n");
}

/// What one element does to several others is that element's fault, and no detail's.
bool is_repeated(const std::vector<Clash>& clashes, const std::vector<std::size_t>& members) {
  std::map<std::string_view, std::size_t> clashes_of;
  for (const std::size_t i : members) ++clashes_of[clashes[i].a.key], ++clashes_of[clashes[i].b.key];
  return members.size() >= fewest_repeats &&
         std::ranges::none_of(clashes_of, [&](const auto& entry) { return entry.second == members.size(); });
}

class DetailFinder {
 public:
  DetailFinder(const Runs& runs, const std::vector<Clash>& clashes)
      : runs_(runs), clashes_(clashes), taken_(clashes.size()) {}

  std::vector<Detail> find() {
    std::map<std::string, std::vector<std::size_t>> by_kinds;
    std::vector<Aabb> boxes(clashes_.size());
    for (std::size_t i = 0; i < clashes_.size(); ++i) {
      if (!must_move(clashes_[i])) continue;
      boxes[i] = clashes_[i].measurement.box;
      // Each length of duct or pipe has a route of its own to find.
      if (!is_routed(clashes_[i].a) && !is_routed(clashes_[i].b))
        by_kinds[kinds_of(clashes_[i], runs_.files())].push_back(i);
    }
    std::vector<Detail> details;
    for (auto& [kinds, members] : by_kinds) part_by_overlap(kinds, members, details);
    std::ranges::sort(details, {}, [](const Detail& detail) { return detail.clashes.front(); });
    const BoxTree tree(boxes);
    for (Detail& detail : details) take(detail.clashes, tree);
    std::erase_if(details, [](const Detail& detail) { return detail.clashes.empty(); });
    return details;
  }

 private:
  static bool must_move(const Clash& clash) {
    return clash.harm.issue == IssueKind::move && clash.measurement.status == ClashStatus::hard && clash.a.index &&
           clash.b.index && clash.a.type != "Mesh" && clash.b.type != "Mesh";
  }

  bool is_routed(const ReportedElement& element) const {
    const Run* run = runs_.of(element);
    const ElementRole& role = runs_.role(*element.index);
    return run != nullptr && (run->axis || role.is_conduit() || role.is_covering);
  }

  /// Overlaps are alike if the thickest is within half again of the thinnest. All duplicates are, and so are two
  /// products that want one place.
  void part_by_overlap(const std::string& kinds, std::vector<std::size_t>& members,
                       std::vector<Detail>& details) const {
    const auto thickness = [&](std::size_t i) {
      const Clash& clash = clashes_[i];
      return is_duplicate(clash) || (is_a_service(clash.a) && is_a_service(clash.b))
                 ? 0
                 : clash.measurement.overlap.extents[0];
    };
    std::ranges::stable_sort(members, {}, thickness);
    for (auto first = members.begin(); first != members.end();) {
      const auto last = std::ranges::upper_bound(first, members.end(), 1.5 * thickness(*first) + 0.005, {}, thickness);
      details.push_back({kinds, {first, last}});
      std::ranges::sort(details.back().clashes);
      first = last;
    }
  }

  /// Whether mending `lead` mends `other`, which is in about the same place: a light on a grille also meets the
  /// grille's duct, a slab on a balustrade's pane also meets its post, and a wall on the engineer's beam also meets the
  /// fabricator's.
  bool goes_with(const Clash& lead, const Clash& other) const {
    for (const auto& [shared, rest] : {std::pair(&lead.a, &lead.b), std::pair(&lead.b, &lead.a)}) {
      if (other.a.index != shared->index && other.b.index != shared->index) continue;
      const ReportedElement& partner = other.a.index == shared->index ? other.b : other.a;
      if (is_a_service(*shared))
        return !is_routed(*shared) && is_routed(partner) && partner.discipline == rest->discipline;
      if (is_a_service(partner) || is_a_service(*rest) || is_duplicate(other)) return false;
      const FileNames& files = runs_.files();
      const bool is_of_one_file = files.of(partner) == files.of(*rest);
      if (is_duplicate(lead)) return is_of_one_file && files.of(partner) == files.of(*shared);
      return is_of_one_file || overlaps(lead.measurement.box, other.measurement.box);
    }
    return false;
  }

  /// Leaves `members` empty unless those that no graver detail has are still one.
  void take(std::vector<std::size_t>& members, const BoxTree& tree) {
    std::erase_if(members, [&](std::size_t i) { return taken_[i]; });
    if (!is_repeated(clashes_, members)) return members.clear();
    for (const std::size_t i : members) taken_[i] = true;
    // What is beside it joins, and then what is in the very place of that. So details never chain.
    std::size_t k = 0;
    for (const double reach : {place_size / 4, 0.0}) {
      for (const std::size_t end = members.size(); k < end; ++k) {
        const Clash& lead = clashes_[members[k]];
        const Aabb place = inflated(lead.measurement.box, reach);
        tree.for_each_overlap(place, [&](std::uint32_t i) {
          if (taken_[i] || !overlaps(place, clashes_[i].measurement.box) || !goes_with(lead, clashes_[i])) return true;
          taken_[i] = true;
          members.push_back(i);
          return true;
        });
      }
    }
    std::ranges::sort(members);
  }

  const Runs& runs_;
  const std::vector<Clash>& clashes_;
  std::vector<bool> taken_;
};

}  // namespace

std::vector<Detail> find_details(const Runs& runs, const std::vector<Clash>& clashes) {
  return DetailFinder(runs, clashes).find();
}

std::string describe_detail(const std::vector<Clash>& clashes, const std::vector<std::size_t>& members,
                            const FileNames& files) {
  std::map<std::string, std::vector<std::size_t>> by_kinds;
  for (const std::size_t i : members) by_kinds[kinds_of(clashes[i], files)].push_back(i);
  const auto merit = [](const auto& entry) { return std::pair(entry.second.size() < fewest_repeats, entry.second[0]); };
  const std::vector<std::size_t>& alike = std::ranges::min_element(by_kinds, {}, merit)->second;
  const Clash& worst = clashes[alike.front()];
  const std::string count = with_thousands(alike.size());
  const bool is_one_file = files.of(worst.a) == files.of(worst.b);
  if (is_duplicate(worst) && !is_a_service(worst.a)) {
    return count + (is_one_file ? " elements are twice in " : " elements are in both " + files.of(worst.b) + " and ") +
           files.of(worst.a);
  }
  const auto name = [&](const ReportedElement& element) {
    const bool is_common = std::ranges::all_of(alike, [&](std::size_t i) {
      return kind_of(clashes[i].a) == kind_of(element) || kind_of(clashes[i].b) == kind_of(element);
    });
    if (is_common && !trimmed(kind_of(element)).empty()) return kind_of(element) + " (" + class_of(element) + ')';
    const bool is_told_later = is_one_file && &element == &guest_of(worst);
    return class_of(element) + (is_told_later ? "" : " of " + files.of(element));
  };
  return count + " × " + name(guest_of(worst)) +
         (is_duplicate(worst) ? " given twice" : " and " + name(host_of(worst)));
}

std::string class_of(const ReportedElement& element) {
  return element.type.substr(0, element.type.find("StandardCase"));
}

}  // namespace impinge::detail
