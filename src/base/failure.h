#pragma once

#include <exception>
#include <utility>

#include "impinge/base/result.h"

namespace impinge::detail {

/// The one exception of the libraries, for readers and meshers in which nearly every step can fail and none can
/// recover. It never leaves them: whoever asks for a whole file or shape turns it back into a `Result`.
struct Failure : std::exception {
  enum class Kind {
    broken,
    no_size,   ///< the thing is sound, but has no length, area or depth
    by_route,  ///< the same thing might be built if it were reached some other way
  };

  explicit Failure(Error cause, Kind how = Kind::broken) : error(std::move(cause)), kind(how) {}
  const char* what() const noexcept override { return error.message.c_str(); }

  Error error;
  Kind kind;
  bool names_entity = false;  ///< the message already says which IFC entity is at fault, so no caller adds its own
};

}  // namespace impinge::detail
