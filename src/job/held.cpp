#include "job/held.h"

#include <algorithm>

#include "bcf/sent_texts.h"
#include "files/files.h"
#include "impinge/clash/review.h"
#include "impinge/report/json.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

/// Whether `key` and a colon stand somewhere in `text`, followed by `value`. Within a JSON string they cannot, since
/// the quotes would be escaped.
bool has_member(std::string_view text, std::string_view key, std::string_view value) {
  const auto skip = [](std::string_view rest) {
    return rest.substr(std::min(rest.size(), rest.find_first_not_of(" \t\r\n")));
  };
  for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    const std::string_view rest = skip(text.substr(at + key.size()));
    if (rest.starts_with(':') && skip(rest.substr(1)).starts_with(value)) return true;
  }
  return false;
}

/// A parser would not know a report that is cut short, or that holds the marks of a merge conflict.
std::optional<ReportFormat> format_by_content(std::string_view bytes) {
  if (bytes.starts_with("PK")) {
    // The reader takes the name in any case.
    constexpr std::string_view name = "markup.bcf";
    const auto is_same = [](char given, char lower) { return lower_ascii(given) == lower; };
    const bool has_topic = std::search(bytes.begin(), bytes.end(), name.begin(), name.end(), is_same) != bytes.end();
    return has_topic ? std::optional(ReportFormat::bcf) : std::nullopt;
  }
  if (bytes.starts_with("<!")) return std::nullopt;  // a page, whose script may spell out the same keys
  std::string ascii;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    // A report that was saved as UTF-16 is still somebody's decisions.
    std::remove_copy(bytes.begin(), bytes.end(), std::back_inserter(ascii), '\0');
    bytes = ascii;
  }
  // If a script has sorted the keys, a report that is cut short has lost its `format`.
  const bool is_report = has_member(bytes, R"("format")", R"("impinge-clash")") ||
                         (has_member(bytes, R"("clashes")", "[") && has_member(bytes, R"("decision")", "{"));
  return is_report ? std::optional(ReportFormat::json) : std::nullopt;
}

bool is_by_us_alone(const Topic& topic) {
  const std::string us = BcfOptions{}.author;
  return topic.author == us && (topic.modified_by.empty() || topic.modified_by == us);
}

/// One of our own topics, to which nobody has added.
bool is_as_exported(const Topic& topic) {
  return is_by_us_alone(topic) && topic.comments.empty() && topic.assignee.empty() && topic.due.empty() &&
         topic.viewpoints.size() <= 1 && topic.documents.empty() && topic.links.empty() && topic.stage.empty() &&
         !bcf::edits_of(topic).value_or(bcf::Edits{}).any();
}

}  // namespace

Result<HeldFile> HeldFile::at(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return in_file(path, {"it is a folder", ErrorCode::io});
  if (!std::filesystem::is_regular_file(path, ignored)) return HeldFile(path, {});
  Result<std::string> bytes = read_file(path);
  if (!bytes) return bytes.error();
  return HeldFile(path, *std::move(bytes));
}

HeldFile::HeldFile(std::filesystem::path path, std::string bytes)
    : path_(std::move(path)), bytes_(std::move(bytes)), format_(format_by_content(bytes_)) {}

Error HeldFile::damaged(const Error& cause) const {
  return in_file(path_, {cause.message + ". It may hold decisions, so it was not replaced: mend it, move it away or "
                                         "write to another file",
                         cause.code});
}

Result<> HeldFile::check_replacement(const Report& replacement) const {
  Result<Report> held = is(ReportFormat::json) ? report_from_json(bytes_) : Report{};
  if (!held) return damaged(held.error());
  if (is(ReportFormat::bcf)) {
    held = replacement;
    if (const Result<MergedFile> merged = merge_into(*held, true); !merged) return merged.error();
    // Our own topics are made afresh, and what was said in them is now in the histories. What else others added is not.
    std::erase_if(held->replies, is_by_us_alone);
  }
  const Losses losses = losses_of(*held, replacement);
  if (losses.empty()) return {};
  std::vector<std::string> what;
  if (!losses.clashes.empty()) what.push_back(counted(losses.clashes.size(), "decision"));
  if (!losses.topics.empty()) what.push_back(counted(losses.topics.size(), "BCF topic"));
  if (!losses.keys.empty()) what.push_back(counted(losses.keys.size(), "key") + " that a script added");
  return in_file(path_, {"writing over it would lose " + joined(what, " and ") +
                         ": write to another file, or first take them in with impinge review --merge"});
}

Result<MergedFile> HeldFile::merge_into(Report& report, bool replacing) const {
  const auto refusal = [&](const Error& cause) { return replacing ? damaged(cause) : in_file(path_, cause); };
  const std::size_t archived = report.archived.size();
  const std::size_t topics = report.topics.size();
  MergedFile merged;
  if (replacing && !format_) return merged;
  if (bytes_.starts_with("PK")) {
    Result<std::vector<Topic>> theirs = topics_from_bcf(bytes_);
    if (!theirs) return refusal(theirs.error());
    if (replacing) std::erase_if(*theirs, is_as_exported);
    const TopicsMerged done = merge_topics(report, *theirs);
    merged.decisions = done.changed;
    merged.claimed = done.claimed;
  } else {
    const Result<Report> theirs = report_from_json(bytes_);
    if (!theirs) return refusal(theirs.error());
    merged.decisions = replacing ? take_over(report, *theirs) : merge_decisions(report, *theirs);
  }
  merged.archived = report.archived.size() - std::min(archived, report.archived.size());
  merged.topics = report.topics.size() - std::min(topics, report.topics.size());
  return merged;
}

}  // namespace impinge::detail
