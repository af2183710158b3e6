#pragma once

#include <cstdint>
#include <vector>

#include "impinge/query/contact_set.h"
#include "impinge/world/body.h"

namespace impinge {

/// Two bodies that are close enough to need testing, by `BodyId::index`. Static bodies come first in a pair, then
/// kinematic ones, dynamic ones, and last sensors and rays; among equals, the lower index.
struct BodyPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;

  /// Stays the same for as long as the two stay close, and is below `WorldCounts::pair_slots`.
  std::uint32_t record = 0;

  friend constexpr bool operator==(const BodyPair&, const BodyPair&) = default;
};

enum class ContactChange : std::uint8_t { begin, end };

/// Two bodies began or ceased to touch. Each begin is followed by exactly one end, with the same `a`, `b` and `sensor`.
struct ContactEvent {
  ContactChange change = ContactChange::begin;
  BodyId a;  ///< in an end event, either handle may be stale
  BodyId b;
  bool sensor = false;  ///< `b` is a sensor or a ray

  friend constexpr bool operator==(const ContactEvent&, const ContactEvent&) = default;
};

struct ContactHistory {
  std::uint32_t age = 0;      ///< how many updates have carried the point over; 0 when it is new
  double normal_impulse = 0;  ///< what the solver last left on it, in N s

  friend constexpr bool operator==(const ContactHistory&, const ContactHistory&) = default;
};

/// Where two bodies touch. No contact in it is `ContactKind::separated`.
struct BodyContacts {
  BodyId a;
  BodyId b;
  bool sensor = false;  ///< one of the two is a sensor or a ray
  ContactSet contacts;
  std::vector<ContactHistory> history;  ///< one for each contact
};

}  // namespace impinge
