#include "clash/review/stable_id.h"

#include <algorithm>
#include <cstdint>

namespace impinge::detail {

std::string stable_id(std::initializer_list<std::string_view> parts) {
  // FNV-1a, with each part's length first so that no two lists run together into the same bytes.
  constexpr std::uint64_t prime = 0x100000001b3;
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::string_view part : parts) {
    hash = (hash ^ part.size()) * prime;
    for (const char c : part) hash = (hash ^ static_cast<unsigned char>(c)) * prime;
  }
  // People type the first digits, which FNV alone leaves alike for texts that differ only at the end.
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
  std::string digits(16, '0');
  for (std::size_t i = 0; i < 16; ++i) digits[i] = "0123456789abcdef"[hash >> (60 - 4 * i) & 15];
  return digits;
}

std::string clash_id(std::string_view rule, std::string_view key_a, std::string_view key_b) {
  // The letter keeps spreadsheets from reading it as a number.
  return 'c' + stable_id({rule, std::min(key_a, key_b), std::max(key_a, key_b)}).substr(0, 15);
}

std::string stable_guid(std::string_view kind, std::string_view id) {
  std::string guid = stable_id({"high", kind, id}) + stable_id({"low", kind, id});
  guid[12] = '8';  // the version for UUIDs of one's own making
  guid[16] = "89ab"[guid[16] & 3];
  for (const std::size_t place : {20, 16, 12, 8}) guid.insert(place, 1, '-');
  return guid;
}

}  // namespace impinge::detail
