#include "clash/select/selector.h"

#include <algorithm>
#include <cmath>

#include "text/characters.h"

namespace impinge {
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

/// Tries facets on one element.
class FacetJudge {
 public:
  FacetJudge(const Model& model, const ElementLabel& element) : facts_(model.facts(element)), element_(element) {}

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
    if (facet.subject == Facet::Subject::global_id) return element_.id == facet.name.text;
    if (facet.subject == Facet::Subject::ifc_class) return is_of_class(facet.name.text);
    std::vector<PropertyValue> values = values_for(facet);
    if (values.empty()) values.emplace_back();
    return std::any_of(values.begin(), values.end(), [&](const PropertyValue& value) { return fits(value, facet); });
  }

  bool is_of_class(const std::string& name) {
    if (facts_.is_a(element_, name)) return true;
    if (!type_class_) type_class_ = facts_.type_class(element_);
    if (!type_class_->starts_with(name)) return false;
    // IFC2X3 has no IfcPipeSegment: there it is an IfcFlowSegment whose type is an IfcPipeSegmentType.
    const std::string_view rest = std::string_view(*type_class_).substr(name.size());
    return rest.empty() || (rest == "Type" && facts_.is_a(element_, "IfcDistributionElement"));
  }

  bool begins_with(const Pattern& pattern, const std::string& text) {
    const Result<bool> matched = pattern.matches_start(text);
    if (!matched) failure_ = matched.error();
    return matched && *matched;
  }

  bool is_named(const Term& term, const std::string& name) {
    return term.pattern ? begins_with(*term.pattern, name) : term.text == name;
  }

  std::vector<std::string> texts_for(const Facet& facet) const {
    switch (facet.subject) {
      case Facet::Subject::type:
        return {facts_.type_name(element_), facts_.type_id(element_)};
      case Facet::Subject::type_name:
        return {facts_.type_name(element_)};
      case Facet::Subject::type_class:
        return {facts_.type_class(element_)};
      case Facet::Subject::material:
        return facts_.materials(element_);
      case Facet::Subject::classification:
        return facts_.classifications(element_);
      case Facet::Subject::location:
        return facts_.locations(element_);
      case Facet::Subject::container:
        return {facts_.container(element_, facet.name.text)};
      case Facet::Subject::group:
        return facts_.groups(element_);
      case Facet::Subject::system:
        return facts_.systems(element_);
      case Facet::Subject::parent:
        return facts_.parents(element_);
      default:
        return {element_.type};
    }
  }

  std::vector<PropertyValue> values_for(const Facet& facet) {
    std::vector<PropertyValue> values;
    if (facet.subject == Facet::Subject::attribute || facet.subject == Facet::Subject::class_attribute) {
      const std::optional<std::string> text = facts_.attribute(element_, facet.name.text);
      if (text) values.emplace_back(*text);
      // All attributes come as text, but only those that every element has are sure to be text.
      if (!text || facet.subject == Facet::Subject::attribute) return values;
      if (const std::optional<double> number = parse_finite(*text)) values.emplace_back(*number);
      if (*text == "TRUE" || *text == "FALSE") values.emplace_back(*text == "TRUE");
    } else if (facet.subject == Facet::Subject::property) {
      if (!properties_) properties_ = facts_.properties(element_);
      for (const Property& property : *properties_) {
        if (is_named(facet.set, property.set) && is_named(facet.name, property.name)) values.push_back(property.value);
      }
    } else {
      for (std::string& text : texts_for(facet)) {
        if (!text.empty()) values.emplace_back(std::move(text));
      }
    }
    return values;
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
      if (wanted.pattern) return begins_with(*wanted.pattern, *text);
      return wanted.kind == Term::Kind::text && compare_texts(*text, facet.comparison, wanted.text);
    }
    return wanted.kind == Term::Kind::null;
  }

  const Facts& facts_;
  const ElementLabel& element_;
  std::optional<std::string> type_class_;
  std::optional<std::vector<Property>> properties_;
  std::optional<Error> failure_;
};

}  // namespace

Result<bool> Selector::matches(const Model& model, const ElementLabel& element) const {
  FacetJudge judge(model, element);
  const bool matched = chains.empty() || std::any_of(chains.begin(), chains.end(),
                                                     [&](const auto& chain) { return judge.passes(chain); });
  if (const std::optional<Error>& failure = judge.failure()) return *failure;
  return matched;
}

}  // namespace impinge
