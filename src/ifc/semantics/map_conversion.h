#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ifc/step/file.h"
#include "impinge/model/model.h"

namespace impinge::detail::ifc {

/// The model context's WorldCoordinateSystem, in metres. With no map conversion, it is where the file's coordinates
/// stand in a frame that the project's files share.
Pose read_world_origin(const spf::File& file, double metres);

/// From IfcMapConversion or IfcRigidOperation, or else from IFC2X3's ePSet_MapConversion. `metres` is the file's unit
/// of length. One that cannot be used adds a warning.
std::optional<MapConversion> read_map_conversion(const spf::File& file, double metres,
                                                 std::vector<std::string>& warnings);

}  // namespace impinge::detail::ifc
