#include "clash/resolve/places.h"

namespace impinge::detail {

Location Places::locate(const Clash& clash) const { return {clash.a.storey.empty() ? clash.b.storey : clash.a.storey}; }

std::string Places::grid_toward(const Vec3& /*point*/, const Vec3& /*direction*/) const { return {}; }

}  // namespace impinge::detail
