#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ifc/step/characters.h"
#include "ifc/step/digits.h"
#include "model/type_id.h"

// Views into the text of a STEP file whose syntax has been checked. They are as cheap to copy as a pointer, allocate
// nothing, may be used from any thread, and last as long as their File. Nothing here fails: asking a value for what it
// is not gives an empty answer, so `entity[3].entity()[0].number()` is always safe.

namespace impinge::detail::spf {

class Entity;
class File;

enum class ValueKind {
  null,         ///< `$`, `*`, or a place past the end of a list
  number,       ///< always finite
  text,         ///< `'...'`
  binary,       ///< `"..."`
  enumeration,  ///< `.AREA.`, `.T.`
  reference,    ///< `#12`
  list,         ///< `(...)`
};

/// One argument, or one item of a list. A typed value such as `IFCLENGTHMEASURE(2.)` or `IFCARCINDEX((1,2,3))` acts as
/// the value inside it, and also has a `type`.
class Value {
 public:
  class Iterator;

  Value() = default;
  Value(const File* file, const char* text) : file_(file), text_(text) {}

  ValueKind kind() const;
  bool is_null() const { return kind() == ValueKind::null; }
  bool is_list() const { return *content() == '('; }

  /// The type of a typed value; otherwise 0.
  TypeId type() const;

  /// An integer or a real.
  std::optional<double> number() const;

  /// A number that is whole and exact in a double.
  std::optional<std::int64_t> integer() const;

  /// `.T.` or `.F.`; empty for `.U.` and anything else.
  std::optional<bool> boolean() const;

  /// The name between the dots, as written; empty if this is no enumeration.
  std::string_view enumeration() const;

  /// Whether this is the enumeration `name`, whatever its case.
  bool is(std::string_view name) const;

  /// The string as valid UTF-8, its escapes resolved; empty if this is no string.
  std::string text() const;

  /// The number after `#`, whether or not the file has that entity.
  std::optional<std::uint64_t> reference() const;

  /// The entity referred to. It tests false if this is no reference, or the file lacks it.
  Entity entity() const;

  /// Reads a list of numbers, such as a point's coordinates, and returns their count. Empty if this is no list, an
  /// item is no number, or there are more than fit. This is the fast way to read them.
  std::optional<std::size_t> numbers(std::span<double> out) const;

  // The items of a list; anything else has none. `size` and `[]` walk the text, so iterate over a long list.
  Iterator begin() const;
  Iterator end() const;
  std::size_t size() const;
  Value operator[](std::size_t position) const;

 private:
  /// The text of the value itself, inside any type names.
  const char* content() const { return starts_name(*text_) ? inside_type_names(text_) : text_; }
  static const char* inside_type_names(const char* at);

  const File* file_ = nullptr;
  const char* text_ = "$";
};

class Value::Iterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = Value;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = Value;

  Iterator() = default;
  Iterator(const File* file, const char* item) : file_(file), item_(item) {}

  Value operator*() const { return item_ != nullptr ? Value(file_, item_) : Value(); }
  Iterator& operator++();
  friend bool operator==(const Iterator& a, const Iterator& b) { return a.item_ == b.item_; }

 private:
  const File* file_ = nullptr;
  const char* item_ = nullptr;  ///< null at the end
};

inline std::optional<std::uint64_t> Value::reference() const {
  const char* at = content();
  if (*at != '#') return std::nullopt;
  std::uint64_t id = 0;
  read_digits(at + 1, id);
  return id;
}

inline Value::Iterator Value::begin() const {
  const char* at = content();
  if (*at != '(') return {};
  at = skip_blanks(at + 1);
  return *at == ')' ? Iterator() : Iterator(file_, at);
}

inline Value::Iterator Value::end() const { return {}; }

inline Value Value::operator[](std::size_t position) const {
  Iterator item = begin();
  for (; position > 0 && item != end(); --position) ++item;
  return *item;
}

/// One instance, `#12=IFCWALL(...)`. The default is no entity: it tests false, has type 0 and only null arguments.
class Entity {
 public:
  Entity() = default;
  Entity(const File* file, std::uint32_t index) : file_(file), index_(index) {}

  explicit operator bool() const { return file_ != nullptr; }

  /// The number after `#`.
  std::uint64_t id() const;

  /// Its place in the file, below `File::size`: a key for tables.
  std::uint32_t index() const { return index_; }

  /// The exact type, with no regard to subtypes; `ifc::is_a` knows those.
  TypeId type() const;

  /// The type's name as the file first spells it; `ifc::describe` gives the schema's spelling.
  std::string_view type_name() const;

  /// All the arguments, as a list.
  Value arguments() const;

  /// The argument at `position`, from 0; null if there are fewer.
  Value operator[](std::size_t position) const { return arguments()[position]; }

  friend bool operator==(const Entity&, const Entity&) = default;

 private:
  const File* file_ = nullptr;
  std::uint32_t index_ = 0;
};

}  // namespace impinge::detail::spf
