#include <algorithm>
#include <utility>

#include "clash/select/selector.h"
#include "model/ifc_classes.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

using Subject = Facet::Subject;

constexpr std::pair<std::string_view, Subject> filter_words[] = {
    {"type", Subject::type},         {"material", Subject::material}, {"classification", Subject::classification},
    {"location", Subject::location}, {"group", Subject::group},       {"parent", Subject::parent},
};

/// The words of the language that depend on IFC, and the keys of a query.
struct Vocabulary {
  std::vector<std::string> products = ifc::class_family("IfcProduct");
  std::vector<std::string> types = ifc::class_family("IfcTypeProduct");
  std::vector<std::string> product_attributes = ifc::attribute_names("IfcProduct");
  std::vector<std::string> attributes = ifc::attribute_names();
  std::vector<std::string> steps = {"type", "material", "materials",      "container", "space",  "storey", "building",
                                    "site", "parent",   "classification", "group",     "system", "zone"};
  std::vector<std::string> material_steps = {
      "material",         "materials",           "mat", "mats", "item", "i", "Material", "MaterialLayers",
      "MaterialProfiles", "MaterialConstituents"};
  /// IfcOpenShell has these, but a model keeps no styles, profiles or placements, nor the occurrences of a type.
  std::vector<std::string> unread = {"styles", "profiles", "types", "occurrences", "Profile"};
};

const Vocabulary& vocabulary() {
  static const Vocabulary words;
  return words;
}

