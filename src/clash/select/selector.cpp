#include "clash/select/selector.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "text/characters.h"

namespace impinge::detail {
namespace {

bool compare_numbers(double held, Facet::Comparison comparison, double wanted) {
  // Exporters write 0.3 as 0.30000000000000004.
  const bool same = std::abs(held - wanted) <= 1e-12 * std::abs(wanted);
  switch (comparison) {
    case Facet::Comparison::less:
      return held < wanted && !same;
    case Facet::Comparison::less_or_equal:
      return held < wanted || same;
    case Facet::Comparison::greater:
      return held > wanted && !same;
    case Facet::Comparison::greater_or_equal:
      return held > wanted || same;
    default:
      return same;
  }
}

bool compare_texts(const std::string& held, Facet::Comparison comparison, const std::string& wanted) {
  if (comparison == Facet::Comparison::equal) return held == wanted;
  if (comparison == Facet::Comparison::contains) return held.find(wanted) != std::string::npos;
  const std::optional<double> left = parse_finite(held);
  const std::optional<double> right = parse_finite(wanted);
  if (left && right) return compare_numbers(*left, comparison, *right);
  return held == wanted && compare_numbers(0, comparison, 0);
}

/// Every attribute comes as text. One that may be a number or a flag is taken as that, unless `wanted` is a pattern.
PropertyValue attribute_value(std::string_view name, std::string text, const Term& wanted) {
  constexpr std::string_view always_text[] = {"GlobalId", "Name",           "Description",    "ObjectType",   "Tag",
                                              "LongName", "PredefinedType", "Identification", "ItemReference"};
  if (wanted.pattern || std::count(std::begin(always_text), std::end(always_text), name) != 0) return text;
  if (text == "TRUE" || text == "FALSE") return text == "TRUE";
  const std::optional<double> number = parse_finite(text);
  return number ? PropertyValue(*number) : std::move(text);
}

/// Keeps only the item at the place that `key` gives, if there is one.
template <typename Item>
void keep_list_place(std::vector<Item>& items, const std::string& key) {
  const std::size_t place = std::stoul(key);
  items = place < items.size() ? std::vector<Item>{items[place]} : std::vector<Item>();
}

/// The element, or a whole that it is a part of, with what has been read about it so far.
struct Respondent {
  ElementLabel label;
  std::optional<std::string> type_class;
  std::optional<std::vector<Property>> properties;
};

/// Tries facets on one element.
class FacetJudge {
 public:
  FacetJudge(const Model& model, const ElementLabel& element) : facts_(model.facts(element)), asked_{{element}} {
    for (ElementLabel& whole : facts_.wholes(element)) asked_.push_back({std::move(whole)});
  }

  bool passes(const std::vector<Facet>& chain) {
    // A chain that does not begin by adding starts from every element.
    bool selected = !chain.front().adds_or_removes() || chain.front().negated;
    for (const Facet& facet : chain) {
      const bool adds = facet.adds_or_removes() && !facet.negated;
      if (selected != adds) selected = holds(facet) != facet.negated;
    }
    return selected;
  }

  const std::optional<Error>& failure() const { return failure_; }

 private:
  bool holds(const Facet& facet) {
    std::vector<PropertyValue> values;
    for (Respondent& asked : asked_) {
      if (facet.subject == Facet::Subject::global_id) {
        if (asked.label.id == facet.name.text) return true;
      } else if (facet.subject == Facet::Subject::ifc_class) {
        if (is_of_class(asked, facet.name.text)) return true;
      } else if (values.empty() || !facet.part_overrides) {
        for (PropertyValue& value : answer(asked, facet)) values.push_back(std::move(value));
      }
    }
    if (facet.adds_or_removes()) return false;
    if (values.empty()) values.emplace_back();
    return std::any_of(values.begin(), values.end(), [&](const PropertyValue& value) { return fits(value, facet); });
  }

  bool is_of_class(Respondent& asked, const std::string& name) const {
    if (facts_.is_a(asked.label, name)) return true;
    if (!asked.type_class) asked.type_class = facts_.type_class(asked.label);
    if (!asked.type_class->starts_with(name)) return false;
    // IFC2X3 has no IfcPipeSegment: there it is an IfcFlowSegment whose type is an IfcPipeSegmentType.
    const std::string_view rest = std::string_view(*asked.type_class).substr(name.size());
    return rest.empty() || (rest == "Type" && facts_.is_a(asked.label, "IfcDistributionElement"));
  }

