#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "ifc/step/file.h"

namespace impinge::step {

/// The one pass over a file's text: it checks all syntax, blanks the comments and records each entity. What it accepts
/// is all that `Value` has to cope with.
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
  char* entity_number(char* at, std::uint64_t& id);
  char* number(char* at);
  char* string(char* at);
  char* delimited(char* at);
  char* space(char* at);
  char* comment(char* at);
  char* symbol(char* at, char wanted);
  char* keyword(char* at, std::string_view wanted);

  bool at_keyword(const char* at, std::string_view word) const;
  std::uint32_t type_index(std::string_view name);
  std::string_view rest(const char* at) const { return {at, static_cast<std::size_t>(end_ - at)}; }

  char* fail(const char* at, const std::string& cause);
  char* unexpected(const char* at, std::string_view expected);

  File& file_;
  char* begin_;
  char* end_;
  std::optional<std::uint64_t> open_entity_;
  Error error_;
  std::unordered_map<TypeId, std::uint32_t> type_indices_;
  std::array<std::uint32_t, 256> recent_types_{};  ///< spares nearly every look into the map
};

}  // namespace impinge::step
