// Reads BCF-XML 2.0, 2.1 and 3.0. Tools mix the versions' forms, so each form is taken in any of them.

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "archive/zip_archive.h"
#include "bcf/viewpoint.h"
#include "bcf/xml.h"
#include "clash/review/stable_id.h"
#include "files/files.h"
#include "impinge/report/bcf.h"
#include "text/characters.h"
#include "text/dates.h"
#include "text/phrases.h"

namespace impinge::detail::bcf {
namespace {

constexpr std::uint64_t max_archive_bytes = 1'000'000'000;
constexpr std::uint64_t max_xml_bytes = 32'000'000;
constexpr std::size_t max_entries = 500'000;
constexpr std::size_t max_topic_parts = 10'000;

/// Tools on Windows write backslashes, and do not mind case.
std::string entry_key(std::string_view path) {
  std::string key = lower_ascii(path);
  std::ranges::replace(key, '\\', '/');
  return std::filesystem::path(key).lexically_normal().relative_path().generic_string();
}

std::string read_time(pugi::xml_node node) {
  const auto time = parse_time(text_of(node));
  return time ? utc_text(*time) : "";
}

/// Empty if the node names none.
std::string read_guid(pugi::xml_node node) {
  const std::string text = text_of(node.attribute("Guid"));
  return text.empty() ? text : as_guid(text);
}

std::vector<std::string> read_texts(pugi::xml_node parent, const char* list, const char* item) {
  std::vector<std::string> texts;
  for (const pugi::xml_node node : items_of(parent, list, item)) texts.push_back(text_of(node));
  std::erase(texts, "");
  return texts;
}

/// Reads on past a fault, and keeps the first.
class ArchiveReader {
 public:
  explicit ArchiveReader(ZipReader zip) : zip_(std::move(zip)) {
    for (std::size_t i = 0; i < zip_.names().size(); ++i) entries_.emplace(entry_key(zip_.names()[i]), i);
  }

  Result<std::vector<Topic>> topics() {
    // Someone who zips the folder, and not its content, puts all of it one level down.
    const auto version =
        std::ranges::find_if(entries_, [](const auto& entry) { return file_name_of(entry.first) == "bcf.version"; });
    if (version != entries_.end()) read_root(version->first);
    std::vector<Topic> topics;
    for (const auto& [key, index] : entries_) {
      if (file_name_of(key) == "markup.bcf" && !fault_) topics.push_back(read_topic(key));
    }
    if (fault_) return *fault_;
    if (topics.empty() && version == entries_.end()) return Error{"this zip archive is no BCF file: it has no topic"};
    std::ranges::stable_sort(topics, {}, &Topic::guid);
    return topics;
  }

 private:
  /// Empty if it is missing.
  std::string unpack(const std::string& key, std::uint64_t most = max_archive_bytes) {
    const auto entry = entries_.find(key);
    if (entry == entries_.end() || fault_) return {};
    Result<std::string> content = zip_.unpack(entry->second, most);
    if (!content) fault_ = content.error();
    return content ? *std::move(content) : std::string();
  }

  void refuse(const std::string& key, const Error& error) {
    if (!fault_) fault_ = Error{"in " + json_string(cut_to(key, 100)) + ": " + error.message, error.code};
  }

  pugi::xml_node read_xml(const std::string& key, pugi::xml_document& document) {
    if (Result<> parsed = parse_xml(unpack(key, max_xml_bytes), document); !parsed) refuse(key, parsed.error());
    return document.document_element();
  }

  void read_root(const std::string& version_key) {
    root_ = version_key.substr(0, version_key.rfind('/') + 1);
    pugi::xml_document document;
    const std::string version = text_of(read_xml(version_key, document).attribute("VersionId"));
    if (parse_finite(version) >= 4) {
      refuse(version_key, {"BCF " + version + " is not read; export it as 2.1 or 3.0", ErrorCode::unsupported});
    }
    if (!entries_.contains(root_ + "documents.xml")) return;
    for (const pugi::xml_node node : items_of(read_xml(root_ + "documents.xml", document), "Documents", "Document")) {
      document_names_[read_guid(node)] = text_of(node.child("Filename"));
    }
  }

  /// A reference starts from its topic's folder, or in some tools from the root. Empty if there is no such entry.
  std::string find(const std::string& reference) const {
    for (const std::string& start : {folder_, root_}) {
      std::string key = entry_key(start + reference);
      if (!key.ends_with('/') && entries_.contains(key)) return key;
    }
    return {};
  }