  bool begins_with(const Pattern& pattern, const std::string& text) {
    const Result<bool> matched = pattern.matches_start(text);
    if (!matched) failure_ = matched.error();
    return matched && *matched;
  }

  bool is_named(const Term& term, const std::string& name) {
    return term.pattern ? begins_with(*term.pattern, composed(name)) : term.text == composed(name);
  }

  std::vector<PropertyValue> answer(Respondent& asked, const Facet& facet) {
    std::vector<PropertyValue> values;
    if (facet.path.empty()) {
      add_values(values, asked, facet);
    } else {
      for (ElementLabel& label : follow(asked.label, facet.path)) {
        Respondent reached{std::move(label)};
        add_values(values, reached, facet);
      }
    }
    if (facet.ending == "count") return {static_cast<double>(values.size())};
    if (!facet.ending.empty()) keep_list_place(values, facet.ending);
    return values;
  }

  std::vector<ElementLabel> follow(const ElementLabel& start, const std::vector<std::string>& path) const {
    std::vector<ElementLabel> reached = {start};
    for (const std::string& key : path) {
      if (is_list_place(key)) {
        keep_list_place(reached, key);
        continue;
      }
      for (const ElementLabel& from : std::exchange(reached, {})) {
        for (ElementLabel& to : facts_.related(from, key)) reached.push_back(std::move(to));
      }
    }
    return reached;
  }

  void add_values(std::vector<PropertyValue>& values, Respondent& asked, const Facet& facet) {
    if (facet.subject == Facet::Subject::property) {
      if (!asked.properties) asked.properties = facts_.properties(asked.label);
      for (const Property& property : *asked.properties) {
        if (is_named(facet.set, property.set) && is_named(facet.name, property.name)) values.push_back(property.value);
      }
    } else if (facet.subject == Facet::Subject::attribute) {
      if (std::optional<std::string> text = facts_.attribute(asked.label, facet.name.text))
        values.push_back(attribute_value(facet.name.text, *std::move(text), facet.value));
    } else if (facet.subject == Facet::Subject::record) {
      values.emplace_back(static_cast<double>(asked.label.record));
    } else {
      for (std::string& text : texts_for(asked.label, facet.subject)) {
        if (!text.empty()) values.emplace_back(std::move(text));
      }
    }
  }

  std::vector<std::string> texts_for(const ElementLabel& label, Facet::Subject subject) const {
    switch (subject) {
      case Facet::Subject::type:
        return {facts_.type_name(label), facts_.type_id(label)};
      case Facet::Subject::material:
        return facts_.materials(label);
      case Facet::Subject::classification:
        return facts_.classifications(label);
      case Facet::Subject::location:
        return facts_.locations(label);
      case Facet::Subject::group:
        return facts_.groups(label);
      case Facet::Subject::parent:
        return facts_.parents(label);
      case Facet::Subject::object: {
        const std::string name = facts_.attribute(label, "Name").value_or("");
        return {name.empty() ? label.type : name};
      }
      default:
        return {label.type};
    }
  }

  bool fits(const PropertyValue& value, const Facet& facet) {
    const Term& wanted = facet.value;
    if (const bool* flag = std::get_if<bool>(&value)) {
      return equal_ignoring_case(wanted.text, *flag ? "true" : "false") || wanted.text == (*flag ? "1" : "0");
    }
    if (const double* number = std::get_if<double>(&value)) {
      const std::optional<double> limit = wanted.kind == Term::Kind::text ? parse_finite(wanted.text) : std::nullopt;
      return limit && compare_numbers(*number, facet.comparison, *limit);
    }
    if (const std::string* text = std::get_if<std::string>(&value)) {
      if (wanted.pattern) return begins_with(*wanted.pattern, composed(*text));
      return wanted.kind == Term::Kind::text && compare_texts(composed(*text), facet.comparison, wanted.text);
    }
    return wanted.kind == Term::Kind::null;
  }

  const Facts& facts_;
  std::vector<Respondent> asked_;  ///< the element, then its wholes from the inside out
  std::optional<Error> failure_;
};

}  // namespace

Result<bool> Selector::matches(const Model& model, const ElementLabel& element) const {
  if (chains.empty()) return true;
  FacetJudge judge(model, element);
  const bool matched =
      std::any_of(chains.begin(), chains.end(), [&](const auto& chain) { return judge.passes(chain); });
  if (const std::optional<Error>& failure = judge.failure()) return *failure;
  return matched;
}

}  // namespace impinge::detail
