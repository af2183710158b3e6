// BCF archives. Whatever is read must merge without approving, settle after one merge, and survive being handed on.
// A zip's checksums stop most mutations, so an input that is no archive is packed as a markup and as a viewpoint.

#include "archive/zip_archive.h"
#include "bcf/archive.h"
#include "fuzzing.h"
#include "impinge/report/bcf.h"
#include "impinge/report/json.h"

namespace impinge::fuzzing {

using namespace detail;

namespace {

void check_archive(const std::string& bytes) {
  const Result<std::vector<Topic>> topics = topics_from_bcf(bytes);
  if (!topics) return check_refusal(topics.error());
  Report report{.clashes = {{.id = "c", .group = "g", .a = {.id = "wall"}, .b = {.id = "beam"}}},
                .groups = {{.id = "g", .clashes = {0}}}};
  merge_topics(report, *topics);
  const std::optional<Decision>& decision = report.clashes[0].decision;
  require(!decision || decision->status == DecisionStatus::open, "a reply gives no verdict");
  require(merge_topics(report, *topics).changed == 0, "merging again changes no decision");
  const Result<Report> stored = report_from_json(to_json(report));
  require(stored && stored->topics == report.topics && stored->replies == report.replies, "a report keeps its topics");
  for (const BcfVersion version : {BcfVersion::v2_1, BcfVersion::v3_0}) {
    const Result<std::vector<Topic>> again = topics_from_bcf(*bcf::to_archive(report.topics, {version}));
    require(again && again->size() == report.topics.size(), "topics that are handed on can be read");
  }
}

}  // namespace
}  // namespace impinge::fuzzing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace impinge;
  const std::string input = fuzzing::as_text(data, size);
  if (input.starts_with("PK")) {
    fuzzing::check_archive(input);
    return 0;
  }
  const std::string pair = "<V><Components><Component IfcGuid='wall'/><Component IfcGuid='beam'/></Components></V>";
  fuzzing::check_archive(*detail::to_zip({{"a/markup.bcf", input}, {"a/viewpoint.bcfv", pair}, {"Spec.pdf", "text"}}));
  fuzzing::check_archive(
      *detail::to_zip({{"a/markup.bcf", "<M><Topic/></M>"}, {"a/viewpoint.bcfv", input}, {"a/logo.png", "png"}}));
  return 0;
}
