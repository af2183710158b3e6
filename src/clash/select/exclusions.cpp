#include "clash/select/exclusions.h"

#include <unordered_set>

#include "text/phrases.h"

namespace impinge::detail {
namespace {

std::string describe_excluded(const ExcludedPair& pair) {
  return pair.a + " and " + pair.b + (pair.reason.empty() ? "" : ": " + pair.reason);
}

}  // namespace

Result<Excluder> Excluder::create(const Model& model, const Exclusions& exclusions, ElementPicker& picker,
                                  std::vector<std::string>& warnings) {
  Excluder excluder(model);
  const auto add_link = [&](bool on, Link link, const char* kind, const char* description) {
    if (on) excluder.links_[link] = excluder.add_outcome(kind, description);
  };
  add_link(exclusions.hosts, Link::filling, "hosts", "a host and what fills its opening");
  add_link(exclusions.assemblies, Link::assembly, "assemblies", "parts of one assembly");
  add_link(exclusions.connections, Link::port, "connections", "elements connected by ports");
  add_link(exclusions.insulation, Link::covering, "insulation", "insulation and what it covers");
  if (exclusions.provisions)
    excluder.provisions_ = excluder.add_outcome("provisions", "a service in its provision for a void");

  for (const ExcludedPair& pair : exclusions.types) {
    const std::string name = "the exclusion of " + in_quotes(pair.a) + " and " + in_quotes(pair.b);
    if (trimmed(pair.a).empty() || trimmed(pair.b).empty()) return Error{name + " needs a selector on each side"};
    Result<MaskPair> picked = picker.pick({Subset{pair.a}}, {Subset{pair.b}}, true);
    if (!picked) return Error{name + ": " + picked.error().message};
    if (picked->is_empty()) warnings.push_back(name + " matches nothing");
    excluder.types_.push_back({*std::move(picked), excluder.add_outcome("types", describe_excluded(pair))});
  }
  excluder.add_element_pairs(exclusions.elements, warnings);
  return excluder;
}

std::size_t Excluder::add_outcome(std::string kind, std::string description) {
  outcomes_.push_back({std::move(kind), std::move(description)});
  return outcomes_.size() - 1;
}

void Excluder::add_element_pairs(const std::vector<ExcludedPair>& pairs, std::vector<std::string>& warnings) {
  if (pairs.empty()) return;
  std::unordered_set<std::string_view> known;
  for (const Element& element : model_->elements) known.insert({element.id, element.key});
  for (const Element& space : model_->spaces) known.insert({space.id, space.key});
  for (const UncheckedElement& element : model_->unchecked) known.insert({element.id, element.key});
  for (const ExcludedPair& pair : pairs) {
    const std::size_t outcome = add_outcome("elements", describe_excluded(pair));
    elements_.try_emplace({pair.a, pair.b}, outcome);
    elements_.try_emplace({pair.b, pair.a}, outcome);
    for (const std::string& id : {pair.a, pair.b}) {
      if (!known.contains(id)) warnings.push_back("the excluded element " + in_quotes(id) + " is in no model");
    }
  }
}

std::optional<std::size_t> Excluder::hides(std::size_t a, std::size_t b, std::optional<Link> link,
                                           bool is_in_provision) const {
  const Element& first = model_->element_or_space(a);
  const Element& second = model_->element_or_space(b);
  if (link && links_.contains(*link)) return links_.at(*link);
  if (is_in_provision && provisions_) return provisions_;
  for (const TypePair& pair : types_) {
    if (pair.elements.holds_either_way(a, b)) return pair.outcome;
  }
  for (const std::string* one : {&first.id, &first.key}) {
    for (const std::string* other : {&second.id, &second.key}) {
      if (const auto found = elements_.find({*one, *other}); found != elements_.end()) return found->second;
    }
  }
  return std::nullopt;
}

}  // namespace impinge::detail
