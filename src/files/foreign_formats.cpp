#include "files/foreign_formats.h"

#include "text/characters.h"

namespace impinge::detail {
namespace {

struct ForeignFormat {
  std::string_view signature;  ///< what such a file starts with, if that is telling
  std::string_view extension;
  const char* explanation;
};

constexpr const char* revit_advice = "this is a Revit file; export IFC from Revit (File > Export > IFC)";
constexpr const char* navisworks_advice =
    "this is a Navisworks file; export IFC from the programs that its models were made in";
constexpr const char* archive_advice = "this is a compressed archive; unpack it, or pack the model as an .ifczip";
constexpr const char* xml_advice = "this is ifcXML; export the model as a plain .ifc file";

constexpr ForeignFormat foreign_formats[] = {
    {"version https://git-lfs", "", "this is a Git LFS pointer, not the model; run \"git lfs pull\" to fetch it"},
    {"AC10", ".dwg", "this is a DWG drawing; export IFC from the program that made it, or else OBJ, STL or glTF"},
    {"AutoCAD Binary DXF", ".dxf",
     "this is a DXF drawing; export IFC from the program that made it, or else OBJ or STL"},
    {"", ".rvt", revit_advice},
    {"", ".rfa", revit_advice},
    {"#LcUStream", ".nwd", navisworks_advice},
    {"", ".nwc", navisworks_advice},
    {"", ".nwf", navisworks_advice},
    {"", ".dgn", "this is a MicroStation file; export IFC from it"},
    {"\xD0\xCF\x11\xE0", "", "this is a Revit or other Windows document; export IFC from the program that made it"},
    {"", ".pln", "this is an Archicad project; save it as IFC"},
    {"", ".skp", "this is a SketchUp model; export IFC, OBJ or glTF from it"},
    {"3D Geometry File Format", ".3dm", "this is a Rhino model; export OBJ, STL or glTF from it"},
    {"Kaydara FBX", ".fbx", "this is an FBX file; export glTF or OBJ instead"},
    {"BLENDER", ".blend", "this is a Blender file; export IFC, glTF or OBJ from it"},
    {"", ".ifcxml", xml_advice},
    {"", ".ifcx", "this is IFC5; export the model as IFC2X3, IFC4 or IFC4X3"},
    {"%PDF", ".pdf", "this is a PDF document, not a model"},
    {"\x1F\x8B", "", archive_advice},
    {"7z\xBC\xAF", "", archive_advice},
    {"Rar!", "", archive_advice},
};

/// The first lines as lower-case text, from the first character that is not blank.
std::string opening_text(std::string_view bytes) {
  constexpr std::size_t enough = 4096;
  std::string text = lower_ascii(without_byte_order_mark(bytes.substr(0, enough)));
  return text.erase(0, text.find_first_not_of(" \t\r\n"));
}

}  // namespace

bool looks_like_step(std::string_view bytes) {
  const std::string text = opening_text(bytes);
  return text.starts_with("iso-10303-21") || text.starts_with("/*");
}

bool looks_like_zip(std::string_view bytes) { return bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6"); }

std::optional<std::string> explain_foreign_format(std::string_view bytes, std::string_view extension) {
  if (bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF") == std::string_view::npos) return "the file is empty";
  if (bytes.find_first_not_of('\0') == std::string_view::npos) {
    return "the file holds only zeros; it was not copied or saved completely";
  }
  if (const Result<> usable = refuse_utf16(bytes); !usable) return usable.error().message;
  if (const std::string text = opening_text(bytes); text.starts_with('<')) {
    const auto has = [&](std::string_view word) { return text.find(word) != std::string::npos; };
    if (has("<html") || has("<!doctype html") || has("<head") || has("<body")) {
      return R"(this is a web page, not the model; download the file itself (the "raw" or "download" link))";
    }
    if (has("ifcxml") || has("iso_10303_28")) return xml_advice;
  }
  for (const ForeignFormat& format : foreign_formats) {
    if (!format.signature.empty() && bytes.starts_with(format.signature)) return format.explanation;
    if (!format.extension.empty() && extension == format.extension) return format.explanation;
  }
  return std::nullopt;
}

}  // namespace impinge::detail
