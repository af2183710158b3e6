#include "bcf/archive.h"

#include <algorithm>
#include <map>
#include <set>

#include "archive/zip_archive.h"
#include "bcf/viewpoint.h"
#include "bcf/xml.h"
#include "clash/review/stable_id.h"
#include "text/dates.h"
#include "text/phrases.h"

namespace impinge::detail::bcf {
namespace {

/// Stands where the schema needs a time and none is known. Unlike the present, it is the same in every export.
constexpr std::string_view unknown_time = "1970-01-01T00:00:00Z";

std::string_view or_else(std::string_view text, std::string_view otherwise) {
  return trimmed(text).empty() ? otherwise : text;
}

void add_time(pugi::xml_node parent, const char* name, std::string_view text, std::string_view otherwise = {}) {
  const auto time = parse_time(text) ? parse_time(text) : parse_time(otherwise);
  if (time) add_text(parent, name, utc_text(*time));
}

/// A due date keeps its offset, which says what day is meant. A bare day is due at noon UTC, the same day nearly
/// everywhere.
void add_due_date(pugi::xml_node parent, const std::string& due) {
  if (!is_date(due.substr(0, 10))) return;
  const std::size_t zone = std::min(due.find_first_of("Z+-", 11), due.size());
  const bool is_whole = parse_time(due) && zone >= 19 && due[10] == 'T' && due[16] == ':' &&
                        due.find_first_of(",z \t\r\n") == std::string::npos &&
                        (due.size() - zone <= 1 || (due.size() - zone == 6 && due.substr(zone + 1) <= "14:00"));
  add_text(parent, "DueDate", is_whole ? due : due.substr(0, 10) + "T12:00:00Z");
}

void add_index(pugi::xml_node parent, const std::string& index) {
  if (index.size() < 10 && index.find_first_not_of("0123456789") == std::string::npos) add_text(parent, "Index", index);
}

class ArchiveWriter {
 public:
  explicit ArchiveWriter(const BcfOptions& options) : options_(options), is_3_(options.version == BcfVersion::v3_0) {}

  void add(const Topic& topic) {
    folder_ = as_guid(topic.guid) + '/';
    if (!entries_.try_emplace(folder_).second) return;
    files_.clear();
    for (const TopicFile& file : topic.files) files_.emplace(file.name, &file.content);

    pugi::xml_document document;
    pugi::xml_node root = document.append_child("Markup");
    if (!topic.models.empty()) add_models(list_in(root.append_child("Header"), "Files"), topic);
    const pugi::xml_node node = add_with_guid(root, "Topic", topic.guid);
    add_fields(node, topic);
    add_documents(node, topic);
    const pugi::xml_node related = list_in(node, "RelatedTopics");
    for (const std::string& guid : topic.related) add_with_guid(related, "RelatedTopic", guid);
    add_comments(list_in(is_3_ ? node : root, "Comments"), topic);
    add_viewpoints(list_in(is_3_ ? node : root, "Viewpoints"), topic);
    entries_[folder_ + "markup.bcf"] = xml_bytes(document);
  }

  Result<std::string> finish() && {
    pugi::xml_document version;
    const pugi::xml_node root = version.append_child("Version");
    add_attribute(root, "VersionId", is_3_ ? "3.0" : "2.1");
    if (!is_3_) add_text(root, "DetailedVersion", "2.1");
    std::vector<ZipEntry> entries{{"bcf.version", xml_bytes(version)}};
    if (is_3_) entries.push_back({"extensions.xml", extensions_xml()});
    if (documents_.first_child()) entries.push_back({"documents.xml", xml_bytes(documents_)});
    for (auto& [name, content] : entries_) entries.push_back({name, std::move(content)});
    return to_zip(entries);
  }

 private:
  pugi::xml_node list_in(pugi::xml_node parent, const char* name) const {
    return add_list(parent, name, options_.version);
  }

  /// Notes a word for extensions.xml, which must list all that are used.
  std::string_view listed(const char* kind, std::string_view word) {
    words_[kind].emplace(word);
    return word;
  }

