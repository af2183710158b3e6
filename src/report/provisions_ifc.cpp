// Provisions for voids, as buildingSMART's implementers agreed on them: a proxy with an extruded body and the property
// set Pset_ProvisionForVoid. The file is IFC4, or IFC4X3 where only that can state the map's scale.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "clash/resolve/places.h"
#include "clash/review/stable_id.h"
#include "impinge/clash/wording.h"
#include "impinge/report/openings.h"
#include "text/dates.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

/// A STEP real always has its point.
std::string step_real(double value) {
  std::string text = fmt::format("{}", value + 0.0);
  const std::size_t exponent = std::min(text.find('e'), text.size());
  if (exponent < text.size()) text[exponent] = 'E';
  return text.find('.') == std::string::npos ? text.insert(exponent, ".") : text;
}

/// A label holds 255 characters.
std::string step_text(std::string_view text) {
  const std::string label = cut_to(text, 255);
  std::string out = "'";
  for (std::string_view rest = label; !rest.empty();) {
    const Utf8Character next = first_character(rest);
    const auto code = static_cast<std::uint32_t>(next.code);
    if (code >= ' ' && code <= '~') {
      out.append(code == '\'' || code == '\\' ? 2 : 1, rest.front());
    } else {
      out += code > 0xFFFF ? fmt::format(R"(\X4\{:08X}\X0\)", code) : fmt::format(R"(\X2\{:04X}\X0\)", code);
    }
    rest.remove_prefix(next.size);
  }
  return out + '\'';
}

/// 128 bits in IFC's base 64, which follow from the subject, so that a provision keeps its id from week to week.
std::string step_guid(std::string_view kind, std::string_view subject) {
  constexpr std::string_view digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$";
  std::string hex = '0' + stable_guid(kind, subject);
  std::erase(hex, '-');
  std::string id = "'";
  for (std::size_t at = 0; at < hex.size(); at += 3) {
    const std::size_t bits = std::stoul(hex.substr(at, 3), nullptr, 16);
    id += {digits[bits / 64], digits[bits % 64]};
  }
  return id + '\'';
}

bool is_to_be_cut(const Opening& opening) { return opening.status <= OpeningStatus::too_small; }

/// The file that has the most of the hosts.
Source leading_source(const OpeningSchedule& schedule, const Model& model) {
  std::vector<std::size_t> votes(model.sources.size());
  for (const Opening& opening : schedule.openings) {
    if (opening.host) ++votes.at(model.elements.at(opening.host->index.value()).source);
  }
  return votes.empty() ? Source{} : model.sources[std::ranges::max_element(votes) - votes.begin()];
}

/// A mesh file that was not moved is in the frame of the IFC files, so its provisions must state that frame to stay
/// put.
Source with_frame_stated(Source source, const Model& model) {
  const auto is_in_place = [](const Source& one) { return one.pose == Pose{} && one.stretch == Mat3{}; };
  if (source.facts || !is_in_place(source)) return source;
  const std::vector<Source>& all = model.sources;
  auto first = std::ranges::find_if(all, [](const Source& one) { return one.map_conversion.has_value(); });
  if (first == all.end()) first = std::ranges::find_if(all, [](const Source& one) { return one.facts != nullptr; });
  if (first == all.end() || !is_in_place(*first)) return source;
  source.world_origin = first->world_origin;
  source.map_conversion = first->map_conversion;
  return source;
}

class ProvisionWriter {
 public:
  ProvisionWriter(const OpeningSchedule& schedule, const Model& model)
      : schedule_(schedule), model_(model), source_(with_frame_stated(leading_source(schedule, model), model)) {
    const Vec3 scale = source_.map_conversion.value_or(MapConversion{}).scale;
    is_4x3_ = scale.x != scale.y || scale.x != scale.z;
  }

