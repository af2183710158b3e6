#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ifc/geometry/context.h"
#include "ifc/step/file.h"

namespace impinge::detail::ifc::geometry {

using spf::type_id;

/// An entity whose attributes are read strictly: one that is missing or of the wrong kind is a failure that names it.
/// Attributes are given by position, from 0. Lengths come out in metres, and angles in radians.
class Record {
 public:
  Record(Context& context, const spf::Entity& entity) : context_(&context), entity_(entity) {}

  Context& context() const { return *context_; }
  const spf::Entity& entity() const { return entity_; }
  spf::TypeId type() const { return entity_.type(); }
  spf::Value operator[](std::size_t position) const { return entity_[position]; }
  bool has(std::size_t position) const { return !entity_[position].is_null(); }

  [[noreturn]] void fail(std::string_view cause) const;

  /// Notes on the element what was assumed in reading this entity.
  void note(const std::string& doubt) const;

  /// Fails because the entity is not of a class that can serve as `role`, such as "a curve".
  [[noreturn]] void fail_as(const char* role) const;

  /// Checks the exact class.
  const Record& as(spf::TypeId wanted, const char* role) const {
    if (type() != wanted) fail_as(role);
    return *this;
  }

  /// The entity that one of this one's values refers to.
  Record follow(const spf::Value& value) const {
    const spf::Entity target = value.entity();
    if (!target) fail_to_follow(value);
    return {*context_, target};
  }
  Record child(std::size_t position) const { return follow(entity_[position]); }

  /// One of this one's values, which must be a list.
  spf::Value list(const spf::Value& value) const {
    if (!value.is_list()) fail("a list that it needs is missing");
    return value;
  }
  spf::Value list(std::size_t position) const { return list(entity_[position]); }
  std::vector<Record> children(std::size_t position) const;

  double number(const spf::Value& value) const;
  double number(std::size_t position) const { return number(entity_[position]); }
  std::vector<double> numbers(const spf::Value& values) const;

  /// A whole number from 1 to `count`, less one.
  std::uint32_t index(const spf::Value& value, std::size_t count) const;

  double length(std::size_t position) const { return in_metres(number(position)); }
  double length_or(std::size_t position, double fallback) const { return has(position) ? length(position) : fallback; }
  double positive_length(std::size_t position) const;
  double angle(std::size_t position) const { return number(position) * context_->units().radians; }
  double angle_or_zero(std::size_t position) const { return has(position) ? angle(position) : 0; }

  /// True unless it is given as false.
  bool flag(std::size_t position) const { return entity_[position].boolean().value_or(true); }

  /// A list of two or three coordinates among this one's values.
  Vec3 coordinates(const spf::Value& value) const;

  /// The unit vector of the IfcDirection at `position`, or `fallback` if there is none.
  Vec3 direction(std::size_t position, const std::optional<Vec3>& fallback = {}) const;

  template <typename Build>
  auto visit(const Build& build, int levels = 1) const {
    return context_->visit(entity_, build, levels);
  }

 private:
  [[noreturn]] void fail_to_follow(const spf::Value& value) const;
  double in_metres(double value) const;

  Context* context_;
  spf::Entity entity_;
};

}  // namespace impinge::detail::ifc::geometry
