#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "ifc/step/file.h"

namespace impinge::detail::spf {

/// The one pass over a file's text, by recursive descent through the grammar of ISO 10303-21: it checks all syntax,
/// blanks the comments and records each entity. What it accepts is all that `Value` has to cope with.
///
/// Each scanning function takes where to start and returns where it ended, or null once it has noted an error.
class Indexer {
 public:
  explicit Indexer(File& file);

  Result<> run();

 private:
  char* header(char* at);
  char* data_section(char* at);
  char* instance(char* at);
  char* complex_instance(char* at);
  char* arguments(char* at);
  char* simple_value(char* at);
  char* type_name(char* at, std::uint32_t& type);
  char* entity_number(const char* at, char* end);
  char* number(char* at);
  [[gnu::cold]] char* finite_number(const char* at, char* end);
  char* string(char* at);
  char* delimited(char* at);
  char* space(char* at);
  [[gnu::noinline]] char* blanks_and_comments(char* at);
  char* comment(char* at);
  char* symbol(char* at, char wanted);
  char* keyword(char* at, std::string_view wanted);

  bool at_keyword(const char* at, std::string_view word) const;
  std::string_view rest(const char* at) const { return {at, static_cast<std::size_t>(end_ - at)}; }

  [[gnu::cold]] char* fail(const char* at, std::string_view cause);
  [[gnu::cold]] char* unexpected(const char* at, std::string_view expected);

  File& file_;
  char* begin_;
  char* end_;
  std::optional<std::uint64_t> open_entity_;
  Error error_;
  std::unordered_map<TypeId, std::uint32_t> type_indices_;
  std::array<std::uint32_t, 1024> recent_types_{};  ///< by how their names start; spares hashing nearly every name
};

}  // namespace impinge::detail::spf