  std::string write() {
    const std::string project = add_project();
    const auto place = [&](std::string_view kind, const std::string& name, const Vec3& origin,
                           const std::string& rest) {
      return add("{}({},$,{},$,$,{},$,$,.ELEMENT.,{})", kind, own_guid(std::string(kind) + name + rest),
                 step_text(name), placement(origin, {}), rest);
    };
    const std::string site = place("SITE", "Site", {}, "$,$,$,$,$");
    const std::string building = place("BUILDING", "Building", {}, "$,$,$");
    // Storeys may share a name, or have none.
    std::map<std::pair<std::string, double>, std::string> storeys;
    std::vector<std::string> levels;
    for (const Storey& storey : model_.storeys) {
      std::string& level = storeys[{storey.name, storey.height}];
      if (!level.empty()) continue;
      const double height = in_file({source_.pose.position.x, source_.pose.position.y, storey.height}).z;
      levels.push_back(level = place("BUILDINGSTOREY", storey.name, {0, 0, height}, step_real(height)));
    }
    for (const auto& [whole, parts] : {std::pair(project, site), {site, building}, {building, joined(levels, ",")}}) {
      if (!parts.empty()) add("RELAGGREGATES({},$,$,$,{},({}))", own_guid("parts" + whole), whole, parts);
    }
    std::map<std::string, std::vector<std::string>> contents;
    for (const Opening& opening : schedule_.openings) {
      if (!is_to_be_cut(opening)) continue;
      const Storey* storey = storey_at(model_, opening.centre.z);
      contents[storey != nullptr ? storeys[{storey->name, storey->height}] : building].push_back(
          add_provision(opening));
    }
    for (const auto& [container, provisions] : contents)
      add("RELCONTAINEDINSPATIALSTRUCTURE({},$,$,$,({}),{})", own_guid("contents" + container), joined(provisions, ","),
          container);
    // Dated as its hosts are, so that the same models give the same file.
    const std::string date = (source_.exported.empty() ? utc_text({}) : source_.exported).substr(0, 19);
    return fmt::format(
        "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION(('ViewDefinition [ReferenceView]'),'2;1');\n"
        "FILE_NAME('Provisions for voids','{}',(''),(''),'Impinge','Impinge','');\nFILE_SCHEMA(('{}'));\nENDSEC;\n"
        "DATA;\n{}ENDSEC;\nEND-ISO-10303-21;\n",
        date, is_4x3_ ? "IFC4X3_ADD2" : "IFC4", text_);
  }

 private:
  template <typename... Values>
  std::string add(fmt::format_string<const Values&...> entity, const Values&... values) {
    text_ += fmt::format("#{}=IFC{};\n", ++count_, fmt::format(entity, values...));
    return '#' + std::to_string(count_);
  }

  std::string own_guid(const std::string& subject) const { return step_guid("voids", source_.project_id + subject); }

  Vec3 in_file(const Vec3& point) const { return inverse(source_.stretch) * to_local(source_.pose, point); }

  std::string frame(const Vec3& origin, const Mat3& axes) {
    const auto triple = [&](std::string_view kind, const Vec3& v) {
      return add("{}(({},{},{}))", kind, step_real(v.x), step_real(v.y), step_real(v.z));
    };
    const std::string parts[] = {triple("CARTESIANPOINT", origin), triple("DIRECTION", axes.z),
                                 triple("DIRECTION", axes.x)};
    return add("AXIS2PLACEMENT3D({},{},{})", parts[0], parts[1], parts[2]);
  }

  std::string placement(const Vec3& origin, const Mat3& axes) {
    return add("LOCALPLACEMENT($,{})", frame(origin, axes));
  }

  std::string add_project() {
    const std::string metre = add("SIUNIT(*,.LENGTHUNIT.,$,.METRE.)");
    const std::string units = add("UNITASSIGNMENT(({},{}))", metre, add("SIUNIT(*,.PLANEANGLEUNIT.,$,.RADIAN.)"));
    const Pose& origin = source_.map_conversion ? source_.map_conversion->world_origin : source_.world_origin;
    const std::string context = add("GEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,{},$)",
                                    frame(origin.position, to_matrix(origin.rotation)));
    body_ = add("GEOMETRICREPRESENTATIONSUBCONTEXT('Body','Model',*,*,*,*,{},$,.MODEL_VIEW.,$)", context);
    upward_ = add("DIRECTION((0.,0.,1.))");
    centred_ = frame({}, {});
    if (const std::optional<MapConversion>& map = source_.map_conversion) {
      const Vec3 x = rotate(map->pose.rotation, {1, 0, 0});
      const Vec3& at = map->pose.position;
      std::vector<std::string> figures;
      for (const double figure : {at.x, at.y, at.z, x.x, x.y, is_4x3_ ? 1 : map->scale.x})
        figures.push_back(step_real(figure));
      for (std::size_t k = 0; k < 3 && is_4x3_; ++k) figures.push_back(step_real(map->scale[k]));
      add("MAPCONVERSION{}({},{},{})", std::string_view(is_4x3_ ? "SCALED" : ""), context,
          add("PROJECTEDCRS({},$,$,$,$,$,{})", step_text(map->map), metre), joined(figures, ","));
    }
    const std::string name = source_.project_name.empty() ? "Provisions for voids" : source_.project_name;
    return add("PROJECT({},$,{},$,$,$,$,({}),{})", own_guid("project"), step_text(name), context, units);
  }

