#include "ifc/semantics/structure.h"

#include <algorithm>

namespace impinge::ifc {
namespace {

/// Real hierarchies are under ten deep. The limit ends a loop.
constexpr std::size_t max_ancestors = 64;

bool holds_entity(const std::vector<step::Entity>& entities, const step::Entity& entity) {
  return std::find(entities.begin(), entities.end(), entity) != entities.end();
}

bool share_entity(const std::vector<step::Entity>& a, const std::vector<step::Entity>& b) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
}

/// `start`, and what the relations lead to from it by way of `wanted` entities, nearest first.
std::vector<step::Entity> climb(const step::Entity& start, std::initializer_list<const RelationIndex*> relations,
                                FunctionRef<bool(const step::Entity&)> wanted) {
  std::vector<step::Entity> found = {start};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const RelationIndex* relation : relations) {
      for (const step::Entity& above : relation->of(found[next])) {
        if (found.size() < max_ancestors && !holds_entity(found, above) && wanted(above)) found.push_back(above);
      }
    }
  }
  return found;
}

}  // namespace

ProductStructure::ProductStructure(const step::File& file, Schema schema)
    : file_(file),
      schema_(schema),
      whole_(file, "IfcRelAggregates", 5, 4),
      nest_(file, "IfcRelNests", 5, 4),
      container_(file, "IfcRelContainedInSpatialStructure", 4, 5),
      filled_opening_(file, "IfcRelFillsElement", 5, 4),
      host_(file, "IfcRelVoidsElement", 5, 4),
      covered_(file, "IfcRelCoversBldgElements", 5, 4) {}

std::vector<step::Entity> ProductStructure::places(const step::Entity& element) const {
  Entities found;
  step::Entity at = element;
  for (std::size_t level = 0; at && level < max_ancestors; ++level) {
    step::Entity above;
    for (const RelationIndex* relation : {&container_, &whole_, &nest_, &filled_opening_, &host_, &covered_}) {
      if (!above) above = relation->first(at);
    }
    at = above;
    // The newest schema has all the places of the older ones under one class.
    if (is_a(Schema::ifc4x3, at.type(), step::type_id("IfcSpatialElement")) && !holds_entity(found, at))
      found.push_back(at);
  }
  return found;
}

std::vector<step::Entity> ProductStructure::parents(const step::Entity& element) const {
  Entities found = climb(element, {&whole_, &nest_, &filled_opening_, &host_, &container_},
                         [](const step::Entity&) { return true; });
  found.erase(found.begin());
  return found;
}

ProductStructure::Entities ProductStructure::with_wholes(const step::Entity& element) const {
  // A storey that aggregates its elements does not make them one assembly.
  return climb(element, {&whole_},
               [&](const step::Entity& whole) { return is_a(schema_, whole.type(), step::type_id("IfcElement")); });
}

std::vector<step::Entity> ProductStructure::wholes(const step::Entity& element) const {
  Entities found = with_wholes(element);
  found.erase(found.begin());
  return found;
}

bool ProductStructure::fills(const Entities& a, const Entities& b) const {
  for (const step::Entity& filler : a) {
    for (const step::Entity& opening : filled_opening_.of(filler)) {
      if (share_entity(host_.of(opening), b)) return true;
    }
  }
  return false;
}

bool ProductStructure::covers(const Entities& a, const Entities& b) const {
  return std::any_of(a.begin(), a.end(),
                     [&](const step::Entity& covering) { return share_entity(covered_.of(covering), b); });
}

void ProductStructure::find_connections() const {
  const RelationIndex attached_to(file_, "IfcRelConnectsPortToElement", 4, 5);
  const auto owner = [&](const step::Value& port) {
    const step::Entity attached = attached_to.first(port.entity());
    return attached ? attached : nest_.first(port.entity());
  };
  const auto connect = [&](const step::Entity& a, const step::Entity& b) {
    if (a && b) connections_.insert(connections_.end(), {{a.index(), b.index()}, {b.index(), a.index()}});
  };
  for (const step::Entity& connection : file_.all_of(step::type_id("IfcRelConnectsPorts"))) {
    const step::Entity a = owner(connection[4]);
    const step::Entity b = owner(connection[5]);
    const step::Entity coupling = connection[6].entity();
    connect(a, b);
    connect(a, coupling);
    connect(b, coupling);
  }
  std::sort(connections_.begin(), connections_.end());
}

bool ProductStructure::connects(const Entities& a, const Entities& b) const {
  std::call_once(connections_found_, [this] { find_connections(); });
  for (const step::Entity& x : a) {
    for (const step::Entity& y : b) {
      if (std::binary_search(connections_.begin(), connections_.end(), std::pair(x.index(), y.index()))) return true;
    }
  }
  return false;
}

std::optional<Link> ProductStructure::link(const step::Entity& a, const step::Entity& b) const {
  if (!a || !b) return std::nullopt;
  const Entities first = with_wholes(a);
  const Entities second = with_wholes(b);
  if (fills(first, second) || fills(second, first)) return Link::filling;
  if (share_entity(first, second)) return Link::assembly;
  if (connects(first, second)) return Link::port;
  if (covers(first, second) || covers(second, first)) return Link::covering;
  return std::nullopt;
}

}  // namespace impinge::ifc