  /// Adds an entry to the topic's files, once, and returns its name there. Empty if there is no such entry.
  std::string attach(Topic& topic, const std::string& reference, const std::string& wanted_name = {}) {
    const std::string key = find(reference);
    if (key.empty()) return {};
    const auto [known, is_new] =
        attached_.try_emplace(key, plain_file_name(wanted_name.empty() ? reference : wanted_name));
    std::string& name = known->second;
    if (!is_new) return name;
    if (!names_.insert(lower_ascii(name)).second) name = stable_id({key}) + '-' + name;
    topic.files.push_back({name, unpack(key)});
    return name;
  }

  void read_viewpoint(Topic& topic, std::string guid, const std::string& reference, const std::string& snapshot,
                      const std::string& index) {
    const std::string key = find(reference);
    const std::string xml = key.empty() ? key : unpack(key, max_xml_bytes);
    if (guid.empty()) guid = stable_guid("foreign", topic.guid + xml + snapshot);
    const std::string extension = lower_extension(snapshot).starts_with(".jp") ? ".jpg" : ".png";
    TopicViewpoint kept{guid, "", attach(topic, snapshot, guid + extension), index};
    if (!xml.empty()) {
      Result<Viewpoint> viewpoint = parse_viewpoint(xml);
      if (!viewpoint) return refuse(key, viewpoint.error());
      for (Bitmap& bitmap : viewpoint->bitmaps) bitmap.file = attach(topic, bitmap.file);
      std::erase_if(viewpoint->bitmaps, [](const Bitmap& bitmap) { return bitmap.file.empty(); });
      kept.xml = viewpoint_xml(*std::move(viewpoint), guid);
    }
    if (!kept.xml.empty() || !kept.snapshot.empty()) topic.viewpoints.push_back(std::move(kept));
  }

  void read_viewpoints(Topic& topic, pugi::xml_node parent) {
    for (const pugi::xml_node node : items_of(parent, "Viewpoints", "ViewPoint")) {
      read_viewpoint(topic, read_guid(node), text_of(node.child("Viewpoint")), text_of(node.child("Snapshot")),
                     text_of(node.child("Index")));
    }
  }

  static void read_comments(Topic& topic, pugi::xml_node parent) {
    std::string status_time;
    const bool has_status = !topic.status.empty();
    for (const pugi::xml_node node : items_of(parent, "Comments", "Comment")) {
      TopicComment comment{read_guid(node),
                           read_time(node.child("Date")),
                           text_of(node.child("Author")),
                           text_of(node.child("Comment")),
                           read_guid(node.child("Viewpoint")),
                           read_time(node.child("ModifiedDate")),
                           text_of(node.child("ModifiedAuthor"))};
      if (comment.guid.empty()) {
        comment.guid = stable_guid("foreign", stable_id({topic.guid, comment.time, comment.author, comment.text}));
      }
      // In version 2.0 the latest comment may hold the topic's status.
      if (!has_status && node.child("VerbalStatus") && comment.time >= status_time) {
        topic.status = text_of(node.child("VerbalStatus"));
        status_time = comment.time;
      }
      topic.comments.push_back(std::move(comment));
    }
  }

  void read_references(Topic& topic, pugi::xml_node header, pugi::xml_node node) {
    const auto place = [&](auto& item, const std::string& reference, const std::string& name = {}) {
      item.file = attach(topic, reference, name);
      if (item.file.empty()) item.url = reference;
    };
    for (const pugi::xml_node file : items_of(header, "Files", "File")) {
      topic.models.push_back({.name = text_of(file.child("Filename")),
                              .time = read_time(file.child("Date")),
                              .project = text_of(file.attribute("IfcProject")),
                              .structure = text_of(file.attribute("IfcSpatialStructureElement"))});
      place(topic.models.back(), text_of(file.child("Reference")));
    }
    for (const pugi::xml_node item : items_of(node, "DocumentReferences", "DocumentReference")) {
      TopicDocument document{.guid = read_guid(item), .description = text_of(item.child("Description"))};
      if (const std::string guid = text_of(item.child("DocumentGuid")); !guid.empty()) {
        place(document, "documents/" + guid, document_names_[as_guid(guid)]);
      } else {
        place(document, text_of(item.child("Url")) + text_of(item.child("ReferencedDocument")));
      }
      if (document.guid.empty()) {
        document.guid =
            stable_guid("foreign", stable_id({topic.guid, document.file, document.url, document.description}));
      }
      topic.documents.push_back(std::move(document));
    }
    if (const pugi::xml_node snippet = node.child("BimSnippet"); !text_of(snippet.child("Reference")).empty()) {
      const std::string type = text_of(snippet.attribute("SnippetType"));
      topic.documents.push_back({.guid = stable_guid("snippet", topic.guid),
                                 .snippet_type = type.empty() ? "Unknown" : type,
                                 .snippet_schema = text_of(snippet.child("ReferenceSchema"))});
      place(topic.documents.back(), text_of(snippet.child("Reference")));
    }
  }

