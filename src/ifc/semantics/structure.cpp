#include "ifc/semantics/structure.h"

#include <algorithm>

namespace impinge::detail::ifc {
namespace {

/// Real hierarchies are under ten deep. The limit ends a loop.
constexpr std::size_t max_ancestors = 64;

bool holds_entity(const std::vector<spf::Entity>& entities, const spf::Entity& entity) {
  return std::find(entities.begin(), entities.end(), entity) != entities.end();
}

bool share_entity(const std::vector<spf::Entity>& a, const std::vector<spf::Entity>& b) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
}

/// `start`, and what the relations lead to from it by way of `wanted` entities, nearest first.
std::vector<spf::Entity> climb(const spf::Entity& start, std::initializer_list<const RelationIndex*> relations,
                               FunctionRef<bool(const spf::Entity&)> wanted) {
  std::vector<spf::Entity> found = {start};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const RelationIndex* relation : relations) {
      for (const spf::Entity& above : relation->of(found[next])) {
        if (found.size() < max_ancestors && !holds_entity(found, above) && wanted(above)) found.push_back(above);
      }
    }
  }
  return found;
}

}  // namespace

ProductStructure::ProductStructure(const spf::File& file, Schema schema)
    : file_(file),
      schema_(schema),
      whole_(file, "IfcRelAggregates", 5, 4),
      nest_(file, "IfcRelNests", 5, 4),
      container_(file, "IfcRelContainedInSpatialStructure", 4, 5),
      filled_opening_(file, "IfcRelFillsElement", 5, 4),
      host_(file, "IfcRelVoidsElement", 5, 4),
      covered_(file, "IfcRelCoversBldgElements", 5, 4),
      adhered_to_(file, "IfcRelAdheresToElement", 5, 4) {}

spf::Entity ProductStructure::parent(const spf::Entity& element) const {
  for (const RelationIndex* relation :
       {&container_, &whole_, &nest_, &filled_opening_, &host_, &covered_, &adhered_to_}) {
    if (const spf::Entity above = relation->first(element)) return above;
  }
  return {};
}

std::vector<spf::Entity> ProductStructure::places(const spf::Entity& element) const {
  Entities found;
  spf::Entity at = element;
  for (std::size_t level = 0; at && level < max_ancestors; ++level) {
    at = parent(at);
    // The newest schema has all the places of the older ones under one class.
    if (is_a(Schema::ifc4x3, at.type(), spf::type_id("IfcSpatialElement")) && !holds_entity(found, at))
      found.push_back(at);
  }
  return found;
}

std::vector<spf::Entity> ProductStructure::parents(const spf::Entity& element) const {
  Entities found = climb(element, {&whole_, &nest_, &filled_opening_, &host_, &adhered_to_, &container_},
                         [](const spf::Entity&) { return true; });
  found.erase(found.begin());
  return found;
}

ProductStructure::Entities ProductStructure::with_wholes(const spf::Entity& element) const {
  // A storey that aggregates its elements does not make them one assembly.
  return climb(element, {&whole_},
               [&](const spf::Entity& whole) { return is_a(schema_, whole.type(), spf::type_id("IfcElement")); });
}

std::vector<spf::Entity> ProductStructure::wholes(const spf::Entity& element) const {
  Entities found = with_wholes(element);
  found.erase(found.begin());
  return found;
}

std::vector<spf::Entity> ProductStructure::covered(const spf::Entity& covering) const {
  const Entities found = covered_.of(covering);
  return found.empty() ? adhered_to_.of(covering) : found;
}

std::vector<ProductStructure::Joint> ProductStructure::joints(const spf::Entity& element) const {
  std::vector<Joint> found;
  for (const spf::Entity& owner : with_wholes(element)) {
    for (const spf::Entity& opening : filled_opening_.of(owner)) {
      for (const spf::Entity& host : host_.of(opening)) found.push_back({opening, host});
    }
    const std::vector<Joint>& ports = connections(owner);
    found.insert(found.end(), ports.begin(), ports.end());
  }
  return found;
}

bool ProductStructure::fills(const Entities& a, const Entities& b) const {
  for (const spf::Entity& filler : a) {
    for (const spf::Entity& opening : filled_opening_.of(filler)) {
      if (share_entity(host_.of(opening), b)) return true;
    }
  }
  return false;
}

bool ProductStructure::covers(const Entities& a, const Entities& b) const {
  return std::any_of(a.begin(), a.end(),
                     [&](const spf::Entity& covering) { return share_entity(covered(covering), b); });
}

void ProductStructure::find_connections() const {
  const RelationIndex attached_to(file_, "IfcRelConnectsPortToElement", 4, 5);
  const auto owner = [&](const spf::Value& port) {
    const spf::Entity attached = attached_to.first(port.entity());
    return attached ? attached : nest_.first(port.entity());
  };
  const auto connect = [&](const spf::Entity& element, const spf::Value& port, const spf::Entity& other) {
    if (element && other) connections_[element.index()].push_back({port.entity(), other});
  };
  for (const spf::Entity& connection : file_.all_of(spf::type_id("IfcRelConnectsPorts"))) {
    const spf::Entity coupling = connection[6].entity();
    for (const std::size_t end : {4U, 5U}) {
      const spf::Value port = connection[end];
      connect(owner(port), port, owner(connection[9 - end]));
      connect(owner(port), port, coupling);
      connect(coupling, port, owner(port));
    }
  }
}

const std::vector<ProductStructure::Joint>& ProductStructure::connections(const spf::Entity& element) const {
  static const std::vector<Joint> none;
  std::call_once(connections_found_, [this] { find_connections(); });
  const auto found = connections_.find(element.index());
  return found != connections_.end() ? found->second : none;
}

bool ProductStructure::connects(const Entities& a, const Entities& b) const {
  for (const spf::Entity& element : a) {
    for (const Joint& joint : connections(element)) {
      if (holds_entity(b, joint.other)) return true;
    }
  }
  return false;
}

std::optional<Link> ProductStructure::link(const spf::Entity& a, const spf::Entity& b) const {
  if (!a || !b) return std::nullopt;
  const Entities first = with_wholes(a);
  const Entities second = with_wholes(b);
  if (fills(first, second) || fills(second, first)) return Link::filling;
  if (share_entity(first, second)) return Link::assembly;
  if (connects(first, second)) return Link::port;
  if (covers(first, second) || covers(second, first)) return Link::covering;
  return std::nullopt;
}

}  // namespace impinge::detail::ifc
