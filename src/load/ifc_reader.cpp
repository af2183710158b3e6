#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "ifc/geometry/product_mesher.h"
#include "ifc/semantics/ifc_facts.h"
#include "ifc/semantics/map_conversion.h"
#include "ifc/semantics/products.h"
#include "ifc/semantics/relation_index.h"
#include "ifc/semantics/structure.h"
#include "ifc/semantics/units.h"
#include "impinge/solid/booleans.h"
#include "load/reader.h"
#include "text/characters.h"
#include "text/dates.h"

namespace impinge::detail::load {
namespace {

const char* format_name(ifc::Schema schema) {
  return schema == ifc::Schema::ifc2x3 ? "IFC2X3" : schema == ifc::Schema::ifc4 ? "IFC4" : "IFC4X3";
}

Result<ifc::Schema> schema_of(const spf::File& file, std::vector<std::string>& warnings) {
  if (const std::optional<ifc::Schema> schema = ifc::schema_named(file.schema())) return *schema;
  if (!file.schema().empty() && file.all_of(spf::type_id("IfcProject")).empty()) {
    return Error{"FILE_SCHEMA: this is a STEP file of the schema " + quoted_excerpt(file.schema()) +
                     ", not IFC; export IFC, or else OBJ, STL or glTF",
                 ErrorCode::unsupported};
  }
  warnings.push_back("its schema " + quoted_excerpt(file.schema()) + " is not known, so it is read as IFC4");
  return ifc::Schema::ifc4;
}

/// One task for each element, and then for each space.
class IfcReader final : public Reader {
 public:
  IfcReader(std::unique_ptr<const spf::File> file, ifc::Schema schema, const ifc::GeometryUnits& units,
            FileContent content)
      : file_(std::move(file)),
        schema_(schema),
        mesher_(*file_, units),
        structure_(*file_, schema),
        products_(ifc::find_elements(*file_, schema)),
        spaces_(file_->all_of(spf::type_id("IfcSpace"))),
        shapes_(products_.size() + spaces_.size(), std::optional<ifc::ProductShape>()),
        clearances_(products_.size(), std::optional<ifc::ProductShape>()),
        seats_(products_.size()),
        metres_(units.metres),
        content_(std::move(content)) {}

  std::size_t tasks() const override { return shapes_.size(); }

  void run(std::size_t task) override {
    if (task >= products_.size()) {
      shapes_[task] = mesher_.mesh(spaces_[task - products_.size()].id());
      return;
    }
    clearances_[task] = mesher_.clearance(products_[task]);
    const Result<std::optional<ifc::ProductShape>>& shape = shapes_[task] = mesher_.mesh(products_[task].id());
    if (shape && *shape) seats_[task] = seats_of(products_[task], (**shape).pose);
  }

  FileContent finish() override {
    const ifc::RelationIndex parts(*file_, "IfcRelAggregates", 4, 5);
    const ifc::RelationIndex projected_from(*file_, "IfcRelProjectsElement", 5, 4);
    const auto host_of = [&](std::size_t task) {
      const std::optional<std::size_t> host = task_of(projected_from.first(products_[task]));
      return host && !lacks_body(*host) ? host : std::nullopt;
    };
    const std::vector<bool> is_told_by_parts = told_by_parts(parts);
    content_.elements.reserve(products_.size());
    for (std::size_t i = 0; i < products_.size(); ++i) {
      // A projection is built into its host, if that has a body and is not itself built into another.
      if (const std::optional<std::size_t> host = host_of(i); host && !host_of(*host)) continue;
      ElementLabel label = ifc::label_of(products_[i]);
      if (!shapes_[i]) {
        content_.unchecked.push_back({std::move(label), shapes_[i].error().message});
      } else if (std::optional<ifc::ProductShape>& shape = *shapes_[i]) {
        content_.add(element_of(std::move(label), std::move(*shape), std::move(seats_[i])));
      } else if (ifc::should_have_body(products_[i]) && !is_told_by_parts[i]) {
        content_.unchecked.push_back({std::move(label), ifc::explain_missing_body(products_[i])});
      }
    }
    add_clearances(parts);
    add_spaces();
    read_storeys();
    read_grids();
    content_.source.format = format_name(schema_);
    content_.source.facts = ifc::make_facts(*file_, schema_);
    return std::move(content_);
  }

 private:
  static Element element_of(ElementLabel label, ifc::ProductShape shape, std::vector<Seat> seats = {}) {
    const double floor = precision_floor(shape.largest_coordinate, StoredPrecision::double_precision);
    Element element{std::move(label),       std::move(shape.mesh),  shape.pose,      floor,
                    std::move(shape.notes), std::move(shape.uncut), std::move(seats)};
    element.gross = std::move(shape.gross);
    return element;
  }

