#pragma once

namespace impinge {

/// The trade that an element belongs to. docs/listing.md says how each element gets one.
enum class Discipline {
  structure,       ///< what carries the building: beams, columns, slabs, foundations and load-bearing walls
  architecture,    ///< the rest of the building's fabric, and its furniture
  ventilation,     ///< ducts, and what moves or treats air
  piping,          ///< pipes, and what moves, heats or holds a fluid
  electrical,      ///< cables, their carriers, lights, appliances and controls
  other_services,  ///< a service that the model does not specify further
  unknown,         ///< the model does not tell; it is checked against everything
};

/// Whether it is one of the four building services.
constexpr bool is_service(Discipline discipline) {
  return discipline >= Discipline::ventilation && discipline <= Discipline::other_services;
}

/// Whether it is structure or architecture.
constexpr bool is_fabric(Discipline discipline) { return discipline <= Discipline::architecture; }

}  // namespace impinge
