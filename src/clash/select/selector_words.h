#pragma once

#include <string>
#include <vector>

// The words of the selector language that come from IFC2X3, IFC4 and IFC4X3. They are known before any model is read,
// so that a misspelling is refused at once, and is told from a class that the model merely lacks.
namespace impinge {

/// Every class of products, and their supertypes, in alphabetical order.
const std::vector<std::string>& selectable_classes();

/// Every attribute that some class of elements has, as doors have OverallWidth.
const std::vector<std::string>& selectable_attributes();

}  // namespace impinge
