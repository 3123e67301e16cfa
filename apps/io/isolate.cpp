#include "io/isolate.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "io/error.h"
#include "io/formats.h"

namespace spincue::io {
namespace {

// Sends the cloud as PLY and exits with 0, or sends the error and exits with 1.
[[noreturn]] void serve(const std::function<Cloud()>& read, int pipe_end) {
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  std::FILE* pipe = fdopen(pipe_end, "wb");
  if (pipe == nullptr || std::freopen("/dev/null", "w", stderr) == nullptr) _exit(2);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const Sink send = [&](std::string_view bytes) {
    (void)std::fwrite(bytes.data(), 1, bytes.size(), pipe);
  };
  int status = 0;
  try {
    writePly(read(), nullptr, send);
  } catch (const std::runtime_error& error) {
    send(error.what());
    status = 1;
  } catch (...) {
    status = 2;
  }
  _exit(std::fflush(pipe) == 0 ? status : 2);
}

}  // namespace

Cloud readIsolated(const std::function<Cloud()>& read) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail("cannot start its reader: too many open files");
  const pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    serve(read, ends[1]);
  }
  close(ends[1]);
  const auto answer = std::make_shared<std::string>();
  std::array<char, 1U << 16U> block{};
  for (ssize_t size = 0; (size = ::read(ends[0], block.data(), block.size())) != 0;) {
    if (size > 0) answer->append(block.data(), static_cast<std::size_t>(size));
    if (size < 0 && errno != EINTR) break;
  }
  close(ends[0]);
  if (child < 0) fail("cannot start its reader: too many processes");
  int status = 0;
  waitpid(child, &status, 0);
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1) fail("damaged: its contents make no sense");
  if (WEXITSTATUS(status) == 1) fail(*answer);
  return readPly({*answer, answer, {}});
}

}  // namespace spincue::io
