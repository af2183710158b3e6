#pragma once

#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace impinge {

/// What kind of failure an `Error` is, for a program to act on. The message is for people, and its words may change.
enum class ErrorCode {
  bad_input,          ///< a value or a file's content is wrong
  unsupported,        ///< the input is valid, but the operation has no meaning for it or is past a stated limit
  not_found,          ///< a file does not exist
  permission_denied,  ///< the system does not let this user read or write a file
  io,                 ///< a file could not be read or written for another reason
  stopped,            ///< the executor was asked to stop
};

/// Why something could not be done, in one line that names the cause.
struct Error {
  std::string message;                    ///< for people
  ErrorCode code = ErrorCode::bad_input;  ///< for programs
};

/// A value, or the error that stands in its place. Test it before reading either.
template <typename T = void>
class [[nodiscard]] Result {
 public:
  /// A success, with a copy of `value`.
  Result(const T& value) : state_(std::in_place_index<0>, value) {}
  /// A success that takes `value` over.
  Result(T&& value) : state_(std::in_place_index<0>, std::move(value)) {}
  /// A failure.
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  /// Whether it holds a value.
  bool ok() const { return state_.index() == 0; }
  /// The same as `ok()`.
  explicit operator bool() const { return ok(); }

  /// The value. Reading that of a failure aborts.
  const T& operator*() const& { return held<0>(state_); }
  /// The value, to change.
  T& operator*() & { return held<0>(state_); }
  /// The value, moved out.
  T operator*() && { return std::move(held<0>(state_)); }
  /// A member of the value.
  const T* operator->() const { return &held<0>(state_); }
  /// A member of the value, to change.
  T* operator->() { return &held<0>(state_); }

  /// The error. Reading that of a success aborts.
  const Error& error() const { return held<1>(state_); }

 private:
  template <std::size_t Index, typename State>
  static auto& held(State& state) {
    auto* content = std::get_if<Index>(&state);
    // Going on would hand the caller a wrong number.
    if (content == nullptr) std::abort();
    return *content;
  }

  std::variant<T, Error> state_;
};

/// Success, which is the default, or an error.
template <>
class [[nodiscard]] Result<void> {
 public:
  /// A success.
  Result() = default;
  /// A failure.
  Result(Error error) : error_(std::move(error)) {}

  /// Whether it is a success.
  bool ok() const { return !error_.has_value(); }
  /// The same as `ok()`.
  explicit operator bool() const { return ok(); }
  /// The error. Reading that of a success aborts.
  const Error& error() const {
    if (!error_) std::abort();
    return *error_;
  }

 private:
  std::optional<Error> error_;
};

}  // namespace impinge
