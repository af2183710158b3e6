#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "impinge/model/element.h"

namespace impinge {

/// A relation that a model states between two elements, and that explains why they overlap.
enum class Link {
  filling,   ///< one fills an opening in the other, like a door in a wall; their parts count too
  assembly,  ///< both are parts of one assembly, at any depth, or one is a part of the other; nesting is none
  port,      ///< their ports are connected
  covering,  ///< one covers the other, like insulation on a pipe
};

/// Numbers are as the file stores them, in its own units. `std::monostate` is a property with no value.
using PropertyValue = std::variant<std::monostate, bool, double, std::string>;

/// One value of a property or a quantity.
struct Property {
  std::string set;      ///< the property set or quantity set
  std::string name;     ///< a part of a complex property is `Whole.Part`
  PropertyValue value;  ///< one of several, if the property has a list
};

/// What one source says of its elements besides their shapes. Each kind of fact is read when it is first asked for,
/// and any thread may ask. This base class knows only the labels, which is all that a mesh file has.
class Facts {
 public:
  virtual ~Facts() = default;

  /// Whether the element is of this class or one of its subtypes. Case does not matter.
  virtual bool is_a(const ElementLabel& element, std::string_view class_name) const;

  /// An attribute by its name in the schema, such as `Tag` or `OverallWidth`, as text; empty if it is not set.
  /// `PredefinedType` is its type object's, or its own if that says nothing or `NOTDEFINED`. Where either is
  /// `USERDEFINED` or not set, the user's own word stands in: the `ElementType` or the `ObjectType`.
  virtual std::optional<std::string> attribute(const ElementLabel& element, std::string_view name) const;

  /// The name of the element's type object, or empty.
  virtual std::string type_name(const ElementLabel&) const { return {}; }

  /// The GlobalId of its type object, or empty.
  virtual std::string type_id(const ElementLabel&) const { return {}; }

  /// The class of its type object, or empty. In IFC2X3 only this tells a pipe from a duct: `IfcPipeSegmentType`.
  virtual std::string type_class(const ElementLabel&) const { return {}; }

  /// The name of the storey that holds the element or its assembly, or empty.
  virtual std::string storey(const ElementLabel&) const { return {}; }

  /// The name of the nearest place of a class, such as `IfcSpace`, that holds it, or empty.
  virtual std::string container(const ElementLabel&, std::string_view /*class_name*/) const { return {}; }

  /// The names and GlobalIds of everything above it: assemblies, the opening that it fills and its host, places.
  virtual std::vector<std::string> parents(const ElementLabel&) const { return {}; }

  /// The names and GlobalIds of the space, storey, building and site that hold it, from the inside out.
  virtual std::vector<std::string> locations(const ElementLabel&) const { return {}; }

  /// The names and categories of its materials, or else of its type's.
  virtual std::vector<std::string> materials(const ElementLabel&) const { return {}; }

  /// The names and GlobalIds of the groups that it is in, systems included.
  virtual std::vector<std::string> groups(const ElementLabel&) const { return {}; }

  /// The names of the systems that it is in.
  virtual std::vector<std::string> systems(const ElementLabel&) const { return {}; }

  /// The codes and names of its classification references, and of those above them. Its type's count in each
  /// classification system in which it has none.
  virtual std::vector<std::string> classifications(const ElementLabel&) const { return {}; }

  /// Its properties and quantities, then those of its type that it does not override. A property with a list of
  /// values occurs once for each.
  virtual std::vector<Property> properties(const ElementLabel&) const { return {}; }

  /// Those of its `properties` whose sets' names start with `prefix`. A source may find them without reading the rest.
  virtual std::vector<Property> properties_in_sets(const ElementLabel& element, std::string_view prefix) const {
    std::vector<Property> found = properties(element);
    std::erase_if(found, [&](const Property& property) { return !property.set.starts_with(prefix); });
    return found;
  }

  /// The elements that it is a part of, nearest first. They may have no shape, but these facts answer for their labels.
  virtual std::vector<ElementLabel> wholes(const ElementLabel&) const { return {}; }

  /// Likewise, the elements that it covers.
  virtual std::vector<ElementLabel> covered(const ElementLabel&) const { return {}; }

  /// Likewise, the systems that it is in.
  virtual std::vector<ElementLabel> system_labels(const ElementLabel&) const { return {}; }

  /// Likewise, what one key of a selector's `query:` leads to, such as `type`, `material`, `storey` or `system`.
  virtual std::vector<ElementLabel> related(const ElementLabel&, std::string_view /*key*/) const { return {}; }

  /// The first relation, in the order of `Link`, that holds between two elements of this source.
  virtual std::optional<Link> link(const ElementLabel&, const ElementLabel&) const { return std::nullopt; }
};

}  // namespace impinge
