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

/// From the last `lead` to the end of its line.
std::string line_from(const std::string& text, std::string_view lead) {
  const std::size_t start = text.rfind(lead);
  return start == std::string::npos ? "" : text.substr(start, text.find_first_of("\r\n", start + 1) - start);
}

std::string checksum_of(std::string_view text) {
  return stable_id({lower_ascii(trimmed(words_of(text)))}).substr(0, checksum_digits);
}

/// Takes the checksum out of a description, and returns its digits.
std::string take_checksum(std::string& description) {
  const std::size_t start = description.rfind(checksum_lead);
  if (start == std::string::npos) return {};
  std::string digits = description.substr(start + checksum_lead.size(), 3 * checksum_digits);
  description.erase(start, checksum_lead.size() + digits.size());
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

std::string on_one_line(std::string_view text) {
  std::string line = without_controls(trimmed(text));
  std::ranges::replace_if(
      line, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  return line;
}

std::string words_of(std::string_view text) {
  std::string words = without_controls(text);
  std::erase_if(words, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  return words;
}

std::string sending_line(const Topic& topic) { return line_from(topic.description, sending_lead); }

std::string assignees_line(const Topic& topic) {
  return std::string(trimmed(line_from(topic.description, '\n' + std::string(assignees_lead))));
}

bool was_sent_with_assignee(std::string_view line, std::string_view assignee) {
  // Servers write addresses in lower case.
  return lower_ascii(line).starts_with(lower_ascii(std::string(sending_lead) + on_one_line(assignee) + "; due "));
}

bool was_sent_with_due(std::string_view line, std::string_view due) {
  return line.find("; due " + std::string(due) + ';') != std::string_view::npos;
}

bool has_status_as_sent(const Topic& topic) {
  return lower_ascii(sending_line(topic)).find("; status " + lower_ascii(topic.status) + '.') != std::string::npos;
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
