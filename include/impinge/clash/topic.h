#pragma once

#include <string>
#include <vector>

// A BCF topic, apart from the version that it came in. Times are UTC, as "2026-03-01T09:30:00Z". GUIDs are lower case.
// A text is empty where the topic did not give it.
namespace impinge {

/// What somebody said on a topic.
struct TopicComment {
  std::string guid;         ///< identifies it in every tool
  std::string time;         ///< when it was made
  std::string author;       ///< who made it
  std::string text;         ///< empty if it only shows a viewpoint
  std::string viewpoint;    ///< the GUID of the viewpoint that it is about
  std::string modified;     ///< when it was last edited
  std::string modified_by;  ///< who last edited it

  /// Whether every field is equal.
  bool operator==(const TopicComment&) const = default;
};

/// A view of the models that belongs to a topic.
struct TopicViewpoint {
  std::string guid;      ///< identifies it in every tool
  std::string xml;       ///< its camera, selection, colours and clipping planes: a BCF `VisualizationInfo`
  std::string snapshot;  ///< the name of its picture among `Topic::files`
  std::string index;     ///< its place in the order of viewpoints, in digits

  /// Whether every field is equal.
  bool operator==(const TopicViewpoint&) const = default;
};

/// A file that came with a topic: a snapshot, a bitmap, a document or a snippet.
struct TopicFile {
  std::string name;     ///< without a folder, and unique in its topic
  std::string content;  ///< its bytes; base64 in a JSON report

  /// Whether every field is equal.
  bool operator==(const TopicFile&) const = default;
};

/// A document that a topic refers to, or its snippet of a model. It has either a `file` or a `url`.
struct TopicDocument {
  std::string guid;            ///< identifies the reference in every tool
  std::string file;            ///< its name among `Topic::files`
  std::string url;             ///< where it is, if it was not in the archive
  std::string description;     ///< what it is
  std::string snippet_type;    ///< set if it is the topic's `BimSnippet`, such as "JSON"
  std::string snippet_schema;  ///< the address of a snippet's schema

  /// Whether every field is equal.
  bool operator==(const TopicDocument&) const = default;
};

/// A model that a topic is about.
struct TopicModel {
  std::string name;       ///< its file's name
  std::string time;       ///< its file's date
  std::string url;        ///< where it is, if it was not in the archive
  std::string file;       ///< its name among `Topic::files`, if it was
  std::string project;    ///< the GlobalId of its `IfcProject`
  std::string structure;  ///< the GlobalId of a site, building or storey in it

  /// Whether every field is equal.
  bool operator==(const TopicModel&) const = default;
};

/// An issue as another tool wrote it, with all that it came with.
struct Topic {
  std::string guid;         ///< identifies it in every tool
  std::string title;        ///< one line
  std::string type;         ///< in its project's own words, such as "Clash"
  std::string status;       ///< likewise, such as "Open"
  std::string priority;     ///< likewise, such as "High"
  std::string stage;        ///< likewise, such as "Design"
  std::string description;  ///< any number of lines
  std::string assignee;     ///< who is to act
  std::string due;          ///< by when, as it was written: "2026-03-20T00:00:00+01:00". The day is its first ten bytes
  std::string created;      ///< when it was made
  std::string author;       ///< who made it
  std::string modified;     ///< when it was last changed
  std::string modified_by;  ///< who last changed it
  std::string index;        ///< its place in the order of topics, in digits
  std::string server_id;    ///< the number that a BCF server gave it

  std::vector<std::string> labels;         ///< in its project's own words
  std::vector<std::string> links;          ///< addresses, such as that of its page in another tool
  std::vector<std::string> related;        ///< the GUIDs of other topics
  std::vector<TopicModel> models;          ///< what it is about
  std::vector<TopicDocument> documents;    ///< what it refers to
  std::vector<TopicComment> comments;      ///< oldest first
  std::vector<TopicViewpoint> viewpoints;  ///< the main one first
  std::vector<TopicFile> files;            ///< what the others name

  /// The ids of the clashes that it is about. Empty in `Report::topics`, and never empty in `Report::replies`.
  std::vector<std::string> clashes;

  /// Whether every field is equal.
  bool operator==(const Topic&) const = default;
};

}  // namespace impinge
