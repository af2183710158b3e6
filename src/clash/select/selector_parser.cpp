#include <algorithm>
#include <span>
#include <utility>

#include "clash/select/selector.h"
#include "clash/select/selector_words.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge {
namespace {

using Subject = Facet::Subject;

/// A word before a comparison, and what it asks for.
struct SelectorKey {
  std::string_view word;
  Subject subject;
  std::string_view name = {};
};

constexpr SelectorKey plain_keys[] = {
    {"type", Subject::type},
    {"material", Subject::material},
    {"classification", Subject::classification},
    {"location", Subject::location},
    {"group", Subject::group},
    {"parent", Subject::parent},
    {"GlobalId", Subject::attribute, "GlobalId"},
    {"Name", Subject::attribute, "Name"},
    {"Description", Subject::attribute, "Description"},
    {"ObjectType", Subject::attribute, "ObjectType"},
    {"Tag", Subject::attribute, "Tag"},
    {"PredefinedType", Subject::attribute, "PredefinedType"},
};

/// What may follow `query:`, besides an attribute or a property.
constexpr SelectorKey query_keys[] = {
    {"class", Subject::class_name},
    {"predefined_type", Subject::attribute, "PredefinedType"},
    {"type.Name", Subject::type_name},
    {"type.class", Subject::type_class},
    {"container.Name", Subject::container},
    {"space.Name", Subject::container, "IfcSpace"},
    {"storey.Name", Subject::container, "IfcBuildingStorey"},
    {"building.Name", Subject::container, "IfcBuilding"},
    {"site.Name", Subject::container, "IfcSite"},
    {"material.Name", Subject::material},
    {"materials.Name", Subject::material},
    {"mat.Name", Subject::material},
    {"mats.Name", Subject::material},
    {"classification.Name", Subject::classification},
    {"classification.Identification", Subject::classification},
    {"group.Name", Subject::group},
    {"system.Name", Subject::system},
};

constexpr std::pair<std::string_view, Facet::Comparison> comparison_signs[] = {
    {">=", Facet::Comparison::greater_or_equal},
    {"<=", Facet::Comparison::less_or_equal},
    {"*=", Facet::Comparison::contains},
    {">", Facet::Comparison::greater},
    {"<", Facet::Comparison::less},
    {"=", Facet::Comparison::equal},
};

bool take_key(std::span<const SelectorKey> keys, std::string_view word, Facet& facet) {
  const auto key = std::find_if(keys.begin(), keys.end(), [&](const SelectorKey& k) { return k.word == word; });
  if (key == keys.end()) return false;
  facet.subject = key->subject;
  facet.name.text = key->name;
  return true;
}

std::vector<std::string> words_of(std::span<const SelectorKey> keys) {
  std::vector<std::string> words;
  for (const SelectorKey& key : keys) words.emplace_back(key.word);
  return words;
}

/// The class as the schemas spell it. The class of a type object, such as IfcPipeSegmentType, is one too.
std::optional<std::string> known_class(std::string_view word) {
  for (const std::string_view suffix : {"", "Type", "Style"}) {
    if (word.size() < suffix.size()) continue;
    const std::string_view stem = word.substr(0, word.size() - suffix.size());
    if (!equal_ignoring_case(word.substr(stem.size()), suffix)) continue;
    for (const std::string& name : selectable_classes()) {
      if (equal_ignoring_case(name, stem)) return std::string(name).append(suffix);
    }
  }
  return std::nullopt;
}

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
    } while (take("+"));
    if (!at_end()) return fault(at_, "expected a comma or a plus; a value with spaces needs \"quotes\"");
    return selector;
  }

 private:
  bool at_end() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n\f", at_), text_.size());
    return at_ == text_.size();
  }

  bool sees(std::string_view signs) { return !at_end() && signs.find(text_[at_]) != std::string_view::npos; }

  bool take(std::string_view sign) {
    if (at_end() || !text_.substr(at_).starts_with(sign)) return false;
    at_ += sign.size();
    return true;
  }

  Error fault(std::size_t place, const std::string& cause) const {
    const std::size_t column = character_count(text_.substr(0, place)) + 1;
    return {"selector " + in_quotes(text_) + ", column " + std::to_string(column) + ": " + cause};
  }

  /// A quoted text, a regular expression, or a bare word up to one of `stops`.
  Result<Term> term(std::string_view stops) {
    if (take("\"")) return quoted_term();
    if (take("/")) return pattern_term();
    const std::size_t start = at_;
    at_ = std::min({text_.find_first_of(stops, at_), text_.find_first_of(",=<>*! \t\r\n\f", at_), text_.size()});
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
    Result<Facet> narrowing = subject(is_query);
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
    const std::vector<std::string>& classes = selectable_classes();
    std::string hint = suggestion(word.text, classes);
    if (!has_prefix && known_class("Ifc" + word.text)) hint = suggestion("Ifc" + word.text, classes);
    if (!has_prefix && hint.empty()) hint = "; to select by name, write Name=" + in_quotes(word.text);
    return fault(start,
                 in_quotes(word.text) + " is not a class of elements" + (has_prefix ? "" : " or a GlobalId") + hint);
  }

  Result<Facet> subject(bool is_query) {
    const std::size_t start = at_;
    Result<Term> first = term(".");
    if (!first) return first.error();
    Facet facet;
    if (take(".")) {
      Result<Term> second = term("");
      if (!second) return second.error();
      facet = {Subject::property, false, *first, *second};
      return is_query ? query(first->text + '.' + second->text, facet, start) : facet;
    }
    const std::size_t dot = first->text.find('.');
    if (is_query && dot != std::string::npos) {
      facet.subject = Subject::property;
      facet.set.text = first->text.substr(0, dot);
      facet.name.text = first->text.substr(dot + 1);
      return query(first->text, facet, start);
    }
    if (is_query && take_key(query_keys, first->text, facet)) return facet;
    if (take_key(plain_keys, first->text, facet)) return facet;
    const std::vector<std::string>& attributes = selectable_attributes();
    if (std::binary_search(attributes.begin(), attributes.end(), first->text)) {
      return Facet{Subject::class_attribute, false, {}, *first};
    }
    const std::vector<std::string> known = words_of(is_query ? std::span<const SelectorKey>(query_keys) : plain_keys);
    std::string hint = suggestion(first->text, known);
    if (hint.empty()) hint = suggestion(first->text, attributes);
    return fault(start, "cannot select by " + in_quotes(first->text) +
                            (hint.empty() ? ": use Set.Property, " + one_of(known) : hint));
  }

  /// A path of keys is one of those known, or else the `property` that it spells.
  Result<Facet> query(const std::string& path, Facet property, std::size_t start) const {
    if (Facet known; take_key(query_keys, path, known)) return known;
    const std::string& head = property.set.text;
    const bool is_keyword = property.set.kind == Term::Kind::text && !head.empty() &&
                            head.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
    if (!is_keyword) return property;
    return fault(start, "cannot follow the query " + in_quotes(path) + ": use " + one_of(words_of(query_keys)));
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

Result<Selector> Selector::parse(std::string_view text) { return SelectorParser(text).parse(); }

}  // namespace impinge
