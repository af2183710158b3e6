#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/base/vec3.h"
#include "impinge/report/bcf.h"

namespace impinge::detail::bcf {

/// An element, as BCF names it.
struct Component {
  std::string ifc_guid;
  std::string system;  ///< the tool, or the mesh file, that gave it `tool_id`
  std::string tool_id;
};

struct Camera {
  bool is_orthogonal = false;
  Vec3 position;
  Vec3 forward{0, 1, 0};
  Vec3 up{0, 0, 1};
  double height = 60;       ///< of the view: in degrees, or in metres if it is orthogonal
  double aspect = 4.0 / 3;  ///< width over height
};

/// A picture that stands in the model.
struct Bitmap {
  bool is_jpeg = false;
  std::string file;
  Vec3 centre;
  Vec3 normal;
  Vec3 up;
  double height = 0;
};

/// A `VisualizationInfo`, apart from its version.
struct Viewpoint {
  std::vector<Component> selection;
  bool shows_all = true;                                  ///< its `DefaultVisibility`
  std::vector<Component> exceptions;                      ///< to that
  std::array<bool, 3> hints{};                            ///< whether spaces, their boundaries and openings are shown
  std::map<std::string, std::vector<Component>> colours;  ///< by six or eight hexadecimal digits
  std::optional<Camera> camera;
  std::vector<std::array<Vec3, 2>> lines;
  std::vector<std::array<Vec3, 2>> clipping_planes;  ///< a point of each, and the direction of what it hides
  std::vector<Bitmap> bitmaps;
};

/// Reads version 2.0, 2.1 or 3.0.
Result<Viewpoint> parse_viewpoint(std::string_view xml);

/// Valid in `version`: 2.1 narrows the field of view, and 3.0 needs a camera. With no version it is 3.0 as it stands.
std::string viewpoint_xml(Viewpoint viewpoint, std::string_view guid, std::optional<BcfVersion> version = {});

}  // namespace impinge::detail::bcf
