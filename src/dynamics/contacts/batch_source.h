#pragma once

#include <array>

#include "dynamics/contacts/batch.h"
#include "dynamics/contacts/rolling.h"
#include "dynamics/solver/body_frame.h"
#include "impinge/world/state.h"

namespace impinge::detail {

/// Where the lanes of a batch come from.
struct BatchSource {
  struct Side {
    std::array<const BodyFrame*, batch_width> frames{};
    std::array<const CurvedBody*, batch_width> curves{};  ///< null for other bodies
  };

  std::array<const ContactPatch*, batch_width> patches{};
  Wide counts{};  ///< of their points
  Side a, b;
  bool may_roll = false;        ///< some body of it
  bool has_curves = false;      ///< some of `curves` is set
  unsigned bouncing_lanes = 0;  ///< a bit for each in which the solver must see the very points that a bounce did
  double carried = 0;           ///< turns a stored impulse into one for a sub-step
};

/// Gives a batch its rows and masses, and applies the impulses that the last step ended with.
void start_batch(Batch& batch, const BatchSource& source, const BatchContext& context);

}  // namespace impinge::detail
