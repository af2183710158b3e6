#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/clash/check.h"

// The holes that services need in walls, slabs, roofs and beams. docs/openings.md says how each is found.
namespace impinge {

/// How a hole stands, the most pressing first.
enum class OpeningStatus {
  missing,    ///< services pass through, and there is neither an opening nor a provision for a void
  too_small,  ///< one is there, and does not hold what is needed
  unused,     ///< a provision that no service passes through
  provided,   ///< an opening or a provision holds what is needed
};

/// The word that files use.
std::string_view name_of(OpeningStatus status);

/// One hole. It is a prism along `axis`. Points and vectors are in the model's frame, and lengths are metres.
struct Opening {
  std::string id;                                 ///< made from the keys of its elements
  OpeningStatus status = OpeningStatus::missing;  ///< how it stands

  /// What it goes through; only an unused provision may have none. For a host that is made of parts, the labels are
  /// the whole's, and `key` and `index` are those of a part at the hole.
  std::optional<ReportedElement> host;
  std::vector<ReportedElement> services;     ///< with their insulation, in the order of their keys
  std::optional<ReportedElement> provision;  ///< the provision for a void that is there

  Vec3 centre;                     ///< halfway through the host
  Vec3 axis;                       ///< square to the host's face
  Vec3 across;                     ///< along the width; level in a wall
  double depth = 0;                ///< the host's thickness there
  std::optional<double> diameter;  ///< if it is round
  double width = 0;                ///< what is needed, or an unused provision's own; the diameter if it is round
  double height = 0;               ///< likewise
  Location location;               ///< of its centre
};

/// What `find_openings` looks for.
struct OpeningOptions {
  double margin = 0.025;       ///< around the services and their insulation, in metres
  std::optional<Scope> scope;  ///< takes services only from its first side, and hosts only from its second
};

/// Every hole of a model, and everything that may hide one.
struct OpeningSchedule {
  std::vector<std::string> files;        ///< the models' names, without folders
  double margin = 0;                     ///< as it was given
  std::vector<std::string> warnings;     ///< one line each
  std::vector<ElementRemark> unchecked;  ///< what could not be built, and what no hole could be sized for
  std::vector<Opening> openings;         ///< by status, and then from the lowest storey up
};

/// Finds where services pass through, whether or not a hole is cut there. The result is the same for any executor.
Result<OpeningSchedule> find_openings(const Model& model, const OpeningOptions& options = {},
                                      const Executor& executor = {});

/// "Ø 150 mm" or "650 × 350 mm".
std::string describe_size(const Opening& opening);

/// "missing", "too small", "unused" or "provided".
std::string_view describe(OpeningStatus status);

}  // namespace impinge
