// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <spincue/detail/unshared.h>
#include <spincue/spincue.h>
#include <spincue/status.h>

#include <algorithm>
#include <exception>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <utility>

namespace spincue {

/** Runs calls of the core: holds their settings, scratch memory and status. Every class of the
 * wrapper derives from it. Use one from one thread at a time; a copy has its own memory. */
class Runner {
 public:
  /** Gets the stage's name and the fraction done. Return false to cancel. */
  using ProgressCallback = std::function<bool(const char* stage, double done)>;

  /** 0, the default, uses the cores that the process may. Results do not depend on it. */
  void setNumberOfThreads(unsigned int threads = 0) {
    options_.threads = static_cast<int>(std::min<unsigned int>(threads, SPINCUE_MAX_THREADS));
    session_.reset();
  }

  /** Runs the parallel loops on the caller's own threads, as spincue.h describes. Null undoes it.
   */
  void setExecutor(spincue_executor executor, void* user = nullptr) {
    options_.executor = executor;
    options_.executor_user = user;
    session_.reset();
  }

  void setInstructionSet(spincue_isa isa) {
    options_.isa = isa;
    session_.reset();
  }

  /** An exception from the callback cancels the call and then reaches the caller. */
  void setProgressCallback(ProgressCallback callback) {
    progress_ = std::move(callback);
    session_.reset();
  }

  /** Of the last call. Not ok() before the first. */
  const Status& getStatus() const { return status_; }

  /** Runs `call`, which takes a spincue_context* and returns the core's status or throws Error.
   * Returns getStatus().ok(). */
  template <typename Call>
  bool run(const Call& call) {
    try {
      if (!session_) open();
      spincue_context* context = session_->context.get();
      const spincue_status code = call(context);
      status_ = {code, code == SPINCUE_OK ? "" : spincue_context_message(context)};
    } catch (const Error& error) {
      status_ = {error.code(), error.what()};
    } catch (const std::bad_alloc&) {
      status_ = {SPINCUE_OUT_OF_MEMORY, "out of memory"};
    }
    if (session_ && session_->thrown) std::rethrow_exception(std::exchange(session_->thrown, {}));
    return status_.ok();
  }

 protected:
  /** Sets the status, and returns false. */
  bool fail(spincue_status code, std::string message) {
    status_ = {code, std::move(message)};
    return false;
  }

  /** For new input, of which the last status says nothing. */
  void forgetStatus() { status_ = notRun(); }

 private:
  struct Session {
    std::unique_ptr<spincue_context, void (*)(spincue_context*)> context{nullptr,
                                                                         spincue_context_destroy};
    ProgressCallback progress;
    std::exception_ptr thrown;
  };

  static Status notRun() { return {SPINCUE_INVALID_ARGUMENT, "no input has been processed"}; }

  // An exception must not unwind through C.
  static bool report(const char* stage, double done, void* user) {
    auto& session = *static_cast<Session*>(user);
    try {
      return session.progress(stage, done);
    } catch (...) {
      session.thrown = std::current_exception();
      return false;
    }
  }

  void open() {
    auto session = std::make_unique<Session>();
    session->progress = progress_;
    spincue_context_options options = options_;
    options.progress = progress_ ? report : nullptr;
    options.progress_user = session.get();
    spincue_context* context = nullptr;
    const spincue_status code = spincue_context_create(&options, &context);
    if (code == SPINCUE_OUT_OF_MEMORY) throw std::bad_alloc();
    if (code != SPINCUE_OK) throw Error(code, "this CPU lacks the chosen instruction set");
    session->context.reset(context);
    session_.reset(session.release());
  }

  spincue_context_options options_ = spincue_context_defaults();
  ProgressCallback progress_;
  detail::Unshared<Session> session_;
  Status status_ = notRun();
};

}  // namespace spincue