  Topic read_topic(const std::string& key) {
    folder_ = key.substr(0, key.rfind('/') + 1);
    attached_.clear();
    names_.clear();
    pugi::xml_document document;
    const pugi::xml_node markup = read_xml(key, document);
    const pugi::xml_node node = markup.child("Topic");
    if (!node) refuse(key, {"it has no Topic"});
    const auto text = [&](const char* name) { return text_of(node.child(name)); };
    Topic topic{.guid = read_guid(node),
                .title = text("Title"),
                .type = text_of(node.attribute("TopicType")),
                .status = text_of(node.attribute("TopicStatus")),
                .priority = text("Priority"),
                .stage = text("Stage"),
                .description = text("Description"),
                .assignee = text("AssignedTo"),
                .due = text("DueDate"),
                .created = read_time(node.child("CreationDate")),
                .author = text("CreationAuthor"),
                .modified = read_time(node.child("ModifiedDate")),
                .modified_by = text("ModifiedAuthor"),
                .index = text("Index"),
                .server_id = text_of(node.attribute("ServerAssignedId")),
                .labels = read_texts(node, "Labels", "Label"),
                .links = read_texts(node, "ReferenceLinks", "ReferenceLink")};
    if (topic.guid.empty()) topic.guid = as_guid(std::filesystem::path(key).parent_path().filename().string());
    // Tools on .NET write the first day of the year 1 for no date.
    if (!is_date(topic.due.substr(0, 10)) || topic.due < "1900") topic.due.clear();
    for (const pugi::xml_node other : items_of(node, "RelatedTopics", "RelatedTopic")) {
      if (std::string guid = read_guid(other); !guid.empty()) topic.related.push_back(std::move(guid));
    }
    for (const pugi::xml_node parent : {markup, node}) {
      read_comments(topic, parent);
      read_viewpoints(topic, parent);
    }
    // Older tools leave the markup silent on the one viewpoint that version 1.0 had.
    if (topic.viewpoints.empty()) read_viewpoint(topic, "", "viewpoint.bcfv", "snapshot.png", "");
    std::ranges::stable_sort(topic.comments, {}, &TopicComment::time);
    read_references(topic, markup.child("Header"), node);
    if (topic.comments.size() + topic.viewpoints.size() + topic.documents.size() + topic.files.size() >
        max_topic_parts) {
      refuse(key, {"it has more than " + with_thousands(max_topic_parts) + " comments, viewpoints, documents and files",
                   ErrorCode::unsupported});
    }
    return topic;
  }

  ZipReader zip_;
  std::map<std::string, std::size_t> entries_;         // by `entry_key`
  std::map<std::string, std::string> document_names_;  // by GUID
  std::string root_;
  std::optional<Error> fault_;

  // Of the topic that is being read.
  std::string folder_;
  std::map<std::string, std::string> attached_;  // from an entry's key to its name among the files
  std::set<std::string> names_;                  // those names, in lower case
};

}  // namespace
}  // namespace impinge::detail::bcf

namespace impinge {

using namespace detail;

Result<std::vector<Topic>> topics_from_bcf(std::string_view archive) {
  if (!archive.starts_with("PK")) return Error{"this is no BCF file, which is a zip archive"};
  Result<ZipReader> zip = ZipReader::open(archive, bcf::max_archive_bytes);
  if (!zip) return zip.error();
  if (zip->names().size() > bcf::max_entries) {
    return Error{"the archive has more than " + with_thousands(bcf::max_entries) + " entries", ErrorCode::unsupported};
  }
  return bcf::ArchiveReader(*std::move(zip)).topics();
}

Result<std::vector<Topic>> read_bcf(const std::filesystem::path& path) {
  const Result<std::string> bytes = read_file(path, bcf::max_archive_bytes);
  if (!bytes) return bytes.error();
  Result<std::vector<Topic>> topics = topics_from_bcf(*bytes);
  return topics ? std::move(topics) : in_file(path, topics.error());
}

}  // namespace impinge
