// The one function that the page's worker calls.

#include <emscripten.h>

#include <fstream>
#include <new>
#include <stdexcept>

#include "session.h"

EM_JS_DEPS(texts, "$UTF8ToString");
// clang-format off
EM_JS(void, post_progress, (const char* stage, double share), { postMessage({stage: UTF8ToString(stage), share}); });
// clang-format on

void impinge::web::show_progress(const std::string& stage, double share) { post_progress(stage.c_str(), share); }

/// Answers /request.json in /answer.json. Returns false if memory ran out, after which the engine must not be used.
extern "C" EMSCRIPTEN_KEEPALIVE bool answer() {
  using namespace impinge;
  using web::Json;
  static web::Session session;
  const auto store = [](const Json& json) {
    return static_cast<bool>(std::ofstream("/answer.json")
                             << json.dump(-1, ' ', false, Json::error_handler_t::replace));
  };
  try {
    const Result<Json> result = session.answer(Json::parse(std::ifstream("/request.json")));
    return store(result ? Json{{"value", *result}} : Json{{"error", result.error().message}});
  } catch (const std::bad_alloc&) {
    return false;
  } catch (const std::length_error&) {
    return false;
  } catch (const std::exception& error) {
    return store({{"error", error.what()}});
  }
}
