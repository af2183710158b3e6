// Stands in until merge_topics is defined. Delete it then.
#include "impinge/report/bcf.h"

namespace impinge {

[[gnu::weak]] TopicsMerged merge_topics(Report&, const std::vector<Topic>&) { return {}; }

}  // namespace impinge
