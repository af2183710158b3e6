#pragma once

#include "clash/judge/party.h"
#include "impinge/clash/issue.h"

namespace impinge::detail {

/// What a result calls for, and how much it matters. docs/issues.md has the rules.
Harm harm_of(const Party& a, const Party& b, const Measurement& measured, const SharedSpace& shared, double tolerance);

}  // namespace impinge::detail
