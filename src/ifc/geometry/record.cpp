#include "ifc/geometry/record.h"

#include <array>

namespace impinge::detail::ifc::geometry {

void Record::fail(std::string_view cause) const { fail_at(entity_, {std::string(cause)}); }

void Record::note(const std::string& doubt) const { context_->note(describe(entity_) + ": " + doubt); }

void Record::fail_as(const char* role) const {
  fail_at(entity_, {std::string("it cannot be read as ") + role, ErrorCode::unsupported});
}

void Record::fail_to_follow(const spf::Value& value) const {
  const std::optional<std::uint64_t> id = value.reference();
  fail(id ? "it refers to #" + std::to_string(*id) + ", which is not in the file"
          : "a reference that it needs is missing");
}

std::vector<Record> Record::children(std::size_t position) const {
  std::vector<Record> records;
  for (const spf::Value item : list(position)) records.push_back(follow(item));
  context_->count_reading(records.size());
  return records;
}

double Record::number(const spf::Value& value) const {
  const std::optional<double> read = value.number();
  if (!read) fail("a number that it needs is missing");
  return *read;
}

std::vector<double> Record::numbers(const spf::Value& values) const {
  std::vector<double> read;
  for (const spf::Value item : list(values)) read.push_back(number(item));
  context_->count_reading(read.size());
  return read;
}

std::uint32_t Record::index(const spf::Value& value, std::size_t count) const {
  const std::optional<std::int64_t> read = value.integer();
  if (!read || *read < 1 || static_cast<std::uint64_t>(*read) > count) {
    fail("an index is not a whole number from 1 to " + std::to_string(count));
  }
  return static_cast<std::uint32_t>(*read - 1);
}

double Record::in_metres(double value) const {
  const double metres = value * context_->units().metres;
  if (!(std::abs(metres) <= max_length)) fail("a length is absurdly large");
  return metres;
}

double Record::positive_length(std::size_t position) const {
  const double metres = length(position);
  if (!(metres > 0)) fail("one of its sizes is not positive");
  return metres;
}

Vec3 Record::coordinates(const spf::Value& value) const {
  std::array<double, 3> read{};
  if (value.numbers(read).value_or(0) == 0) fail("a point has not one to three coordinates");
  const Vec3 point{in_metres(read[0]), in_metres(read[1]), in_metres(read[2])};
  double& largest = context_->usage().largest_coordinate;
  largest = std::max(largest, max_coordinate(abs(point)));
  return point;
}

Vec3 Record::direction(std::size_t position, const std::optional<Vec3>& fallback) const {
  const spf::Value value = entity_[position];
  if (fallback && value.is_null()) return *fallback;
  const Record target = follow(value).as(type_id("IfcDirection"), "a direction");
  std::array<double, 3> read{};
  if (target[0].numbers(read).value_or(0) < 2) target.fail("it has not two or three ratios");
  const Vec3 ratios{read[0], read[1], read[2]};
  const double largest = max_coordinate(abs(ratios));
  if (largest == 0) target.fail("it points nowhere");
  return normalized(ratios / largest);
}

}  // namespace impinge::detail::ifc::geometry
