#pragma once

#include <cstddef>
#include <vector>

#include "impinge/clash/report.h"

namespace impinge::app {

/// What a coordinator wants first: the counts, the worst `rows` groups and clashes, and what was not checked.
void print_summary(const Report& report, std::size_t rows);

/// The counts by status, and the changes and decisions if there are any.
void print_counts(const Report& report);

void print_groups(const Report& report, std::size_t rows);

/// The fix of a group that has one, with every element that it names.
void print_fix(const Group& group);

/// The BCF topics that are about no clash.
void print_topics(const Report& report, std::size_t rows);

/// With `in_full`, each clash also gets its comments and its notes.
void print_clashes(const std::vector<const Clash*>& clashes, bool in_full);

/// What could hide a clash: exclusions, and elements that were not checked or only in part.
void print_omissions(const Report& report, std::size_t rows);

}  // namespace impinge::app
