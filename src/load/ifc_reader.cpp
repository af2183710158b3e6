#include <algorithm>

#include "ifc/geometry/product_mesher.h"
#include "ifc/semantics/ifc_facts.h"
#include "ifc/semantics/products.h"
#include "ifc/semantics/relation_index.h"
#include "ifc/semantics/structure.h"
#include "ifc/semantics/units.h"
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

/// One task for each element.
class IfcReader final : public Reader {
 public:
  IfcReader(std::unique_ptr<const spf::File> file, ifc::Schema schema, const ifc::GeometryUnits& units,
            FileContent content)
      : file_(std::move(file)),
        schema_(schema),
        mesher_(*file_, units),
        structure_(*file_, schema),
        products_(ifc::find_elements(*file_, schema)),
        shapes_(products_.size(), std::optional<ifc::ProductShape>()),
        seats_(products_.size()),
        content_(std::move(content)) {}

  std::size_t tasks() const override { return products_.size(); }

  void run(std::size_t task) override {
    const Result<std::optional<ifc::ProductShape>>& shape = shapes_[task] = mesher_.mesh(products_[task].id());
    if (shape && *shape) seats_[task] = seats_of(products_[task], (**shape).pose);
  }

  FileContent finish() override {
    const ifc::RelationIndex parts(*file_, "IfcRelAggregates", 4, 5);
    content_.elements.reserve(products_.size());
    for (std::size_t i = 0; i < products_.size(); ++i) {
      ElementLabel label = ifc::label_of(products_[i]);
      if (!shapes_[i]) {
        content_.unchecked.push_back({std::move(label), shapes_[i].error().message});
      } else if (std::optional<ifc::ProductShape>& shape = *shapes_[i]) {
        const double floor = precision_floor(shape->largest_coordinate, StoredPrecision::double_precision);
        content_.add({std::move(label), std::move(shape->mesh), shape->pose, floor, std::move(shape->notes),
                      std::move(shape->uncut), std::move(seats_[i])});
      } else if (ifc::should_have_body(products_[i]) && !has_element(parts.of(products_[i]))) {
        content_.unchecked.push_back({std::move(label), ifc::explain_missing_body(products_[i])});
      }
    }
    content_.source.format = format_name(schema_);
    content_.source.facts = ifc::make_facts(*file_, schema_);
    return std::move(content_);
  }

 private:
  std::vector<Seat> seats_of(const spf::Entity& product, const Pose& pose) const {
    std::vector<Seat> seats;
    for (const ifc::ProductStructure::Joint& joint : structure_.joints(product)) {
      if (const std::optional<Seat> seat = mesher_.seat(joint.feature))
        seats.push_back({joint.other.id(), relative(pose, seat->pose), seat->box});
    }
    return seats;
  }

  /// A whole with no body of its own is checked by way of its parts, but only elements are checked.
  bool has_element(const std::vector<spf::Entity>& parts) const {
    const auto in_file_order = [](const spf::Entity& a, const spf::Entity& b) { return a.index() < b.index(); };
    return std::any_of(parts.begin(), parts.end(), [&](const spf::Entity& part) {
      return ifc::should_have_body(part) && std::binary_search(products_.begin(), products_.end(), part, in_file_order);
    });
  }

  std::unique_ptr<const spf::File> file_;
  ifc::Schema schema_;
  ifc::ProductMesher mesher_;
  ifc::ProductStructure structure_;
  std::vector<spf::Entity> products_;
  std::vector<Result<std::optional<ifc::ProductShape>>> shapes_;
  std::vector<std::vector<Seat>> seats_;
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
  content.world_origin = ifc::read_world_origin(**file, units->metres);
  if (const auto time = parse_time((*file)->time_stamp())) content.source.exported = utc_text(*time);
  for (const spf::Entity& project : (*file)->all_of(spf::type_id("IfcProject"))) {
    content.source.project_id = project[0].text();
    content.source.project_name = project[2].text();
  }
  content.map_conversion = ifc::read_map_conversion(**file, units->metres, content.warnings);
  return std::unique_ptr<Reader>(std::make_unique<IfcReader>(std::move(*file), *schema, *units, std::move(content)));
}

}  // namespace impinge::detail::load
