#pragma once

#include <pugixml.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/report/bcf.h"

// What the XML files of a BCF archive have in common.
namespace impinge::detail::bcf {

/// Reads any encoding that XML allows, and drops the prefixes of namespaces. No entity of a DTD is expanded.
Result<> parse_xml(std::string_view bytes, pugi::xml_document& document);

/// The text of an element or of an attribute, as valid UTF-8 with no space around it.
std::string text_of(pugi::xml_node node);
std::string text_of(pugi::xml_attribute attribute);

/// The items of a list in any version: each child `item`, and those within each child `list`. A `list` with no
/// `item` in it is itself one, as before version 3.0, unless it is empty.
std::vector<pugi::xml_node> items_of(pugi::xml_node parent, const char* list, const char* item);

/// `text` as a GUID in lower case, with hyphens and no braces. What is no GUID gives one that depends only on it.
std::string as_guid(std::string_view text);

/// The last part of `path` as a name that any system can unpack, and that is none of BCF's own.
std::string plain_file_name(std::string_view path);

std::string xml_bytes(const pugi::xml_document& document);

/// These add nothing for a blank text, which version 3.0 refuses.
void add_text(pugi::xml_node parent, const char* name, std::string_view text);
void add_attribute(pugi::xml_node node, const char* name, std::string_view text);

pugi::xml_node add_with_guid(pugi::xml_node parent, const char* name, std::string_view guid);

/// Version 3.0 wraps each list in an element, where 2.1 has the items alone.
pugi::xml_node add_list(pugi::xml_node parent, const char* name, BcfVersion version);

}  // namespace impinge::detail::bcf
