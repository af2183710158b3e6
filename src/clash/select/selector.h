#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clash/select/pattern.h"
#include "impinge/model/model.h"

namespace impinge::detail {

/// A name or a value in a selector.
struct Term {
  enum class Kind { text, pattern, null, yes, no };

  Kind kind = Kind::text;
  std::string text;
  std::optional<Pattern> pattern;
};

/// One step of a chain. The first two subjects add elements, or remove them if negated; the others narrow.
struct Facet {
  enum class Subject {
    ifc_class,
    global_id,
    attribute,
    property,
    type,
    material,
    classification,
    location,
    group,
    parent,
    class_name,
    record,
    object,  ///< where a query's path ends, by its name
  };
  enum class Comparison { equal, contains, less, less_or_equal, greater, greater_or_equal };

  Subject subject = Subject::ifc_class;
  bool negated = false;
  Term set;   ///< a property's set
  Term name;  ///< the class, id, attribute or property
  Comparison comparison = Comparison::equal;
  Term value;

  /// From the element to what a query asks about: each is a key of `Facts::related`, or a place in a list.
  std::vector<std::string> path;
  std::string ending;           ///< what a query takes of the values: `count`, one place, or if empty all
  bool part_overrides = false;  ///< a whole is asked only if its part has no value

  bool adds_or_removes() const { return subject == Subject::ifc_class || subject == Subject::global_id; }
};

/// A text in IfcOpenShell's selector language: chains of facets, united. A part answers for its wholes too, since a
/// whole often has the class and the properties, and its parts the shape.
struct Selector {
  std::vector<std::vector<Facet>> chains;  ///< none stands for every element

  /// Fails on bad syntax and on an unknown class or keyword, naming the column and what may have been meant.
  static Result<Selector> parse(std::string_view text);

  /// Fails only if a regular expression runs away.
  Result<bool> matches(const Model& model, const ElementLabel& element) const;
};

/// Whether a key of a query is a place in a list.
inline bool is_list_place(std::string_view key) {
  return !key.empty() && key.size() < 10 && key.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace impinge::detail
