#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/clash/report.h"
#include "impinge/clash/topic.h"
#include "impinge/model/model.h"

namespace impinge {

/// The versions of the BIM Collaboration Format that are written.
enum class BcfVersion {
  v2_1,  ///< which most tools read
  v3_0,  ///< the newest
};

/// How `to_bcf` writes.
struct BcfOptions {
  BcfVersion version = BcfVersion::v2_1;  ///< of the archive
  std::string author = "Impinge";         ///< of the topics, and of comments that name none
  std::string time;  ///< when the topics were last modified, in UTC, as "2026-03-01T09:30:00Z"; empty means now

  /// If the report is a narrowed one: the report that it was narrowed from. A part of a group then gets a topic of its
  /// own, so that a reply lands on that part alone.
  const Report* whole = nullptr;
};

/// The bytes of a BCF archive with a topic for each group, a closed one for each group that is resolved, and the
/// report's `topics`. `report` must come from checking `model`.
Result<std::string> to_bcf(const Report& report, const Model& model, const BcfOptions& options = {},
                           const Executor& executor = {});

/// The topics of an archive in BCF 2.0, 2.1 or 3.0. docs/bcf.md states the limits.
Result<std::vector<Topic>> topics_from_bcf(std::string_view archive);

/// Reads them from a file. An error names the file.
Result<std::vector<Topic>> read_bcf(const std::filesystem::path& path);

/// What `merge_topics` did.
struct TopicsMerged {
  std::size_t matched = 0;  ///< how many topics are about clashes of the report
  std::size_t kept = 0;     ///< how many are about something else, and are now in `Report::topics`
  std::size_t changed = 0;  ///< how many clashes' decisions changed
  std::size_t claimed = 0;  ///< how many clashes are said to be closed, which the next check settles
};

/// Adds the topics' comments, assignees and due dates to the decisions of the clashes that they are about, and keeps
/// the other topics whole. It approves nothing, and merging the same topics again changes nothing.
TopicsMerged merge_topics(Report& report, const std::vector<Topic>& topics);

}  // namespace impinge
