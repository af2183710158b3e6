#include "json/json_place.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "text/characters.h"

namespace impinge::detail {
namespace {

using Json = nlohmann::ordered_json;

/// Room for a compound of 64 levels.
constexpr std::size_t max_json_depth = 256;

/// Builds the tree from the parser's events. The library's own builder has no limit on depth, and takes quadratic time
/// over the keys of an ordered object.
class JsonBuilder : public nlohmann::json_sax<Json> {
 public:
  JsonBuilder(std::string_view text, JsonPlace::RepeatedKeys repeats) : text_(text), repeats_(repeats) {}

  Result<Json> build() {
    if (!Json::sax_parse(text_, this)) return Error{fault_};
    return std::move(pending_.front().second);
  }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t&) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(Json::object()); }
  bool start_array(std::size_t) override { return open(Json::array()); }

  bool key(string_t& name) override {
    key_ = name;
    return true;
  }

  bool end_array() override {
    auto& list = pending_[starts_.back() - 1].second.get_ref<Json::array_t&>();
    list.reserve(members().size());
    for (Member& member : members()) list.push_back(std::move(member.second));
    return close();
  }

  bool end_object() override {
    by_key_.clear();
    for (Member& member : members()) by_key_.push_back(&member);
    std::sort(by_key_.begin(), by_key_.end(),
              [](const Member* a, const Member* b) { return std::tie(a->first, a) < std::tie(b->first, b); });
    for (std::size_t i = 1; i < by_key_.size(); ++i) {
      if (by_key_[i - 1]->first != by_key_[i]->first) continue;
      if (repeats_ == JsonPlace::RepeatedKeys::refused)
        return refuse("the key " + quoted_excerpt(by_key_[i]->first) + " occurs twice in one object");
      by_key_[i - 1]->second = Json::value_t::discarded;
    }
    auto& object = pending_[starts_.back() - 1].second.get_ref<Json::object_t&>();
    object.reserve(members().size());
    for (Member& member : members()) {
      if (!member.second.is_discarded()) object.emplace_back(std::move(member));
    }
    return close();
  }

  bool parse_error(std::size_t position, const std::string&, const Json::exception& error) override {
    // The library's message has its own code and place before the cause, and any bytes of the file after it.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    cause = cause.substr(0, std::min(cause.find("; last read"), std::size_t{120}));
    const std::size_t offset = std::min(position > 0 ? position - 1 : 0, text_.size());
    if (offset == text_.size()) cause = starts_.empty() ? "it is empty" : "it is cut short";
    // Such as NaN, a comment or a word without quotes.
    const std::string word = cause == "invalid literal" ? ' ' + quoted_excerpt(word_at(offset)) : "";
    return refuse(fmt::format("line {}: not valid JSON: {}{}", line_at(text_, offset), cause, word));
  }

 private:
  using Member = std::pair<std::string, Json>;

  std::string_view word_at(std::size_t offset) const {
    constexpr std::string_view separators = " \t\r\n,:[]{}";
    const std::size_t start = offset == 0 ? 0 : text_.find_last_of(separators, offset - 1) + 1;
    return text_.substr(start, text_.find_first_of(separators, start) - start);
  }
  bool refuse(std::string fault) {
    fault_ = std::move(fault);
    return false;
  }
  bool add(Json value) {
    pending_.emplace_back(std::exchange(key_, {}), std::move(value));
    return true;
  }
  bool open(Json container) {
    add(std::move(container));
    starts_.push_back(pending_.size());
    return starts_.size() <= max_json_depth || refuse(fmt::format("it is nested more than {} deep", max_json_depth));
  }
  bool close() {
    pending_.resize(starts_.back());
    starts_.pop_back();
    return true;
  }
  std::span<Member> members() { return std::span(pending_).subspan(starts_.back()); }

  std::string_view text_;
  JsonPlace::RepeatedKeys repeats_;
  std::vector<Member> pending_;      ///< each open container, followed by its members so far
  std::vector<std::size_t> starts_;  ///< where those members start
  std::vector<Member*> by_key_;
  std::string key_;
  std::string fault_;
};

std::optional<std::string> path_between(const Json& from, const Json* to) {
  if (&from == to) return "";
  std::size_t index = 0;
  for (auto member = from.begin(); from.is_structured() && member != from.end(); ++member, ++index) {
    if (const std::optional<std::string> rest = path_between(*member, to))
      return (from.is_array() ? fmt::format("[{}]", index) : '.' + member.key()) + *rest;
  }
  return std::nullopt;
}

}  // namespace