  void add_clearances(const ifc::RelationIndex& parts) {
    std::unordered_map<std::uint64_t, Element*> built;
    for (std::size_t i = 0; i < products_.size(); ++i) {
      if (clearances_[i] && !*clearances_[i]) continue;
      for (std::size_t k = built.size(); k < content_.elements.size(); ++k)
        built.emplace(content_.elements[k].record, &content_.elements[k]);
      // That of a whole with no body goes to the first of its parts that was built.
      std::vector<spf::Entity> pending{products_[i]};
      for (std::unordered_set<std::uint32_t> seen; !pending.empty() && !built.contains(pending.back().id());) {
        const spf::Entity whole = pending.back();
        pending.pop_back();
        if (!seen.insert(whole.index()).second) continue;
        const std::vector<spf::Entity> own = parts.of(whole);
        pending.insert(pending.end(), own.rbegin(), own.rend());
      }
      if (pending.empty()) continue;
      Element& element = *built[pending.back().id()];
      const auto in_its_frame = [&](const ifc::ProductShape& shape) {
        const Pose pose = relative(element.pose, shape.pose);
        const Result<Mesh> mesh = transformed(shape.mesh, to_matrix(pose.rotation), pose.position);
        return mesh && element.clearance ? unite(std::array{*mesh, *element.clearance}) : mesh;
      };
      if (const Result<Mesh> mesh = clearances_[i] ? in_its_frame(**clearances_[i]) : clearances_[i].error()) {
        element.clearance = *mesh;
      } else {
        element.notes.push_back("its Clearance shape is not checked: " + mesh.error().message);
      }
    }
  }

  void add_spaces() {
    FileContent rooms;
    for (std::size_t i = 0; i < spaces_.size(); ++i) {
      Result<std::optional<ifc::ProductShape>>& shape = shapes_[products_.size() + i];
      ElementLabel label = ifc::label_of(spaces_[i]);
      if (shape && *shape) {
        rooms.add(element_of(std::move(label), std::move(**shape)));
      } else {
        rooms.unchecked.push_back(
            {std::move(label), shape ? ifc::explain_missing_body(spaces_[i]) : shape.error().message});
      }
    }
    content_.spaces = std::move(rooms.elements);
    content_.unbuilt_spaces = std::move(rooms.unchecked);
  }

  /// By their placements; or else by their elevations, if those tell them apart; or else by what they hold.
  void read_storeys() {
    const std::vector<spf::Entity> storeys = file_->all_of(spf::type_id("IfcBuildingStorey"));
    std::vector<Vec3> origins;
    const auto are_level = [&] {
      return std::ranges::adjacent_find(origins, std::not_equal_to(), &Vec3::z) == origins.end();
    };
    const auto elevation = [&](std::size_t i) { return storeys[i][9].number().value_or(0) * metres_; };
    for (std::size_t i = 0; i < storeys.size(); ++i) {
      const std::optional<Pose> pose = storeys[i][5].is_null() ? std::nullopt : mesher_.placement(storeys[i]);
      origins.push_back(pose ? pose->position : Vec3{0, 0, elevation(i)});
    }
    const bool are_unplaced = storeys.size() > 1 && are_level();
    for (std::size_t i = 0; i < storeys.size() && are_unplaced; ++i) origins[i].z += elevation(i);
    const auto floors = are_unplaced && are_level() ? floors_by_content() : std::map<std::uint64_t, double>();
    for (std::size_t i = 0; i < storeys.size(); ++i) {
      if (!floors.empty() && !floors.contains(storeys[i].id())) continue;
      if (!floors.empty()) origins[i].z = floors.at(storeys[i].id());
      if (is_finite(origins[i]))
        content_.storeys.emplace_back(storeys[i][storeys[i][2].text().empty() ? 7 : 2].text(), origins[i]);
    }
  }

  /// For each place, the median height at which its walls start, or its other elements if it has no wall.
  std::map<std::uint64_t, double> floors_by_content() const {
    std::map<std::uint64_t, std::array<std::vector<double>, 2>> bottoms;
    for (const Element& element : content_.elements) {
      for (const spf::Entity& place : structure_.places(file_->find(element.record)))
        bottoms[place.id()][is_wall(element) ? 0 : 1].push_back(element.mesh.bounds(element.pose).min.z);
    }
    std::map<std::uint64_t, double> floors;
    for (auto& [place, lists] : bottoms) {
      std::vector<double>& heights = lists[lists[0].empty() ? 1 : 0];
      std::ranges::sort(heights);
      floors[place] = heights[(heights.size() - 1) / 2];
    }
    return floors;
  }

