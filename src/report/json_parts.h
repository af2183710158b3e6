#pragma once

#include <array>
#include <string>

#include "impinge/clash/names.h"
#include "json/json_writer.h"

// What a report and a schedule of openings write alike. Each adds members to the object that is open.
namespace impinge::detail {

inline void write_text_if_any(JsonWriter& out, std::string_view key, const std::string& text) {
  if (!text.empty()) out.key(key).text(text);
}

inline void write_box(JsonWriter& out, const Aabb& box) {
  if (!box.is_empty()) out.key("box").list(std::array{box.min, box.max}, [&](const Vec3& p) { out.point(p); });
}

template <typename Labelled>
void write_label(JsonWriter& out, const Labelled& element) {
  out.key("id").text(element.id);
  out.key("type").text(element.type);
  out.key("name").text(element.name);
  out.key("file").text(element.file);
}

inline void write_element(JsonWriter& out, const ReportedElement& element) {
  write_label(out, element);
  write_text_if_any(out, "storey", element.storey);
  write_text_if_any(out, "type_name", element.type_name);
  if (element.discipline) out.key("discipline").text(name_of(*element.discipline));
  if (element.key != element.id) out.key("key").text(element.key);
  if (!element.notes.empty()) out.key("notes").list(element.notes, [&](const std::string& note) { out.text(note); });
  write_box(out, element.box);
}

inline void write_location(JsonWriter& out, const Location& where) {
  out.key("location").open('{');
  write_text_if_any(out, "storey", where.storey);
  write_text_if_any(out, "grid", where.grid);
  write_text_if_any(out, "space", where.space);
  out.close('}');
}

}  // namespace impinge::detail
