#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

// Ids are stored in users' reports, so what these return can never change.
namespace impinge {

/// Sixteen hexadecimal digits that depend only on `parts`, on any platform.
std::string stable_id(std::initializer_list<std::string_view> parts);

/// The id of a clash, which is the same for either order of the keys.
std::string clash_id(std::string_view rule, std::string_view key_a, std::string_view key_b);

/// A lower-case UUID that depends only on its arguments.
std::string stable_guid(std::string_view kind, std::string_view id);

}  // namespace impinge
