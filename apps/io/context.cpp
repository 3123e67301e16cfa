#include "io/context.h"

#include "io/error.h"

namespace spincue::io {

Context makeContext(const spincue_context_options& options) {
  spincue_context* context = nullptr;
  check(spincue_context_create(&options, &context), nullptr);
  return {context, spincue_context_destroy};
}

Context makeContext(int threads) {
  spincue_context_options options = spincue_context_defaults();
  options.threads = threads;
  return makeContext(options);
}

void check(spincue_status status, const spincue_context* context) {
  if (status == SPINCUE_OK) return;
  const std::string message = context != nullptr ? spincue_context_message(context) : "";
  fail(message.empty() ? spincue_status_name(status) : message);
}

}  // namespace spincue::io