  std::string add_provision(const Opening& opening) {
    const Mat3 back = inverse(source_.stretch) * to_matrix(inverse(source_.pose.rotation));
    const Vec3 z = back * opening.axis;
    const Vec3 x = back * opening.across;
    const Vec3 y = back * cross(opening.axis, opening.across);
    const std::string width = step_real(opening.width * length(x));
    const std::string height = step_real(opening.height * length(y));
    const std::string depth = step_real(opening.depth * length(z));
    const std::string profile =
        opening.diameter ? add("CIRCLEPROFILEDEF(.AREA.,$,$,{})", step_real(*opening.diameter / 2 * length(x)))
                         : add("RECTANGLEPROFILEDEF(.AREA.,$,$,{},{})", width, height);
    const std::string solid = add("EXTRUDEDAREASOLID({},{},{},{})", profile, centred_, upward_, depth);
    const std::string shape =
        add("PRODUCTDEFINITIONSHAPE($,$,({}))", add("SHAPEREPRESENTATION({},'Body','SweptSolid',({}))", body_, solid));
    std::vector<std::string> names;
    for (const ReportedElement& service : opening.services) names.push_back(describe(service));
    std::string provision = add("{}({},$,{},{},'ProvisionForVoid',{},{},'{}',.PROVISIONFORVOID.)",
                                std::string_view(is_4x3_ ? "VIRTUALELEMENT" : "BUILDINGELEMENTPROXY"),
                                step_guid("provision", opening.id), step_text(describe_size(opening)),
                                step_text("In " + describe(*opening.host) + ", for " + joined(names, ", ")),
                                placement(in_file(opening.centre - opening.axis * (opening.depth / 2)),
                                          {normalized(x), normalized(y), normalized(z)}),
                                shape, opening.id);

    std::vector<std::string> properties;
    const auto property = [&](std::string_view name, std::string_view type, const std::string& value) {
      properties.push_back(add("PROPERTYSINGLEVALUE('{}',$,IFC{}({}),$)", name, type, value));
    };
    property(is_4x3_ ? "VoidShape" : "Shape", "LABEL", opening.diameter ? "'Round'" : "'Rectangle'");
    property(opening.diameter ? "Diameter" : "Width", "POSITIVELENGTHMEASURE", width);
    if (!opening.diameter) property("Height", "POSITIVELENGTHMEASURE", height);
    property("Depth", "POSITIVELENGTHMEASURE", depth);
    const Element& service = model_.elements.at(opening.services.at(0).index.value());
    if (const std::vector<std::string> systems = model_.facts(service).systems(service); !systems.empty())
      property("System", "LABEL", step_text(systems[0]));
    const std::string set = add("PROPERTYSET({},$,'Pset_ProvisionForVoid',$,({}))", step_guid("properties", opening.id),
                                joined(properties, ","));
    add("RELDEFINESBYPROPERTIES({},$,$,$,({}),{})", step_guid("defines", opening.id), provision, set);
    return provision;
  }

  const OpeningSchedule& schedule_;
  const Model& model_;
  Source source_;
  bool is_4x3_ = false;
  std::string text_;
  std::size_t count_ = 0;
  std::string body_;
  std::string upward_;
  std::string centred_;
};

}  // namespace

std::string to_ifc(const OpeningSchedule& schedule, const Model& model) {
  return ProvisionWriter(schedule, model).write();
}

}  // namespace impinge
