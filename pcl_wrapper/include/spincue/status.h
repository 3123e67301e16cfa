// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <spincue/spincue.h>

#include <stdexcept>
#include <string>

namespace spincue {

/** How a call ended. PCL's filter() and compute() return nothing, so the classes keep one. */
struct Status {
  spincue_status code = SPINCUE_OK;
  std::string message;  ///< The cause in one line; empty after a success.

  bool ok() const { return code == SPINCUE_OK; }
};

/** Thrown by the calls that have no object to keep a Status in, such as Model::load. */
class Error : public std::runtime_error {
 public:
  Error(spincue_status code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  spincue_status code() const { return code_; }

 private:
  spincue_status code_;
};

}  // namespace spincue
