#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clash/select/pattern.h"
#include "impinge/model/model.h"

namespace impinge {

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
    class_attribute,
    property,
    type,
    type_name,
    type_class,
    class_name,
    material,
    classification,
    location,
    container,
    group,
    system,
    parent,
  };
  enum class Comparison { equal, contains, less, less_or_equal, greater, greater_or_equal };

  Subject subject = Subject::ifc_class;
  bool negated = false;
  Term set;   ///< a property's set
  Term name;  ///< the class, id, attribute or property; for a container, its class
  Comparison comparison = Comparison::equal;
  Term value;

  bool adds_or_removes() const { return subject == Subject::ifc_class || subject == Subject::global_id; }
};

/// A text in IfcClash's selector language: chains of facets, united.
struct Selector {
  std::vector<std::vector<Facet>> chains;  ///< none stands for every element

  /// Fails on bad syntax and on an unknown class or keyword, naming the column and what may have been meant.
  static Result<Selector> parse(std::string_view text);

  /// Fails only if a regular expression runs away.
  Result<bool> matches(const Model& model, const ElementLabel& element) const;
};

}  // namespace impinge
