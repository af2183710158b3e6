#include "impinge/report/bcf.h"

#include <algorithm>
#include <optional>

#include "bcf/xml.h"
#include "bcf/zip_archive.h"
#include "clash/wording.h"
#include "picture/snapshot.h"
#include "text/phrases.h"

namespace impinge {
namespace {

bool was_made_from(const Report& report, const Model& model) {
  const auto is_there = [&](const ReportedElement& element) {
    return element.index && *element.index < model.elements.size() && model.elements[*element.index].key == element.key;
  };
  return std::all_of(report.clashes.begin(), report.clashes.end(),
                     [&](const Clash& clash) { return is_there(clash.a) && is_there(clash.b); });
}

}  // namespace

Result<std::string> to_bcf(const Report& report, const Model& model, const BcfOptions& options,
                           const Executor& executor) {
  if (!was_made_from(report, model)) return Error{"BCF needs the report that checking this very model gave"};
  BcfOptions filled = options;
  if (filled.time.empty()) filled.time = time_now();
  if (trimmed(filled.author).empty()) filled.author = BcfOptions{}.author;
  if (!is_utc_time(filled.time)) return Error{in_quotes(filled.time) + " is not a time such as 2026-03-01T09:30:00Z"};

  constexpr std::size_t entries_per_topic = 4;
  const SnapshotPainter painter(model, report);
  std::vector<BcfTopic> topics(report.groups.size());
  std::vector<std::optional<Error>> failures(topics.size());
  std::vector<ZipEntry> entries(entries_per_topic * topics.size());
  executor.for_each(topics.size(), [&](std::size_t i) {
    const Group& group = report.groups[i];
    Result<Snapshot> snapshot =
        executor.stop_requested() ? Error{"the export was stopped", ErrorCode::stopped} : painter.paint(group);
    if (!snapshot) {
      failures[i] = snapshot.error();
      return;
    }
    const BcfTopic& topic = topics[i] = topic_for(report, group);
    ZipEntry* entry = &entries[entries_per_topic * i];
    entry[0] = {topic.guid + '/'};
    entry[1] = {topic.guid + "/markup.bcf", bcf_markup_xml(topic, filled)};
    entry[2] = {topic.guid + "/viewpoint.bcfv",
                bcf_viewpoint_xml(topic, model, sides_of(report, group), snapshot->camera, filled.version)};
    entry[3] = {topic.guid + "/snapshot.png", std::move(snapshot->png)};
  });
  for (const std::optional<Error>& failure : failures) {
    if (failure) return *failure;
  }
  if (filled.version == BcfVersion::v3_0) {
    entries.insert(entries.begin(), {"extensions.xml", bcf_extensions_xml(topics, filled)});
  }
  entries.insert(entries.begin(), {"bcf.version", bcf_version_xml(filled.version)});
  return to_zip(entries);
}

}  // namespace impinge