bool is_among(const std::vector<std::string>& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

constexpr std::pair<std::string_view, Facet::Comparison> comparison_signs[] = {
    {">=", Facet::Comparison::greater_or_equal},
    {"<=", Facet::Comparison::less_or_equal},
    {"*=", Facet::Comparison::contains},
    {">", Facet::Comparison::greater},
    {"<", Facet::Comparison::less},
    {"=", Facet::Comparison::equal},
};

/// The class of products or of their types, as the schemas spell it.
std::optional<std::string> known_class(std::string_view word) {
  std::string name(ifc::class_name(spf::type_id(word)));
  const bool is_known = is_among(vocabulary().products, name) || is_among(vocabulary().types, name);
  return is_known && equal_ignoring_case(name, word) ? std::optional(std::move(name)) : std::nullopt;
}

/// Recursive descent through the grammar of `ifcopenshell.util.selector`. docs/rules.md lists where the two differ.
class SelectorParser {
 public:
  explicit SelectorParser(std::string_view text) : text_(text) {}

  Result<Selector> parse() {
    Selector selector;
    if (at_end()) return selector;
    do {
      selector.chains.emplace_back();
      do {
        Result<Facet> next = facet();
        if (!next) return next.error();
        selector.chains.back().push_back(*std::move(next));
      } while (take(","));
    } while (take("+") && !at_end());
    if (!at_end()) return fault(at_, "expected a comma or a plus; a value with spaces needs \"quotes\"");
    return selector;
  }

 private:
  /// Skips blanks and comments.
  bool at_end() {
    for (;;) {
      at_ = std::min(text_.find_first_not_of(" \t\r\n\f", at_), text_.size());
      const std::size_t close =
          text_.substr(at_).starts_with("/*") ? text_.find("*/", at_ + 2) : std::string_view::npos;
      if (close == std::string_view::npos) return at_ == text_.size();
      at_ = close + 2;
    }
  }

  bool sees(std::string_view signs) { return !at_end() && signs.find(text_[at_]) != std::string_view::npos; }

  bool take(std::string_view sign) {
    if (at_end() || !text_.substr(at_).starts_with(sign)) return false;
    at_ += sign.size();
    return true;
  }

  Error fault(std::size_t place, const std::string& cause) const {
    const std::size_t column = character_count(text_.substr(0, place)) + 1;
    return {"selector " + in_quotes(text_) + ", column " + std::to_string(column) + ": " +
            (text_.substr(place).starts_with("/*") ? "the comment is not closed" : cause)};
  }

  /// A quoted text, a regular expression, or a bare word up to one of `stops`.
  Result<Term> term(std::string_view stops) {
    if (take("\"")) return quoted_term();
    if (take("/")) return pattern_term();
    const std::size_t start = at_;
    at_ = std::min({text_.find_first_of(stops, at_), text_.find_first_of(",=<>*! \t\r\n\f", at_), text_.size()});
    if (at_ > start && text_.substr(at_ - 1).starts_with("/*")) --at_;
    for (const std::string_view special : {"NULL+", "TRUE+", "FALSE+"}) {
      if (text_.substr(start).starts_with(special)) at_ = start + special.size() - 1;
    }
    if (at_ == start) return fault(start, "expected a class, an id, a name or a value");
    Term word{Term::Kind::text, std::string(text_.substr(start, at_ - start))};
    if (word.text.starts_with("“") || word.text.starts_with("„") || word.text.starts_with('\'')) {
      return fault(start, "only straight double quotes (\") enclose a value");
    }
    if (word.text == "NULL") word.kind = Term::Kind::null;
    if (word.text == "TRUE") word.kind = Term::Kind::yes;
    if (word.text == "FALSE") word.kind = Term::Kind::no;
    return word;
  }

  Result<Term> quoted_term() {
    const std::size_t start = at_ - 1;
    Term content;
    for (; at_ < text_.size() && text_[at_] != '"'; ++at_) {
      if (text_.substr(at_).starts_with("\\\\")) {
        content.text += text_[at_++];
      } else if (text_.substr(at_).starts_with("\\\"")) {
        ++at_;
      }
      content.text += text_[at_];
    }
    if (at_ == text_.size()) return fault(start, "the quotes are not closed");
    ++at_;
    return content;
  }

  Result<Term> pattern_term() {
    const std::size_t start = at_;
    const std::size_t end = text_.find('/', start);
    if (end == std::string_view::npos) return fault(start - 1, "the regular expression has no closing slash");
    at_ = end + 1;
    const std::string_view expression = text_.substr(start, end - start);
    const Result<Pattern> pattern = Pattern::compile(expression);
    if (!pattern) return fault(start - 1, pattern.error().message);
    return Term{Term::Kind::pattern, std::string(expression), *pattern};
  }

  Result<Facet> facet() {
    const bool removes = take("!");
    const bool is_query = !removes && take("query:");
    const std::size_t start = at_end() ? text_.size() : at_;
    // A plus may be part of a property's name, but after a class or an id it unites two chains.
    const Result<Term> first = term(".+");
    if (!first) return first.error();
    if (!is_query && !sees(".=<>*!") && !begins_a_set(first->text)) return class_or_id(*first, removes, start);
    if (removes) return fault(start, "only a class or an id takes a leading \"!\"; write != or !*= instead");
    at_ = start;
    Result<Facet> narrowing = is_query ? query() : filter();
    if (!narrowing) return narrowing;
    return comparison(*std::move(narrowing));
  }

  /// Whether `word` and a plus begin the name of a property set, as in `B+B.Length`.
  bool begins_a_set(const std::string& word) const {
    const std::size_t end = text_.find_first_of(".,=<>*! \t\r\n", at_);
    return end != std::string_view::npos && text_[at_] == '+' && text_[end] == '.' && !known_class(word) &&
           !is_global_id(word);
  }

  Result<Facet> class_or_id(const Term& word, bool removes, std::size_t start) const {
    Facet facet{Subject::global_id, removes, {}, word};
    if (word.kind == Term::Kind::text && is_global_id(word.text) && word.text.front() <= '3') return facet;
    if (const std::optional<std::string> name = known_class(word.text)) {
      facet.subject = Subject::ifc_class;
      facet.name.text = *name;
      return facet;
    }
    const bool has_prefix = lower_ascii(word.text).starts_with("ifc");
    const std::vector<std::string>& classes = vocabulary().products;
    std::string hint = suggestion(word.text, classes);
    if (!has_prefix && known_class("Ifc" + word.text)) hint = suggestion("Ifc" + word.text, classes);
    if (!has_prefix && hint.empty()) hint = "; to select by name, write Name=" + in_quotes(word.text);
    return fault(start,
                 in_quotes(word.text) + " is not a class of elements" + (has_prefix ? "" : " or a GlobalId") + hint);
  }

  Result<Facet> filter() {
    const std::size_t start = at_;
    const Result<Term> first = term(".");
    if (!first) return first.error();
    if (take(".")) {
      const Result<Term> second = term("");
      if (!second) return second.error();
      return Facet{.subject = Subject::property, .set = *first, .name = *second, .part_overrides = true};
    }
    std::vector<std::string> known;
    for (const auto& [word, subject] : filter_words) {
      if (word == first->text) return Facet{.subject = subject, .part_overrides = subject == Subject::material};
      known.emplace_back(word);
    }
    if (is_among(vocabulary().product_attributes, first->text)) return Facet{Subject::attribute, false, {}, *first};
    std::string hint = suggestion(first->text, known);
    if (hint.empty()) hint = suggestion(first->text, vocabulary().product_attributes);
    return fault(start, "cannot select by " + in_quotes(first->text) +
                            (hint.empty() ? ": use Set.Property, an attribute such as Name, " + one_of(known) : hint));
  }

  /// The keys of a query, which dots part. Within quotes, a bare key may hold blanks and signs.
  Result<std::vector<Term>> query_keys(bool is_quoted) {
    std::vector<Term> keys;
    do {
      if (is_quoted && !at_end() && !sees("\"/.")) {
        const std::size_t start = std::exchange(at_, std::min(text_.find('.', at_), text_.size()));
        keys.push_back({Term::Kind::text, std::string(trimmed(text_.substr(start, at_ - start)))});
        continue;
      }
      Result<Term> key = term(".");
      if (!key) return key.error();
      keys.push_back(*std::move(key));
    } while (take("."));
    if (is_quoted && !at_end()) return fault(at_, "expected a dot");
    return keys;
  }

  Result<Facet> query() {
    const std::size_t start = at_;
    Result<std::vector<Term>> keys = query_keys(false);
    if (keys && keys->size() == 1 && text_[start] == '"') {
      const std::string quoted = keys->front().text;
      keys = SelectorParser(quoted).query_keys(true);
    }
    if (!keys) return keys.error();
    Result<Facet> made = query_facet(*std::move(keys));
    return made ? made : fault(start, "cannot follow the query: " + made.error().message);
  }

  /// First come the keys that lead to other objects, then what is asked of those, and last `count` or a place.
  static Result<Facet> query_facet(std::vector<Term> keys) {
    const Vocabulary& words = vocabulary();
    Facet facet{Subject::object};
    bool has_sets = true;
    for (; !keys.empty() && !keys.front().pattern; keys.erase(keys.begin())) {
      const std::string& key = keys.front().text;
      const bool is_material = is_among(words.material_steps, key) && (key.front() != 'M' || !has_sets);
      if (is_among(words.unread, key)) return Error{in_quotes(key) + " is not read"};
      if (!is_material && !is_among(words.steps, key) &&
          (facet.path.empty() || (!is_list_place(key) && key != "ReferencedSource"))) {
        break;
      }
      if (is_material) facet.part_overrides = true;
      if (is_material || key == "classification") has_sets = false;
      facet.path.push_back(key);
    }
    const auto is_ending = [](const Term& key) { return key.text == "count" || is_list_place(key.text); };
    const bool is_attribute = !keys.empty() && !keys.front().pattern && is_among(words.attributes, keys.front().text);
    if (!keys.empty() && is_ending(keys.back()) && (keys.size() != 2 || is_attribute)) {
      facet.ending = keys.back().text;
      facet.part_overrides = true;
      keys.pop_back();
    }
    if (keys.empty()) return facet;

    facet.name = keys.back();
    const std::string& first = keys.front().text;
    if (keys.size() == 1) {
      if (first == "predefined_type") facet.name.text = "PredefinedType";
      facet.subject = first == "class" ? Subject::class_name : first == "id" ? Subject::record : Subject::attribute;
      if (is_attribute || first == "class" || first == "id" || first == "predefined_type") return facet;
      const std::string hint = suggestion(first, words.attributes);
      return Error{in_quotes(first) + " is no key or attribute that is read" +
                   (hint.empty() ? suggestion(first, words.steps) : hint)};
    }
    if (!has_sets) return Error{"the property sets of materials and classifications are not read"};
    // Any name may be that of a set, but one in lower case that is nearly a key is more likely misspelt.
    const std::string hint = keys.front().pattern || lower_ascii(first) != first ? "" : suggestion(first, words.steps);
    if (!hint.empty()) return Error{in_quotes(first) + " is no key" + hint};
    facet.subject = Subject::property;
    facet.part_overrides = true;
    facet.set = keys.front();
    // The members of a complex property are named `Whole.Part`.
    for (std::size_t i = keys.size() - 2; i > 0; --i) {
      if (keys[i].pattern || facet.name.pattern) return Error{"a complex property takes no regular expression"};
      if (keys[i].text != "properties") facet.name.text.insert(0, keys[i].text + '.');
    }
    return facet;
  }

  Result<Facet> comparison(Facet facet) {
    facet.negated = take("!");
    const auto* sign = std::find_if(std::begin(comparison_signs), std::end(comparison_signs),
                                    [&](const auto& candidate) { return take(candidate.first); });
    if (sign == std::end(comparison_signs)) return fault(at_, "expected one of = != > >= < <= *= !*=");
    facet.comparison = sign->second;
    Result<Term> value = term("");
    if (!value) return value.error();
    facet.value = *std::move(value);
    return facet;
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

Result<Selector> Selector::parse(std::string_view text) { return SelectorParser(composed(repair_utf8(text))).parse(); }

}  // namespace impinge::detail
