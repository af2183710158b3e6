#include "ifc/geometry/joined_profiles.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "ifc/schema/schema.h"

namespace impinge::detail::ifc::geometry {

using meshing::Fineness;
using meshing::Profile;
using meshing::Region;

namespace {

bool have_like_points(const std::vector<Profile>& profiles) {
  return std::ranges::all_of(profiles, [&](const Profile& profile) {
    return std::ranges::equal(profile, profiles[0], {}, &Region::ring_ends, &Region::ring_ends);
  });
}

/// Whether two rings of as many points differ only in size and place. They are compared at the smaller's size.
bool have_one_shape(meshing::Ring a, meshing::Ring b, double slack) {
  const auto size_of = [](const meshing::Ring& ring) {
    double size = 0;
    for (const meshing::Vec2& point : ring) size = std::max(size, length(point - ring[0]));
    return size;
  };
  if (size_of(a) > size_of(b)) a.swap(b);
  const double scale = size_of(a) / size_of(b);
  return std::ranges::equal(a, b, [&](const meshing::Vec2& p, const meshing::Vec2& q) {
    return length((p - a[0]) - (q - b[0]) * scale) <= slack;
  });
}

/// The standard says which corner goes to which only for a derived end, or for two of one parameterised class.
bool names_corners(spf::TypeId start, spf::TypeId end) {
  const bool is_drawn =
      end == type_id("IfcArbitraryClosedProfileDef") || end == type_id("IfcArbitraryProfileDefWithVoids");
  return end == type_id("IfcDerivedProfileDef") || (start == end && !is_drawn);
}

/// Whether the sides that are joined turn, on the whole, by more than 30 degrees.
bool is_twisted(const Region& start, const Region& end) {
  double along = 0;
  double across = 0;
  for (std::size_t i = 1; i < start.ring_ends()[0]; ++i) {
    const meshing::Vec2 from = start.points()[i] - start.points()[i - 1];
    const meshing::Vec2 to = end.points()[i] - end.points()[i - 1];
    along += dot(from, to);
    across += cross(from, to);
  }
  return std::sqrt(3.0) * std::abs(across) > along;
}

}  // namespace

std::vector<Profile> read_joined_profiles(const std::vector<Record>& sources, Fineness fineness) {
  constexpr std::size_t most_sides = 384;  // enough for a radius of 7 m
  const auto read_each = [&] {
    std::vector<Profile> profiles;
    profiles.reserve(sources.size());
    for (const Record& source : sources) profiles.push_back(read_profile(source, fineness));
    return profiles;
  };
  std::vector<Profile> plain = read_each();
  if (have_like_points(plain)) return plain;
  while ((fineness.min_sides *= 2) <= most_sides) {
    if (std::vector<Profile> finer = read_each(); have_like_points(finer)) return finer;
  }
  return plain;
}

void match_ends(const Record& solid, std::span<Region, 2> ends) {
  const std::array given{ends[0], ends[1]};
  Region::match(ends);
  for (std::size_t i = 0; i < given[0].ring_ends().size(); ++i) {
    if (given[0].ring(i).size() != given[1].ring(i).size() &&
        !have_one_shape(ends[0].ring(i), ends[1].ring(i), 2 * solid.context().fineness().tolerance)) {
      solid.note("its profiles' corners do not pair up, so its taper is a guess");
    }
  }
}

void note_a_twist(const Record& solid, spf::TypeId start, spf::TypeId end, std::span<const Region, 2> ends) {
  if (!names_corners(start, end) && is_twisted(ends[0], ends[1]))
    solid.note("its profiles start at unlike corners, so it is twisted");
}

}  // namespace impinge::detail::ifc::geometry
