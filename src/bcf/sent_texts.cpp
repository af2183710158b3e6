#include "bcf/sent_texts.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "clash/review/stable_id.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge::detail::bcf {
namespace {

constexpr std::string_view sending_lead = "When sent: assignee ";
constexpr std::string_view checksum_lead = "Impinge checksum ";
constexpr std::size_t checksum_digits = 6;  ///< for each of the title, the priority and the description
constexpr std::string_view assignees_lead = "Assigned to ";

constexpr std::string_view spaces = " \t\r\n";
constexpr std::size_t nowhere = std::string_view::npos;

/// Where `phrase` ends if it stands at `start`, wherever a tool has broken the lines.
std::size_t end_of_phrase(std::string_view text, std::size_t start, std::string_view phrase) {
  if (text[start] != phrase.front()) return nowhere;
  for (const char c : phrase) {
    if (c == ' ') continue;
    start = text.find_first_not_of(spaces, start);
    if (start == nowhere || text[start++] != c) return nowhere;
  }
  return start;
}

std::size_t find_last_phrase(std::string_view text, std::string_view phrase) {
  for (std::size_t start = text.size(); start-- > 0;) {
    if (end_of_phrase(text, start, phrase) != nowhere) return start;
  }
  return nowhere;
}

std::string checksum_of(std::string_view text) {
  return stable_id({lower_ascii(trimmed(words_of(text)))}).substr(0, checksum_digits);
}

/// Takes the checksum out of a description, and returns its digits.
std::string take_checksum(std::string& description) {
  const std::size_t start = find_last_phrase(description, checksum_lead);
  if (start == nowhere) return {};
  std::string digits;
  std::size_t end = end_of_phrase(description, start, checksum_lead);
  for (; end < description.size() && digits.size() < 3 * checksum_digits; ++end) {
    if (spaces.find(description[end]) == nowhere) digits += description[end];
  }
  description.erase(start, end - start);
  return digits;
}

std::set<std::string> words_by_line(const std::string& text) {
  std::set<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.insert(words_of(line));
  return lines;
}

}  // namespace

std::string description_of(const Topic& topic, std::vector<std::string> lines,
                           const std::vector<std::string>& assignees) {
  if (assignees.size() > 1) lines.push_back(std::string(assignees_lead) + joined(assignees, ", "));
  lines.push_back(std::string(sending_lead) + (assignees.empty() ? "none" : topic.assignee) + "; due " +
                  (topic.due.empty() ? "none" : topic.due) + "; status " + topic.status + '.');
  const std::string checksum =
      checksum_of(topic.title) + checksum_of(topic.priority) + checksum_of(joined(lines, "\n"));
  lines.insert(lines.end() - 1, std::string(checksum_lead) + checksum);
  return joined(lines, "\n");
}

std::string words_of(std::string_view text) {
  std::string words = without_controls(text);
  std::erase_if(words, [](char c) { return spaces.find(c) != nowhere; });
  return words;
}

std::string sending_line(const Topic& topic) {
  std::string_view rest = topic.description;
  rest.remove_prefix(std::min(rest.size(), find_last_phrase(rest, sending_lead)));
  for (std::size_t at = rest.find(';'); at != nowhere; at = rest.find(';', at + 1)) {
    const std::size_t status = end_of_phrase(rest, at, "; status");
    if (status == nowhere) continue;
    std::istringstream pieces(std::string(rest.substr(0, rest.find_first_of("\r\n", rest.find('.', status)))));
    std::vector<std::string> line;
    for (std::string piece; std::getline(pieces, piece);) line.emplace_back(trimmed(piece));
    return joined(line, " ");
  }
  return {};
}

std::string assignees_line(const Topic& topic) {
  const std::string_view text = topic.description;
  const std::size_t start = text.rfind('\n' + std::string(assignees_lead));
  if (start == nowhere) return {};
  return std::string(trimmed(text.substr(start, text.find_first_of("\r\n", start + 1) - start)));
}

bool was_sent_with_assignee(std::string_view line, std::string_view assignee) {
  // Servers write addresses in lower case.
  return lower_ascii(words_of(line)).starts_with(lower_ascii(words_of(sending_lead) + words_of(assignee) + ";due"));
}

bool was_sent_with_due(std::string_view line, std::string_view due) {
  return words_of(line).find(";due" + std::string(due) + ';') != nowhere;
}

bool has_status_as_sent(const Topic& topic) {
  return lower_ascii(words_of(sending_line(topic))).find(";status" + lower_ascii(words_of(topic.status)) + '.') !=
         nowhere;
}

std::optional<Edits> edits_of(const Topic& topic) {
  std::string description = topic.description;
  const std::string digits = take_checksum(description);
  if (digits.size() != 3 * checksum_digits) return std::nullopt;
  const auto differs = [&](std::size_t k, const std::string& text) {
    return !text.empty() && digits.substr(k * checksum_digits, checksum_digits) != checksum_of(text);
  };
  return Edits{topic.title != "Untitled" && differs(0, topic.title), differs(1, topic.priority),
               differs(2, description)};
}

std::string added_lines(const Topic& topic, const std::string& ours) {
  std::string description = topic.description;
  take_checksum(description);
  // Some tools cut a long text short.
  std::string bare = ours;
  take_checksum(bare);
  if (words_of(ours).starts_with(words_of(topic.description)) || words_of(bare).starts_with(words_of(description))) {
    return {};
  }
  const std::set<std::string> known = words_by_line(ours);
  std::vector<std::string> lines;
  std::istringstream stream(description);
  for (std::string line; std::getline(stream, line);) {
    const std::string words = words_of(line);
    if (!words.empty() && !known.contains(words)) lines.emplace_back(trimmed(line));
  }
  return joined(lines, "\n");
}

}  // namespace impinge::detail::bcf
