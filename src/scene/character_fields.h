#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "impinge/scene/scene.h"
#include "scene/fields.h"

namespace impinge::detail {

/// Writes a scene's characters, if it has any. `names` are those of the bodies, by index.
Result<> write_characters(Fields& fields, const Scene& scene, const std::map<std::uint32_t, std::string>& names);

/// Reads them into a scene whose world is made, and adds the bodies that they lack. Unless the world `continues` from
/// its saved state, what they stood on is set aside, since it may have been moved.
void read_characters(Fields& fields, Scene& scene, bool continues);

}  // namespace impinge::detail
