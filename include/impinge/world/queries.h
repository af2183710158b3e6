#pragma once

#include <cstdint>
#include <functional>

#include "impinge/query/cast.h"
#include "impinge/query/ray.h"
#include "impinge/world/body.h"

namespace impinge {

/// Which bodies a query on the whole world sees. It never sees a ray.
struct QueryFilter {
  std::uint32_t mask = 0xffffffff;     ///< those whose `layers` share a bit with this
  bool sensors = false;                ///< sensors too
  BodyId except;                       ///< not this one, such as the body that asks
  std::function<bool(BodyId)> accept;  ///< if given, only those for which it is true
};

/// The body that a ray met.
struct BodyRayHit {
  BodyId body;  ///< the default for a miss
  RayHit hit;   ///< where it was met
};

/// In the contact, A is the shape that was cast and B the body.
struct BodyCastHit {
  BodyId body;  ///< the default for a miss
  CastHit hit;  ///< when and where it was met
};

/// In the contact, A is the shape that was asked about and B the body.
struct NearestBody {
  BodyId body;      ///< the nearest, or the deepest
  Contact contact;  ///< how the two stand
};

}  // namespace impinge
