#pragma once

#include "session.h"

// What the page shows of each file that it is given.
namespace impinge::web {

Result<Json> describe_model(const Json& request, Progress& progress);
Result<Json> describe_rules(const Json& request);
Result<Json> describe_report(const Json& request);
Result<Json> describe_reply(const Json& request);

}  // namespace impinge::web