Result<JsonPlace> JsonPlace::parse(std::string_view text, RepeatedKeys repeats) {
  Result<Json> document = JsonBuilder(text, repeats).build();
  if (!document) return document.error();
  JsonPlace root;
  root.document_ = std::make_shared<Json>(*std::move(document));
  root.root_ = root.value_ = root.document_.get();
  return root;
}

JsonPlace JsonPlace::at(const Json& value, std::string missing) const {
  JsonPlace place;
  place.root_ = root_;
  place.value_ = &value;
  place.missing_ = std::move(missing);
  return place;
}

JsonPlace JsonPlace::operator[](std::string_view key) const {
  if (*this) {
    expect(is_object(), "an object");
    if (const auto found = value_->find(key); found != value_->end()) return at(*found);
  }
  return at(*value_, (missing_ + '.').append(key));
}

std::size_t JsonPlace::size() const {
  expect(!*this || is_list(), "a list");
  return *this ? value_->size() : 0;
}

JsonPlace JsonPlace::item(std::size_t index) const {
  return index < size() ? at((*value_)[index]) : at(*value_, fmt::format("{}[{}]", missing_, index));
}

JsonPlace JsonPlace::item(const JsonPlace& reference) const {
  JsonPlace found = item(reference.count());
  if (!found) reference.refuse("refers to " + found.path() + ", which is not there");
  return found;
}

std::vector<JsonPlace> JsonPlace::items() const {
  std::vector<JsonPlace> places(size());
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = item(i);
  return places;
}

JsonPlace::operator bool() const { return value_ != nullptr && missing_.empty() && !value_->is_null(); }
bool JsonPlace::is_list() const { return *this && value_->is_array(); }
bool JsonPlace::is_object() const { return *this && value_->is_object(); }

std::vector<std::string> JsonPlace::keys() const {
  expect(is_object(), "an object");
  std::vector<std::string> names;
  for (auto member = value_->begin(); member != value_->end(); ++member) names.push_back(member.key());
  return names;
}

std::string JsonPlace::text() const {
  expect(*this && value_->is_string(), "text");
  return value_->get<std::string>();
}

std::vector<std::string> JsonPlace::texts() const {
  std::vector<std::string> list;
  for (const JsonPlace& one : items()) list.push_back(one.text());
  return list;
}

double JsonPlace::number() const {
  expect(*this && value_->is_number(), "a number");
  return value_->get<double>();
}

std::uint64_t JsonPlace::whole_number(std::uint64_t most) const {
  const double amount = number();
  const bool is_whole =
      value_->is_number_unsigned() || (amount >= 0 && amount <= 0x1p53 && amount == std::floor(amount));
  if (!is_whole || value_->get<std::uint64_t>() > most) expect(false, fmt::format("a whole number from 0 to {}", most));
  return value_->get<std::uint64_t>();
}

bool JsonPlace::flag_or(bool fallback) const {
  expect(!*this || value_->is_boolean(), "true or false");
  return *this ? value_->get<bool>() : fallback;
}

Vec3 JsonPlace::point() const {
  expect_numbers(3);
  return {item(0).number(), item(1).number(), item(2).number()};
}

Vec3 JsonPlace::point_or_zero() const {
  if (!*this) return {};
  expect_numbers(3);
  return {item(0).number_or(0), item(1).number_or(0), item(2).number_or(0)};
}

void JsonPlace::read_numbers(std::span<double> numbers) const {
  if (!*this) return;
  expect_numbers(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = item(i).number();
}

std::string JsonPlace::path() const {
  const std::string whole = path_between(*root_, value_).value_or("") + missing_;
  return whole.substr(whole.starts_with('.') ? 1 : 0);
}

void JsonPlace::expect(bool holds, std::string_view wanted) const {
  if (holds) return;
  if (!*this) refuse("is missing");
  const std::string given = value_->is_array()    ? fmt::format("a list of {}", value_->size())
                            : value_->is_object() ? "an object"
                            : value_->is_string() ? quoted_excerpt(text())
                                                  : value_->dump();
  refuse(fmt::format("must be {}, not {}", wanted, given));
}

void JsonPlace::expect_numbers(std::size_t length) const {
  if (!is_list() || size() != length) expect(false, fmt::format("a list of {} numbers", length));
}

void JsonPlace::refuse(const std::string& cause, ErrorCode code) const {
  const std::string place = path();
  throw Failure({place.empty() ? cause : place + ": " + cause, code});
}

}  // namespace impinge::detail
