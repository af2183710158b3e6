#pragma once

#include <vector>

#include "impinge/clash/topic.h"

namespace impinge::detail {

/// Adds `topic` to a list that is in the order of its GUIDs. If the list has it, the later one's fields hold, and the
/// comments, viewpoints, documents and files of both stay. Returns whether the list changed.
bool add_topic(std::vector<Topic>& topics, Topic topic);

}  // namespace impinge::detail
