#pragma once

#include <cstdint>
#include <vector>

#include "impinge/query/contact_set.h"
#include "impinge/world/body.h"

namespace impinge {

/// Two bodies that are close enough to need testing, by `BodyId::index`. Static bodies come first in a pair, then
/// kinematic ones, dynamic ones, and last sensors and rays; among equals, the lower index.
struct BodyPair {
  std::uint32_t a = 0;  ///< the index of the body that comes first
  std::uint32_t b = 0;  ///< the other's

  /// Stays the same for as long as the two stay close, and is below `WorldCounts::pair_slots`.
  std::uint32_t record = 0;

  /// Equal in every field.
  friend constexpr bool operator==(const BodyPair&, const BodyPair&) = default;
};

/// What happened between two bodies.
enum class ContactChange : std::uint8_t {
  begin,  ///< they touch, and did not before
  end,    ///< they no longer touch, or one was removed
};

/// Two bodies began or ceased to touch. Each begin is followed by exactly one end, with the same `a`, `b` and `sensor`.
struct ContactEvent {
  ContactChange change = ContactChange::begin;  ///< which of the two
  BodyId a;                                     ///< in an end event, either handle may be stale
  BodyId b;                                     ///< they are in the order of `BodyPair`
  bool sensor = false;                          ///< `b` is a sensor or a ray

  /// Where they met, in the world frame. Like all that follows, it is zero in an end event.
  Vec3 point;
  Vec3 normal;         ///< unit, from `a` to `b`
  double speed = 0;    ///< m/s at which they closed along the normal, there; negative if they were parting
  double impulse = 0;  ///< N s along the normal in this step, with any bounce; 0 for a sensor, or without a step

  std::uint64_t user_data_a = 0;  ///< `a`'s, in an end event too, and even if it has been removed
  std::uint64_t user_data_b = 0;  ///< `b`'s

  /// Equal in every field.
  friend constexpr bool operator==(const ContactEvent&, const ContactEvent&) = default;
};

/// What a point of contact has been through.
struct ContactHistory {
  std::uint32_t age = 0;      ///< how many updates have carried the point over; 0 when it is new
  double normal_impulse = 0;  ///< what the solver last left on it, in N s

  /// Equal in every field.
  friend constexpr bool operator==(const ContactHistory&, const ContactHistory&) = default;
};

/// Where two bodies touch. No contact in it is `ContactKind::separated`.
struct BodyContacts {
  BodyId a;                             ///< A in each contact
  BodyId b;                             ///< B in each contact
  bool sensor = false;                  ///< one of the two is a sensor or a ray
  ContactSet contacts;                  ///< the points that touch or overlap
  std::vector<ContactHistory> history;  ///< one for each contact
};

/// One point where two bodies touch, as `World::for_each_contact` shows it.
struct TouchingPoint {
  BodyId a;                ///< A in `contact`
  BodyId b;                ///< B in `contact`
  bool sensor = false;     ///< one of the two is a sensor or a ray
  Contact contact;         ///< never `ContactKind::separated`
  ContactHistory history;  ///< what it has been through
};

}  // namespace impinge
