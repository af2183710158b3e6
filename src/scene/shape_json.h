#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "impinge/base/result.h"
#include "impinge/shape/shape.h"

namespace impinge {

/// Reads a shape, ignoring unknown keys. A mesh's `file` is taken relative to `folder`. An error starts with the keys
/// that lead to the fault, as in "children[2].shape: radius: is missing".
Result<Shape> shape_from_json(const nlohmann::json& object, const std::filesystem::path& folder = {});

/// Writes every key, and a mesh's triangles in full. Reading it back gives the same bits.
nlohmann::ordered_json shape_to_json(const Shape& shape);

/// Reads the optional `position` and `rotation` of `object`. A quaternion that has unit length keeps its bits.
Result<Pose> pose_from_json(const nlohmann::json& object);

}  // namespace impinge
