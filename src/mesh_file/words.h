#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "impinge/base/result.h"
#include "impinge/base/vec3.h"

namespace impinge::detail::mesh_file {

/// Reads text word by word and line by line, as OBJ and STL need. A backslash at the end of a line continues it.
class Words {
 public:
  explicit Words(std::string_view text) : text_(text) {}

  /// The next word on this line; empty at its end.
  std::string_view next();

  /// The next word, on this line or a later one; empty at the end of the text.
  std::string_view next_on_any_line();

  /// What is left of this line, without blanks around it.
  std::string_view rest_of_line();

  /// The same, with the lines that continue it.
  std::string rest_of_statement();

  /// The next three words on this line, as finite numbers.
  Result<Vec3> point();

  std::size_t offset() const { return at_; }

  /// `cause` with the line that reading has reached, or that `offset` is on.
  Error error(const std::string& cause) const { return error_at(at_, cause); }
  Error error_at(std::size_t offset, const std::string& cause) const;

 private:
  std::string_view line_of_statement(bool& goes_on);

  /// The length of the backslash and line end at the current place, or 0.
  std::size_t continuation() const;

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace impinge::detail::mesh_file
