#pragma once

#include <type_traits>

#include "impinge/clash/topic.h"

namespace impinge::detail {

/// Calls `field(key, member)` for each member of a topic or of a part of one, so that JSON's reader and writer agree.
template <typename Part, typename Field>
void for_each_topic_field(Part& part, const Field& field) {
  using Kind = std::remove_const_t<Part>;
  if constexpr (requires { part.guid; }) field("guid", part.guid);
  if constexpr (std::is_same_v<Kind, Topic>) {
    field("title", part.title), field("type", part.type), field("status", part.status);
    field("priority", part.priority), field("stage", part.stage), field("description", part.description);
    field("assignee", part.assignee), field("due", part.due), field("created", part.created);
    field("author", part.author), field("modified", part.modified), field("modified_by", part.modified_by);
    field("index", part.index), field("server_id", part.server_id), field("labels", part.labels);
    field("links", part.links), field("related", part.related), field("models", part.models);
    field("documents", part.documents), field("comments", part.comments), field("viewpoints", part.viewpoints);
    field("files", part.files), field("clashes", part.clashes);
  } else if constexpr (std::is_same_v<Kind, TopicComment>) {
    field("time", part.time), field("author", part.author), field("text", part.text);
    field("viewpoint", part.viewpoint), field("modified", part.modified), field("modified_by", part.modified_by);
  } else if constexpr (std::is_same_v<Kind, TopicViewpoint>) {
    field("xml", part.xml), field("snapshot", part.snapshot), field("index", part.index);
  } else if constexpr (std::is_same_v<Kind, TopicDocument>) {
    field("file", part.file), field("url", part.url), field("description", part.description);
    field("snippet_type", part.snippet_type), field("snippet_schema", part.snippet_schema);
  } else if constexpr (std::is_same_v<Kind, TopicModel>) {
    field("name", part.name), field("time", part.time), field("url", part.url), field("file", part.file);
    field("project", part.project), field("structure", part.structure);
  } else {
    field("name", part.name), field("content", part.content);
  }
}

}  // namespace impinge::detail
