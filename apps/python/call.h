// Runs calls of the core for Python: without the GIL, open to Ctrl-C, with errors as exceptions.
#pragma once

#include <pybind11/pybind11.h>
#include <spincue/spincue.h>

#include <chrono>
#include <memory>
#include <string>

namespace spincue::python {

namespace py = pybind11;

[[noreturn]] inline void raise(spincue_status status, const std::string& message) {
  py::module_::import("spincue.errors").attr("_raise")(spincue_status_name(status), message);
  throw std::logic_error("an error was not raised");
}

/// Borrows this thread's context, whose memory and threads serve call after call. A signal handler
/// that calls the library meanwhile finds none, and gets its own.
class Call {
 public:
  explicit Call(int threads = 0) : session_(std::move(spare())) {
    if (!session_ || session_->threads != threads) open(threads);
  }
  ~Call() { spare() = std::move(session_); }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// `function` takes the context and returns the core's status. A result's arrays last as long as
  /// this object.
  template <typename Function>
  void run(const Function& function) {
    spincue_status status = SPINCUE_OK;
    {
      const py::gil_scoped_release released;
      session_->checked = Clock::now();
      status = function(session_->context.get());
    }
    if (PyErr_Occurred()) throw py::error_already_set();
    if (status != SPINCUE_OK) raise(status, spincue_context_message(session_->context.get()));
  }

 private:
  using Clock = std::chrono::steady_clock;
  /// Taking the GIL can cost a switch interval, so a short call never does.
  static constexpr std::chrono::milliseconds kSignalInterval{200};

  struct Session {
    std::unique_ptr<spincue_context, void (*)(spincue_context*)> context{nullptr,
                                                                         spincue_context_destroy};
    int threads = 0;
    Clock::time_point checked;
  };

  static std::unique_ptr<Session>& spare() {
    thread_local std::unique_ptr<Session> session;
    return session;
  }

  static bool checkSignals(const char* /*stage*/, double /*done*/, void* user) {
    auto& session = *static_cast<Session*>(user);
    if (Clock::now() < session.checked + kSignalInterval) return true;
    session.checked = Clock::now();
    const py::gil_scoped_acquire held;
    return PyErr_CheckSignals() == 0;
  }

  void open(int threads) {
    session_ = std::make_unique<Session>();
    session_->threads = threads;
    spincue_context_options options = spincue_context_defaults();
    options.threads = threads;
    options.progress = checkSignals;
    options.progress_user = session_.get();
    spincue_context* context = nullptr;
    const spincue_status status = spincue_context_create(&options, &context);
    if (status == SPINCUE_OUT_OF_MEMORY) throw std::bad_alloc();
    if (status != SPINCUE_OK)
      raise(status, "threads must be from 0 to " + std::to_string(SPINCUE_MAX_THREADS));
    session_->context.reset(context);
  }

  std::unique_ptr<Session> session_;
};

}  // namespace spincue::python
