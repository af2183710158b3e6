#pragma once

#include <filesystem>

#include "impinge/mesh_file/mesh_file.h"

namespace impinge::detail::robot_file {

/// The scene of a COLLADA file as one mesh, in metres. As in ROS, the file's `up_axis` turns nothing. Throws `Failure`.
MeshFile read_collada(const std::filesystem::path& path);

}  // namespace impinge::detail::robot_file