  std::string extensions_xml() {
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("Extensions");
    for (const auto& [list, kind] : {std::pair{"TopicTypes", "TopicType"},
                                     {"TopicStatuses", "TopicStatus"},
                                     {"Priorities", "Priority"},
                                     {"TopicLabels", "TopicLabel"},
                                     {"Users", "User"},
                                     {"SnippetTypes", "SnippetType"},
                                     {"Stages", "Stage"}}) {
      const pugi::xml_node node = root.append_child(list);
      for (const std::string& word : words_[kind]) add_text(node, kind, word);
    }
    return xml_bytes(document);
  }

  /// Puts one of the topic's files into its folder, and returns its name there. Empty if it has no such file.
  std::string pack(const std::string& file, std::string name = {}) {
    if (!files_.contains(file)) return {};
    if (name.empty()) name = plain_file_name(file);
    entries_.try_emplace(folder_ + name, *files_[file]);
    return name;
  }

  void add_models(pugi::xml_node list, const Topic& topic) {
    for (const TopicModel& model : topic.models) {
      const pugi::xml_node node = list.append_child("File");
      if (is_global_id(model.project)) add_attribute(node, "IfcProject", model.project);
      if (is_global_id(model.structure)) add_attribute(node, "IfcSpatialStructureElement", model.structure);
      const std::string file = pack(model.file);
      if (!file.empty()) add_attribute(node, is_3_ ? "IsExternal" : "isExternal", "false");
      add_text(node, "Filename", model.name);
      add_time(node, "Date", model.time);
      add_text(node, "Reference", or_else(file, model.url));
    }
  }

  void add_fields(pugi::xml_node node, const Topic& topic) {
    if (is_3_) add_attribute(node, "ServerAssignedId", topic.server_id);
    add_attribute(node, "TopicType", listed("TopicType", or_else(topic.type, is_3_ ? "Issue" : "")));
    add_attribute(node, "TopicStatus", listed("TopicStatus", or_else(topic.status, is_3_ ? "Open" : "")));
    const pugi::xml_node links = list_in(node, "ReferenceLinks");
    for (const std::string& link : topic.links) add_text(links, "ReferenceLink", link);
    add_text(node, "Title", or_else(topic.title, "Untitled"));
    add_text(node, "Priority", listed("Priority", topic.priority));
    add_index(node, topic.index);
    const pugi::xml_node labels = list_in(node, "Labels");
    for (const std::string& label : topic.labels)
      add_text(labels, is_3_ ? "Label" : "Labels", listed("TopicLabel", label));
    add_time(node, "CreationDate", topic.created, unknown_time);
    add_text(node, "CreationAuthor", listed("User", or_else(topic.author, options_.author)));
    add_time(node, "ModifiedDate", topic.modified);
    add_text(node, "ModifiedAuthor", listed("User", topic.modified_by));
    add_due_date(node, topic.due);
    add_text(node, "AssignedTo", listed("User", topic.assignee));
    add_text(node, "Stage", listed("Stage", topic.stage));
    add_text(node, "Description", topic.description);
  }

  /// Version 3.0 keeps documents apart from the topics, under a GUID.
  std::string shelve(const std::string& file) {
    std::string guid = stable_guid("document", folder_ + file);
    if (!entries_.try_emplace("documents/" + guid, *files_[file]).second) return guid;
    if (entries_.try_emplace("documents/").second) documents_.append_child("DocumentInfo").append_child("Documents");
    add_text(add_with_guid(documents_.first_child().first_child(), "Document", guid), "Filename",
             plain_file_name(file));
    return guid;
  }

  void add_documents(pugi::xml_node topic_node, const Topic& topic) {
    const auto snippet = std::ranges::find_if(topic.documents, [&](const TopicDocument& document) {
      return !trimmed(document.snippet_type).empty() &&
             (files_.contains(document.file) || !trimmed(document.url).empty());
    });
    if (snippet != topic.documents.end()) {
      const pugi::xml_node node = topic_node.append_child("BimSnippet");
      const std::string file = pack(snippet->file);
      add_attribute(node, "SnippetType", listed("SnippetType", snippet->snippet_type));
      add_attribute(node, is_3_ ? "IsExternal" : "isExternal", file.empty() ? "true" : "false");
      add_text(node, "Reference", or_else(file, snippet->url));
      add_text(node, "ReferenceSchema", or_else(snippet->snippet_schema, "Unknown"));
    }
    const pugi::xml_node list = list_in(topic_node, "DocumentReferences");
    for (auto document = topic.documents.begin(); document != topic.documents.end(); ++document) {
      if (document == snippet) continue;
      const pugi::xml_node node = add_with_guid(list, "DocumentReference", document->guid);
      const bool is_inside = files_.contains(document->file);
      if (is_3_) {
        add_text(node, is_inside ? "DocumentGuid" : "Url", is_inside ? shelve(document->file) : document->url);
      } else {
        add_attribute(node, "isExternal", is_inside ? "false" : "true");
        add_text(node, "ReferencedDocument", is_inside ? pack(document->file) : document->url);
      }
      add_text(node, "Description", document->description);
    }
  }

