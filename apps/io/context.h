// The core's context and statuses, for programs that report failures by exceptions.
#pragma once

#include <spincue/spincue.h>

#include <memory>

namespace spincue::io {

using Context = std::shared_ptr<spincue_context>;

Context makeContext(const spincue_context_options& options);
// The defaults, on this many threads.
Context makeContext(int threads);

// Throws the context's message unless `status` is SPINCUE_OK.
void check(spincue_status status, const spincue_context* context);

}  // namespace spincue::io
