#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace impinge::detail {

/// An object with a line for each member, and for each object in a list.
std::string to_lines(const nlohmann::ordered_json& document);

/// Sixteen hexadecimal digits that follow the values alone: not the layout, the order of keys or how a number is
/// spelled. Stored files hold them, so the rule can never change. Members of `value` named `skipped` are left out.
std::string digest_of(const nlohmann::ordered_json& value, std::string_view skipped = {});

}  // namespace impinge::detail
