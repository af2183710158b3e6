#include "model_options.h"

#include "impinge/clash/names.h"

namespace impinge::python {

Alignment to_alignment(Object value) {
  const std::string name = to_text(value, "align");
  if (name == "auto") return Alignment::automatic;
  if (name != "local" && name != "map") raise({R"(align must be "auto", "local" or "map")"});
  return name == "local" ? Alignment::local : Alignment::map;
}

std::optional<double> to_unit(Object name) {
  return name.is_none() ? std::nullopt : std::optional(checked(parse_unit(to_text(name, "units"))));
}

}  // namespace impinge::python