  void add_comments(pugi::xml_node list, const Topic& topic) {
    std::set<std::string_view> viewpoints;
    for (const TopicViewpoint& viewpoint : topic.viewpoints) viewpoints.insert(viewpoint.guid);
    // A topic keeps what an edited comment said before, under the same GUID and time. Only its last words go out.
    std::map<std::pair<std::string_view, std::string_view>, const TopicComment*> latest;
    for (const TopicComment& comment : topic.comments) {
      const TopicComment*& kept = latest[{comment.guid, comment.time}];
      if (kept == nullptr || kept->modified < comment.modified) kept = &comment;
    }
    std::set<std::string_view> guids;
    for (const TopicComment& comment : topic.comments) {
      if (latest[{comment.guid, comment.time}] != &comment) continue;
      const bool is_taken = !guids.insert(comment.guid).second;
      pugi::xml_node node = add_with_guid(list, "Comment", is_taken ? comment.guid + comment.time : comment.guid);
      add_time(node, "Date", comment.time, parse_time(topic.created) ? topic.created : unknown_time);
      add_text(node, "Author", listed("User", or_else(comment.author, options_.author)));
      add_text(node, "Comment", comment.text);
      if (!is_3_ && !node.child("Comment")) node.append_child("Comment");
      if (viewpoints.contains(comment.viewpoint)) add_with_guid(node, "Viewpoint", comment.viewpoint);
      add_time(node, "ModifiedDate", comment.modified);
      add_text(node, "ModifiedAuthor", listed("User", comment.modified_by));
    }
  }

  void add_viewpoints(pugi::xml_node list, const Topic& topic) {
    for (const TopicViewpoint& each : topic.viewpoints) {
      // Some importers look only for the names that version 1.0 prescribed.
      const bool is_main = &each == &topic.viewpoints.front();
      const std::string guid = as_guid(each.guid);
      const pugi::xml_node node = add_with_guid(list, is_3_ ? "ViewPoint" : "Viewpoints", guid);
      if (const Result<Viewpoint> viewpoint = parse_viewpoint(each.xml)) {
        for (const Bitmap& bitmap : viewpoint->bitmaps) pack(bitmap.file);
        const std::string name = (is_main ? "viewpoint" : guid) + ".bcfv";
        entries_[folder_ + name] = viewpoint_xml(*viewpoint, guid, options_.version);
        add_text(node, "Viewpoint", name);
      }
      const char* extension = each.snapshot.ends_with(".jpg") ? ".jpg" : ".png";
      add_text(node, "Snapshot", pack(each.snapshot, (is_main ? "snapshot" : guid) + extension));
      add_index(node, each.index);
    }
  }

  const BcfOptions& options_;
  bool is_3_;
  std::map<std::string, std::string> entries_;
  pugi::xml_document documents_;
  std::map<std::string_view, std::set<std::string>> words_{
      {"TopicType", {"Clash"}},
      {"TopicStatus", {"Open", "In Progress", "Reopened", "Resolved", "Closed"}},
      {"Priority", {"Critical", "High", "Medium", "Low"}}};

  // Of the topic that is being written.
  std::string folder_;
  std::map<std::string_view, const std::string*> files_;
};

}  // namespace

Result<std::string> to_archive(const std::vector<Topic>& topics, const BcfOptions& options) {
  ArchiveWriter writer(options);
  for (const Topic& topic : topics) writer.add(topic);
  return std::move(writer).finish();
}

}  // namespace impinge::detail::bcf
