#pragma once

#include <span>
#include <vector>

#include "ifc/geometry/profiles.h"

// The profiles of a tapered or sectioned solid, which are joined point by point.
namespace impinge::detail::ifc::geometry {

/// A larger arc has more sides, which would join a corner of one profile to a side of the next, so all get as many as
/// the largest needs, if that makes them alike.
std::vector<meshing::Profile> read_joined_profiles(const std::vector<Record>& sources, meshing::Fineness fineness);

/// Rings with unlike numbers of points are joined by share of the way round, which is only sure if they have one shape.
void match_ends(const Record& solid, std::span<meshing::Region, 2> ends);

/// Notes if the matched `ends`, of these two classes, twist where the standard does not say which corners are joined.
void note_a_twist(const Record& solid, spf::TypeId start, spf::TypeId end, std::span<const meshing::Region, 2> ends);

}  // namespace impinge::detail::ifc::geometry
