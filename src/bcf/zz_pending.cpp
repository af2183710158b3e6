// Stands in until the BCF reader and merge_topics are defined. Delete it then.
#include "impinge/report/bcf.h"

namespace impinge {

[[gnu::weak]] Result<std::vector<Topic>> topics_from_bcf(std::string_view) { return std::vector<Topic>(); }
[[gnu::weak]] TopicsMerged merge_topics(Report&, const std::vector<Topic>&) { return {}; }

}  // namespace impinge
