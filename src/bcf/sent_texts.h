#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/clash/topic.h"

// The closing lines of an own topic's description, by which what a sender changed is told from what was sent.
namespace impinge::detail::bcf {

/// `lines`, closed by those that record `assignees` and the other fields of `topic`.
std::string description_of(const Topic& topic, std::vector<std::string> lines,
                           const std::vector<std::string>& assignees);

/// The last line of an own topic's description says what assignee, due date and status it was sent with, so that a
/// reply which only repeats them can be told from one that changes them. Empty if it is missing or cut short.
std::string sending_line(const Topic& topic);
bool was_sent_with_assignee(std::string_view line, std::string_view assignee);
bool was_sent_with_due(std::string_view line, std::string_view due);

/// The line of an own topic's description that lists its assignees, if it has several.
std::string assignees_line(const Topic& topic);

/// Whether `topic` is one of ours that comes back with the status that it was sent with.
bool has_status_as_sent(const Topic& topic);

/// A text without its line ends and spaces, which tools rewrite.
std::string words_of(std::string_view text);

/// Which of an own topic's texts differ from those that it was sent with.
struct Edits {
  bool title = false;
  bool priority = false;
  bool description = false;

  bool any() const { return title || priority || description; }
};

/// Told by the checksum in its description, since the report may have changed meanwhile. Nothing if there is none.
std::optional<Edits> edits_of(const Topic& topic);

/// The lines of the description of `topic` that `ours` has not. None if it is only the beginning of `ours`.
std::string added_lines(const Topic& topic, const std::string& ours);

}  // namespace impinge::detail::bcf
