// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <memory>

namespace spincue {
namespace detail {

/** An owning pointer that copies as empty, for what serves one thread at a time. */
template <typename T, typename Deleter = std::default_delete<T>>
struct Unshared : std::unique_ptr<T, Deleter> {
  Unshared() = default;
  Unshared(const Unshared&) : std::unique_ptr<T, Deleter>() {}
  Unshared& operator=(const Unshared&) {  // NOLINT(bugprone-unhandled-self-assignment)
    this->reset();
    return *this;
  }
};

}  // namespace detail
}  // namespace spincue
