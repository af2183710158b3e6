#pragma once

#include <vector>

#include "impinge/base/executor.h"
#include "impinge/model/model.h"

namespace impinge::detail {

/// What an element is for, as far as that decides which of its results are listed.
struct ElementRole {
  Discipline discipline = Discipline::unknown;
  bool is_provision = false;  ///< for a void: it asks for a hole, and is no matter
  bool is_covering = false;
  bool is_segment = false;  ///< a length of duct, pipe, cable or carrier
  bool is_fitting = false;
  bool is_member = false;  ///< a beam, column, brace or pile
  bool is_host = false;    ///< a wall, slab or roof, or a part of one: a service may pass through a hole in it
  bool is_device = false;  ///< a socket, light, grille, basin or the like, which is set in what it serves
  bool is_filler = false;  ///< a door or a window
  bool is_furniture = false;
  bool is_embedded = false;  ///< reinforcement or a fastener, whose place is in other fabric
  bool is_own_service =
      false;  ///< a service by its class or system or by what it covers, and not just by its whole or file

  bool is_conduit() const { return is_segment || is_fitting; }
};

inline constexpr ElementRole role_of_a_space{Discipline::architecture};

/// The role of each element of `model`. docs/listing.md says how each gets its discipline.
std::vector<ElementRole> roles_in(const Model& model, const Executor& executor);

}  // namespace impinge::detail
