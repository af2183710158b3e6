#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "impinge/shape/shape.h"
#include "json/json_place.h"

namespace impinge::detail {

/// The shapes read so far, by their JSON, so that bodies and parts share a mesh whatever its scale.
using KnownShapes = std::map<std::string, Shape>;

/// Reads a shape, ignoring unknown keys. A mesh's `file` is taken relative to `folder`. A fault throws a `Failure`.
Shape shape_from_json(const JsonPlace& object, const std::filesystem::path& folder, KnownShapes& known, int level = 0);
Shape shape_from_json(const JsonPlace& object, const std::filesystem::path& folder);

/// Those that a shape of this valid `type` may have.
std::vector<const char*> keys_of_shape(const std::string& type);

/// Writes every key, and a mesh's triangles in full. Reading it back gives the same bits.
nlohmann::ordered_json shape_to_json(const Shape& shape);

/// Reads the optional `position` and `rotation` of `object`. A quaternion that has unit length keeps its bits.
Pose pose_from_json(const JsonPlace& object);

}  // namespace impinge::detail
