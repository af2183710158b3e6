#pragma once

#include <vector>

#include "impinge/clash/topic.h"
#include "json/json_place.h"
#include "json/json_writer.h"

namespace impinge {

/// Writes the topics as one list.
void write_topics(JsonWriter& json, const std::vector<Topic>& topics);

/// The reverse of `write_topics`. An absent list has no topics.
std::vector<Topic> read_topics(const JsonPlace& list);

}  // namespace impinge
