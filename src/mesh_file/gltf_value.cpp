#include <cmath>

#include "mesh_file/gltf_document.h"

namespace impinge::mesh_file {

GltfValue GltfValue::operator[](const char* key) const {
  if (value_ != nullptr && !value_->is_object()) refuse("must be an object");
  const bool present = value_ != nullptr && value_->contains(key) && !value_->at(key).is_null();
  return {present ? &value_->at(key) : nullptr, path_.empty() ? key : path_ + '.' + key};
}

std::size_t GltfValue::size() const {
  if (value_ != nullptr && !value_->is_array()) refuse("must be an array");
  return value_ != nullptr ? value_->size() : 0;
}

GltfValue GltfValue::item(std::size_t index) const {
  return {index < size() ? &value_->at(index) : nullptr, path_ + '[' + std::to_string(index) + ']'};
}

GltfValue GltfValue::item(const GltfValue& reference) const {
  GltfValue found = item(reference.count());
  if (!found) reference.refuse("refers to " + found.path_ + ", which is not there");
  return found;
}

std::size_t GltfValue::count() const {
  const double value = number();
  if (value < 0 || value > 0x1p32 || value != std::floor(value)) refuse("must be a whole number from 0 to 2^32");
  return static_cast<std::size_t>(value);
}

double GltfValue::number() const {
  if (value_ == nullptr) refuse("is missing");
  if (!value_->is_number()) refuse("must be a number");
  return value_->get<double>();
}

bool GltfValue::flag() const {
  if (value_ != nullptr && !value_->is_boolean()) refuse("must be true or false");
  return value_ != nullptr && value_->get<bool>();
}

std::string GltfValue::text() const {
  if (value_ != nullptr && !value_->is_string()) refuse("must be a string");
  return value_ != nullptr ? value_->get<std::string>() : std::string();
}

void GltfValue::read_numbers(std::span<double> numbers) const {
  if (value_ == nullptr) return;
  if (size() != numbers.size()) refuse("must have " + std::to_string(numbers.size()) + " numbers");
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = item(i).number();
}

void GltfValue::refuse(const std::string& cause, ErrorCode code) const {
  throw Failure({(path_.empty() ? "the top level" : path_) + ": " + cause, code});
}

}  // namespace impinge::mesh_file
