#pragma once

#include <string>
#include <string_view>

#include "impinge/character/character.h"

// A character as JSON of the format "impinge-character", to keep beside its saved world. These are in the library
// `impinge::scene`.

namespace impinge {

/// Every field, with the handles that it has in its world. Fails for a character that is not valid.
Result<std::string> to_json(const Character& character);

/// Reads back the same bits. Refuses text that is cut short, lacks a key or was changed, and names the cause.
Result<Character> character_from_json(std::string_view text);

}  // namespace impinge
