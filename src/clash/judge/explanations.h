#pragma once

#include "clash/judge/party.h"

namespace impinge::detail {

/// The relation between two elements that accounts for their result, if there is one. It accounts for any result that
/// is not hard, and for an overlap only as far as docs/listing.md says.
std::optional<Link> explaining_link(const Model& model, const Party& a, const Party& b, const Measurement& measured,
                                    const SharedSpace& shared, double tolerance);

}  // namespace impinge::detail
