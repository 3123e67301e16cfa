// Errors that are the input's fault, as one line for the user.
#pragma once

#include <spincue/detail/file.h>

#include <new>
#include <sstream>
#include <stdexcept>
#include <string>

namespace spincue::io {

template <typename... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <typename... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw std::runtime_error(join(parts...));
}

using detail::FileError;

// Runs `work`, and names `path` in any error that names no file yet.
template <typename Work>
auto blaming(const std::string& path, const Work& work) {
  try {
    return work();
  } catch (const FileError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw FileError(path, "out of memory");
  } catch (const std::exception& error) {
    throw FileError(path, error.what());
  }
}

}  // namespace spincue::io
