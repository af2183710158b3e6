#include "ifc/step/indexer.h"

#include <algorithm>
#include <cstring>

#include "ifc/step/characters.h"
#include "ifc/step/digits.h"
#include "text/characters.h"

namespace impinge::detail::spf {
namespace {

/// The place among a file's types of `#1=(A()B())`, which has no one name.
constexpr std::uint32_t complex_type = 0;

bool ends_argument(char c) { return c == ',' || c == ')'; }

/// The text up to the next separator.
std::string_view token_at(std::string_view text) { return text.substr(0, text.find_first_of(",)(; \t\r\n", 1)); }

bool spells_non_finite(std::string_view token) {
  const std::string lower = lower_ascii(token.substr(token.starts_with('-') || token.starts_with('+') ? 1 : 0, 16));
  return lower.starts_with("nan") || lower.starts_with("inf") || lower.starts_with("1.#");
}

}  // namespace

Indexer::Indexer(File& file)
    : file_(file), begin_(file.text_.data()), end_(begin_ + file.text_.size() - text_padding) {}

Result<> Indexer::run() {
  constexpr std::size_t typical_entity_bytes = 48;
  file_.records_.reserve(file_.text_.size() / typical_entity_bytes);
  file_.types_.push_back({type_id(""), "complex instance"});

  char* at = header(begin_);
  do at = space(data_section(at));
  while (at != nullptr && at_keyword(at, "DATA"));
  at = keyword(at, "END-ISO-10303-21");
  if (at == nullptr) return error_;

  // Signatures and padding may follow, but a second model there would go unchecked.
  if (const std::size_t second = rest(at).find("ISO-10303-21;"); second != std::string_view::npos) {
    fail(at + second, "a second model starts after the end of the first; give each its own file");
    return error_;
  }
  if (const Entity repeated = file_.build_index()) {
    fail(begin_ + file_.records_[repeated.index()].offset, "#" + std::to_string(repeated.id()) + " is defined twice");
    return error_;
  }
  return {};
}

char* Indexer::header(char* at) {
  at = space(symbol(keyword(symbol(keyword(at, "ISO-10303-21"), ';'), "HEADER"), ';'));
  while (at != nullptr && !at_keyword(at, "ENDSEC")) {
    if (!starts_name(*at)) return unexpected(at, "a header entry or ENDSEC");
    const bool names_schema = at_keyword(at, "FILE_SCHEMA");
    const bool names_file = at_keyword(at, "FILE_NAME");
    char* list = space(skip_name(at));
    at = space(symbol(arguments(list), ';'));
    if (at != nullptr && names_file) file_.time_stamp_ = Value(&file_, list)[1].text();
    if (at != nullptr && names_schema) {
      const Value names = Value(&file_, list)[0];
      file_.schema_ = (names.is_list() ? names[0] : names).text();
    }
  }
  return symbol(keyword(at, "ENDSEC"), ';');
}

char* Indexer::data_section(char* at) {
  at = space(keyword(at, "DATA"));
  if (at != nullptr && *at == '(') at = arguments(at);
  at = space(symbol(at, ';'));
  while (at != nullptr && *at == '#') at = space(instance(at));
  if (at != nullptr && !at_keyword(at, "ENDSEC")) return unexpected(at, "an entity or ENDSEC");
  return symbol(keyword(at, "ENDSEC"), ';');
}

char* Indexer::instance(char* at) {
  std::uint64_t id = 0;
  at = entity_number(at, read_digits(at + 1, id));
  if (at == nullptr) return nullptr;
  open_entity_ = id;
  at = space(symbol(at, '='));
  if (at == nullptr) return nullptr;

  std::uint32_t type = complex_type;
  char* list = nullptr;
  if (*at == '(') {
    list = space(at + 1);
    at = complex_instance(list);
    if (at != nullptr) list = space(skip_name(list));
  } else {
    if (!starts_name(*at)) return unexpected(at, "a type name");
    list = space(type_name(at, type));
    at = arguments(list);
  }
  at = symbol(at, ';');
  if (at != nullptr) file_.records_.push_back({id, static_cast<std::uint32_t>(list - begin_), type});
  open_entity_.reset();
  return at;
}

// No IFC schema allows `#1=(A()B())`, so it is checked and then left as an entity of no known type.
char* Indexer::complex_instance(char* at) {
  while (at != nullptr) {
    if (!starts_name(*at)) return unexpected(at, "a type name");
    at = space(arguments(space(skip_name(at))));
    if (at != nullptr && *at == ')') return at + 1;
  }
  return nullptr;
}

char* Indexer::arguments(char* at) {
  if (at == nullptr) return nullptr;
  if (*at != '(') return unexpected(at, "\"(\"");
  for (int depth = 0;;) {
    if (*at == '(') {
      if (++depth > max_nesting) return fail(at, "lists nest deeper than the limit of " + std::to_string(max_nesting));
      at = space(at + 1);
      if (at == nullptr) return nullptr;
      if (*at != ')') continue;
    } else if (starts_name(*at)) {
      char* inside = space(skip_name(at));
      if (inside == nullptr) return nullptr;
      if (*inside != '(') return unexpected(inside == end_ ? inside : at, "a value");
      at = inside;
      continue;
    } else {
      at = space(simple_value(at));
    }
    while (at != nullptr && *at == ')') {
      if (--depth == 0) return at + 1;
      at = space(at + 1);
    }
    if (at == nullptr) return nullptr;
    if (*at != ',') return unexpected(at, "a comma or \")\"");
    at = space(at + 1);
    if (at == nullptr) return nullptr;
  }
}

inline char* Indexer::simple_value(char* at) {
  switch (*at) {
    case '#':
      return entity_number(at, skip_digits(at + 1));
    case '$':
    case '*':
      return at + 1;
    case '\'':
      return string(at);
    case '"':
      return delimited(at);
    case '.':
      return is_digit(at[1]) ? number(at) : delimited(at);
    default:
      return number(at);
  }
}

inline char* Indexer::entity_number(const char* at, char* end) {
  if (end == at + 1) return unexpected(end, "a number after \"#\"");
  if (end - at - 1 > max_whole_digits) return fail(at, "an entity number has more than 19 digits");
  return end;
}

inline char* Indexer::number(char* at) {
  char* digits = at + (*at == '-' || *at == '+' ? 1 : 0);
  char* end = skip_digits(digits);
  const bool has_digit = end != digits || (*end == '.' && is_digit(end[1]));
  if (*end == '.') end = skip_fraction(end + 1);
  if (!has_digit || *end == '#') return unexpected(end == end_ ? end : at, "a value");

  // Fewer digits than these cannot overflow, which spares converting nearly every number here.
  bool may_overflow = end - digits > 200;
  if (*end == 'E' || *end == 'e') {
    char* exponent = end + (end[1] == '-' || end[1] == '+' ? 2 : 1);
    end = skip_digits(exponent);
    if (end == exponent) return unexpected(end == end_ ? end : at, "a value");
    may_overflow = may_overflow || end - exponent > 2;
  }
  return may_overflow ? finite_number(at, end) : end;
}

char* Indexer::finite_number(const char* at, char* end) {
  const std::string_view text(at, static_cast<std::size_t>(end - at));
  return parse_finite(text) ? end : fail(at, "the number " + quoted_excerpt(text) + " is not finite");
}

char* Indexer::string(char* at) {
  for (char* quote = at;;) {
    quote = static_cast<char*>(std::memchr(quote + 1, '\'', static_cast<std::size_t>(end_ - quote - 1)));
    if (quote == nullptr) return fail(at, "a string starts here and never ends; the file may be cut short");

    // The standard's escape for a section sign, \S\', holds a lone apostrophe. Put the sign itself there, padded with
    // NULs, so that later readers may count apostrophes.
    const bool after_shift = quote - at > 3 && quote[-1] == '\\' && quote[-2] == 'S' && quote[-3] == '\\';
    if (after_shift && (quote[1] == '\'' ? ends_argument(quote[2]) : !ends_argument(quote[1]))) {
      std::copy_n("\xC2\xA7\0\0", 4, quote - 3);
    } else if (quote[1] == '\'') {
      ++quote;
    } else {
      return quote + 1;
    }
  }
}

// An enumeration between dots, or a binary between double quotes.
char* Indexer::delimited(char* at) {
  char* end = skip_name(at);
  if (*end != *at) return unexpected(end == end_ ? end : at, "a value");
  return end + 1;
}

inline char* Indexer::space(char* at) {
  return at == nullptr || (*at > ' ' && *at != '/') ? at : blanks_and_comments(at);
}

char* Indexer::blanks_and_comments(char* at) {
  while (at != nullptr) {
    while (is_blank(*at)) ++at;
    if (*at != '/' || at[1] != '*') break;
    at = comment(at);
  }
  return at;
}

char* Indexer::comment(char* at) {
  const std::size_t close = rest(at).find("*/", 2);
  if (close == std::string_view::npos)
    return fail(at, "a comment starts here and never ends; the file may be cut short");
  char* end = at + close + 2;
  std::replace_if(
      at, end, [](char c) { return !is_blank(c); }, ' ');
  return end;
}

inline char* Indexer::symbol(char* at, char wanted) {
  at = space(at);
  if (at == nullptr) return nullptr;
  return *at == wanted ? at + 1 : unexpected(at, std::array{'"', wanted, '"', '\0'}.data());
}

char* Indexer::keyword(char* at, std::string_view wanted) {
  at = space(at);
  if (at == nullptr) return nullptr;
  return at_keyword(at, wanted) ? at + wanted.size() : unexpected(at, wanted);
}

bool Indexer::at_keyword(const char* at, std::string_view word) const {
  return equal_ignoring_case(rest(at).substr(0, word.size()), word) && !is_name_character(at[word.size()]);
}

char* Indexer::type_name(char* at, std::uint32_t& type) {
  constexpr std::size_t common_prefix = 3;  // "IFC"
  std::uint32_t& recent =
      recent_types_[(word_at(at + common_prefix) * 0x9E3779B97F4A7C15 >> 54U) % recent_types_.size()];
  const std::string& known = file_.types_[recent].name;
  if (recent != complex_type && rest(at).starts_with(known) && !is_name_character(at[known.size()])) {
    type = recent;
    return at + known.size();
  }

  const std::string_view name(at, skip_name(at));
  const auto [entry, added] = type_indices_.try_emplace(type_id(name), static_cast<std::uint32_t>(file_.types_.size()));
  if (added) file_.types_.push_back({entry->first, std::string(name)});
  type = recent = entry->second;
  return at + name.size();
}

char* Indexer::fail(const char* at, std::string_view cause) {
  const std::string entity = open_entity_ ? ", in #" + std::to_string(*open_entity_) : "";
  const std::size_t line = line_at(file_.text_, static_cast<std::size_t>(at - begin_));
  error_ = {"line " + std::to_string(line) + entity + ": " + std::string(cause)};
  return nullptr;
}

char* Indexer::unexpected(const char* at, std::string_view expected) {
  const std::string_view token = token_at(rest(at));
  if (token.size() == rest(at).size()) {
    return fail(at, "the file is cut short: it ends where " + std::string(expected) + " should follow");
  }
  if (spells_non_finite(token)) return fail(at, "the number " + quoted_excerpt(token) + " is not finite");
  return fail(at, "expected " + std::string(expected) + ", but found " + quoted_excerpt(rest(at)));
}

}  // namespace impinge::detail::spf
