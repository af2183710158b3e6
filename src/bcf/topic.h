#pragma once

#include <string>
#include <vector>

#include "impinge/clash/report.h"

namespace impinge {

struct BcfComment {
  std::string guid;
  std::string time;  ///< empty if the decision has none
  std::string text;
};

/// What a group says as a topic, in either version of BCF.
struct BcfTopic {
  std::string guid;
  std::string viewpoint_guid;
  std::string title;
  std::string status;
  std::string priority;
  std::string assignee;
  std::string description;
  std::vector<std::string> labels;
  std::vector<std::string> files;
  std::vector<BcfComment> comments;
};

BcfTopic topic_for(const Report& report, const Group& group);

}  // namespace impinge