  void read_grids() {
    for (const spf::Entity& grid : file_->all_of(spf::type_id("IfcGrid"))) {
      for (std::size_t family = 0; family < 3; ++family) {
        for (const spf::Entity& axis : ifc::entities_in(grid[7 + family])) {
          GridLine line{axis[0].text(), mesher_.grid_axis(grid, axis), family, grid.index()};
          if (line.points.size() >= 2 && !line.tag.empty()) content_.grid_lines.push_back(std::move(line));
        }
      }
    }
  }

  std::vector<Seat> seats_of(const spf::Entity& product, const Pose& pose) const {
    std::vector<Seat> seats;
    for (const ifc::ProductStructure::Joint& joint : structure_.joints(product)) {
      if (const std::optional<Seat> seat = mesher_.seat(joint.feature))
        seats.push_back({joint.other.id(), relative(pose, seat->pose), seat->box});
    }
    return seats;
  }

  /// Nothing if `entity` is no element.
  std::optional<std::size_t> task_of(const spf::Entity& entity) const {
    const auto found = std::ranges::lower_bound(products_, entity.index(), {}, &spf::Entity::index);
    if (found == products_.end() || *found != entity) return std::nullopt;
    return static_cast<std::size_t>(found - products_.begin());
  }

  /// For each element, whether it has no body and leads by its parts to an element that is built or listed. Wholes that
  /// only hold themselves or each other lead to none.
  std::vector<bool> told_by_parts(const ifc::RelationIndex& parts) const {
    std::multimap<std::size_t, std::size_t> wholes;
    std::vector<bool> is_whole(products_.size());
    for (std::size_t i = 0; i < products_.size(); ++i) {
      if (!lacks_body(i)) continue;
      for (const spf::Entity& part : parts.of(products_[i])) {
        if (const std::optional<std::size_t> task = task_of(part); task && ifc::should_have_body(part)) {
          wholes.emplace(*task, i);
          is_whole[i] = true;
        }
      }
    }
    std::vector<std::size_t> pending;
    for (const auto& [part, whole] : wholes) {
      if (!is_whole[part]) pending.push_back(whole);
    }
    std::vector<bool> told(products_.size());
    while (!pending.empty()) {
      const std::size_t whole = pending.back();
      pending.pop_back();
      if (told[whole]) continue;
      told[whole] = true;
      for (auto [above, end] = wholes.equal_range(whole); above != end; ++above) pending.push_back(above->second);
    }
    return told;
  }

  /// False also for a body that could not be built.
  bool lacks_body(std::size_t task) const { return shapes_[task] && !shapes_[task]->has_value(); }

  std::unique_ptr<const spf::File> file_;
  ifc::Schema schema_;
  ifc::ProductMesher mesher_;
  ifc::ProductStructure structure_;
  std::vector<spf::Entity> products_;
  std::vector<spf::Entity> spaces_;
  std::vector<Result<std::optional<ifc::ProductShape>>> shapes_;
  std::vector<Result<std::optional<ifc::ProductShape>>> clearances_;
  std::vector<std::vector<Seat>> seats_;
  double metres_;
  FileContent content_;
};

}  // namespace

Result<std::unique_ptr<Reader>> open_ifc(std::string text, std::optional<double> own_unit) {
  Result<std::unique_ptr<const spf::File>> file = spf::File::parse(std::move(text));
  if (!file) return file.error();
  FileContent content;
  const Result<ifc::Schema> schema = schema_of(**file, content.warnings);
  if (!schema) return schema.error();
  const Result<ifc::GeometryUnits> units = ifc::read_units(**file, content.warnings, own_unit);
  if (!units) return units.error();
  content.source.world_origin = ifc::read_world_origin(**file, units->metres);
  if (const auto time = parse_time((*file)->time_stamp())) content.source.exported = utc_text(*time);
  for (const spf::Entity& project : (*file)->all_of(spf::type_id("IfcProject"))) {
    content.source.project_id = project[0].text();
    content.source.project_name = project[2].text();
  }
  content.source.map_conversion = ifc::read_map_conversion(**file, units->metres, content.warnings);
  return std::unique_ptr<Reader>(std::make_unique<IfcReader>(std::move(*file), *schema, *units, std::move(content)));
}

}  // namespace impinge::detail::load
