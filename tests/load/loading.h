#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "impinge/load/load.h"
#include "support/scratch_folder.h"
#include "support/texts.h"

namespace impinge::testing {

using Strings = std::vector<std::string>;

/// Loads files given as names and contents.
inline Result<Model> load_texts(const std::vector<std::pair<std::string, std::string>>& files,
                                const LoadOptions& options = {}, const Executor& executor = {}) {
  const ScratchFolder folder;
  std::vector<std::filesystem::path> paths;
  paths.reserve(files.size());
  for (const auto& [name, content] : files) paths.push_back(folder.write(name, content));
  return load_model(paths, options, executor);
}

/// A model with one wall, `#30`, that fills the box from (-1, -0.5, 0) to (1, 0.5, 3) in the unit `#3`. Its context is
/// `#7` and its shape `#15`; ids from 40 on are free for `more`.
inline std::string wall_model(const std::string& more = "") {
  return R"(ISO-10303-21;HEADER;FILE_SCHEMA(('IFC4'));ENDSEC;DATA;
#1=IFCPROJECT('project',$,$,$,$,$,$,(#7),#2);#2=IFCUNITASSIGNMENT((#3));#3=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);
#4=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);#7=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,#9,$);
#8=IFCCARTESIANPOINT((0.,0.,0.));#9=IFCAXIS2PLACEMENT3D(#8,$,$);#10=IFCLOCALPLACEMENT($,#9);
#11=IFCRECTANGLEPROFILEDEF(.AREA.,$,$,2.,1.);#12=IFCDIRECTION((0.,0.,1.));#13=IFCEXTRUDEDAREASOLID(#11,#9,#12,3.);
#14=IFCSHAPEREPRESENTATION(#7,'Body','SweptSolid',(#13));#15=IFCPRODUCTDEFINITIONSHAPE($,$,(#14));
#30=IFCWALL('wall',$,'Wall',$,$,#10,#15,$,$);
)" + more +
         "\nENDSEC;END-ISO-10303-21;\n";
}

/// `model` with the unit `#3` replaced.
inline std::string in_unit(const std::string& model, const std::string& unit) {
  return with_replaced(model, "#3=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);", "#3=" + unit + ";");
}

inline std::string in_millimetres(const std::string& model) {
  return in_unit(model, "IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.)");
}

inline ::testing::AssertionResult fills_box(const Element& element, const Vec3& low, const Vec3& high) {
  const Aabb box = element.mesh.bounds(element.pose);
  if (length(box.min - low) + length(box.max - high) < 1e-8) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "it reaches from " << box.min.x << ' ' << box.min.y << ' ' << box.min.z
                                       << " to " << box.max.x << ' ' << box.max.y << ' ' << box.max.z;
}

template <typename Label>
Strings keys_of(const std::vector<Label>& labels) {
  Strings keys;
  for (const ElementLabel& label : labels) keys.push_back(label.key);
  return keys;
}

}  // namespace impinge::testing
