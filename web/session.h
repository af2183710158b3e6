#pragma once

#include <nlohmann/json.hpp>

#include <optional>

#include "impinge/clash/openings.h"
#include "impinge/clash/report.h"
#include "impinge/model/model.h"
#include "progress.h"

namespace impinge::web {

using Json = nlohmann::json;

/// What the page can ask of the engine. viewer/src/checker/protocol.ts has the fields of each request and answer. The
/// files that they name are in the working folder, so that every message names a file as the program's would.
class Session {
 public:
  Result<Json> answer(const Json& request);

 private:
  Result<Json> check_models(const Json& request);
  Result<Json> merge(const Json& request);
  Result<Json> write(const Json& request);
  Result<Json> schedule_openings(const Json& request);

  Progress progress_;
  std::optional<Model> model_;
  std::optional<Report> report_;
  std::optional<OpeningSchedule> schedule_;
};

}  // namespace impinge::web
