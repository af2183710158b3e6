#include "ifc/geometry/revit_sweeps.h"

#include <charconv>

#include "ifc/geometry/shared.h"
#include "ifc/schema/schema.h"

namespace impinge::detail::ifc::geometry {
namespace {

/// The exporter's version 26.1.1 has the profile the standard's way. It is also an add-in that is kept up for the three
/// releases before, so those may have it either way.
constexpr int first_upright_release = 2026;
constexpr int first_release_in_doubt = 2023;

bool is_centred_circle(const Record& profile) {
  const bool is_circle =
      profile.type() == type_id("IfcCircleProfileDef") || profile.type() == type_id("IfcCircleHollowProfileDef");
  return is_circle && length(read_frame(profile, 2).shift) <= meshing::same_point;
}

}  // namespace

int release_of_revit(const spf::Entity& application) {
  int year = 0;
  const std::string version = application[1].text();
  if (application[3].text() == "Revit") std::from_chars(version.data(), version.data() + version.size(), year);
  return year;
}

std::optional<RevitProfileX> revit_profile_x(const Record& solid) {
  const int release = solid.context().shared().revit_release;
  const spf::Entity surface = solid[5].entity();
  if (release == 0 || surface.type() != type_id("IfcSurfaceOfLinearExtrusion") ||
      surface[0].entity()[2].entity() != solid[2].entity()) {
    return std::nullopt;
  }
  // Autodesk's exporter always gives the surface this depth. Variants of it that do not have also mended the turn.
  if (surface[3].number() != 1) return RevitProfileX::outward;
  if (release >= first_release_in_doubt && release <= first_upright_release && !is_centred_circle(solid.child(0))) {
    solid.note("its profile may be a quarter turn out, as exporters for Revit " + std::to_string(release) + " differ");
  }
  return release < first_upright_release ? RevitProfileX::along_z : RevitProfileX::outward;
}

}  // namespace impinge::detail::ifc::geometry
