#include "solid/mend/nesting.h"

#include <algorithm>

#include "base/tolerances.h"
#include "solid/cells/polygon.h"
#include "solid/mend/patches.h"
#include "solid/mend/winding.h"

namespace impinge::detail {
namespace {

bool lies_within(const TriangleMesh& mesh, const Shell& inner, const Shell& outer, double seam) {
  const Winding winding(mesh, outer.triangles, outer.watertight);
  return std::all_of(inner.triangles.begin(), inner.triangles.end(), [&](std::uint32_t triangle) {
    const TriangleCorners t = corners_of(mesh, triangle);
    if (is_sliver(t, seam)) return true;
    // A step into the cavity, since its ends may be flush with the outer shell's.
    const Vec3 inward = normalized(area_vector(t)) * (inner.volume > 0 ? -seam : seam);
    return winding.encloses(off_centre(t) + inward);
  });
}

}  // namespace

void nest_cavities(MendedMesh& mended, double seam) {
  std::vector<Shell> shells = std::move(mended.shells);
  mended.shells.clear();
  const auto is_inverted = [](const Shell& shell) { return shell.volume < 0; };
  const auto inverted = static_cast<std::size_t>(std::count_if(shells.begin(), shells.end(), is_inverted));
  const bool mixed = inverted > 0 && inverted < shells.size();
  if (mixed) {
    std::stable_sort(shells.begin(), shells.end(),
                     [](const Shell& a, const Shell& b) { return std::abs(a.volume) > std::abs(b.volume); });
  }
  for (Shell& shell : shells) {
    const auto holds = [&](const Shell& outer) {
      return is_inverted(outer) != is_inverted(shell) &&
             std::abs(shell.volume) < tolerance::cavity_of_shell * std::abs(outer.volume) &&
             inflated(outer.bounds, seam).contains(shell.bounds) && lies_within(mended.mesh, shell, outer, seam);
    };
    const auto outer = mixed ? std::find_if(mended.shells.rbegin(), mended.shells.rend(), holds) : mended.shells.rend();
    if (outer == mended.shells.rend()) {
      mended.shells.push_back(std::move(shell));
      continue;
    }
    outer->triangles.insert(outer->triangles.end(), shell.triangles.begin(), shell.triangles.end());
    outer->volume += shell.volume;
    outer->watertight &= shell.watertight;
  }
  for (Shell& shell : mended.shells) {
    if (is_inverted(shell)) turn_over(mended.mesh, shell.triangles);
    shell.volume = std::abs(shell.volume);
  }
}

}  // namespace impinge::detail
