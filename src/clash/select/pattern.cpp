#include "clash/select/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "text/phrases.h"

namespace impinge::detail {

std::string composed(std::string text) {
  if (std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; })) return text;
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             static_cast<utf8proc_ssize_t>(text.size()), &bytes, UTF8PROC_COMPOSE);
  if (size >= 0) text.assign(bytes, bytes + size);
  std::free(bytes);
  return text;
}

struct Pattern::Compiled {
  std::string expression;
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code{nullptr, pcre2_code_free};
  std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)> limits{pcre2_match_context_create(nullptr),
                                                                                   pcre2_match_context_free};

  Error failure(int status) const {
    PCRE2_UCHAR message[200] = {};
    pcre2_get_error_message(status, message, sizeof message);
    return {"the regular expression " + in_quotes(expression) + " fails: " + reinterpret_cast<const char*>(message)};
  }
};

Result<Pattern> Pattern::compile(std::string_view expression) {
  const auto compiled = std::make_shared<Compiled>();
  compiled->expression = expression;
  int status = 0;
  PCRE2_SIZE offset = 0;
  compiled->code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(compiled->expression.c_str()), expression.size(),
                                     PCRE2_ANCHORED | PCRE2_UTF | PCRE2_UCP, &status, &offset, nullptr));
  if (!compiled->code) return compiled->failure(status);
  if (!compiled->limits) return compiled->failure(PCRE2_ERROR_NOMEMORY);
  // Names are short, so only an expression that backtracks without end takes more steps.
  pcre2_set_match_limit(compiled->limits.get(), 1'000'000);
  Pattern pattern;
  pattern.compiled_ = compiled;
  return pattern;
}

Result<bool> Pattern::matches_start(std::string_view text) const {
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(pcre2_match_data_create(1, nullptr),
                                                                                 pcre2_match_data_free);
  if (!data) return compiled_->failure(PCRE2_ERROR_NOMEMORY);
  const int status = pcre2_match(compiled_->code.get(), reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()),
                                 text.size(), 0, 0, data.get(), compiled_->limits.get());
  if (status < 0 && status != PCRE2_ERROR_NOMATCH) return compiled_->failure(status);
  return status >= 0;
}

}  // namespace impinge::detail
