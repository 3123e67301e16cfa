#include "io/file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>

#include "io/text.h"

namespace spincue::io {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> unfinished{nullptr};  // the scratch file being written

constexpr std::size_t kStartBytes = 4096;
constexpr std::size_t kBytesPerReport = 1U << 24U;

// In huge pages where the system has them, since faulting in small ones takes longer than reading.
std::shared_ptr<char> allocate(std::size_t size) {
  constexpr std::size_t kHugePage = 1U << 21U;
  const std::size_t page = size < kHugePage ? alignof(std::max_align_t) : kHugePage;
  size = (size + page - 1) / page * page;
  std::shared_ptr<char> memory(static_cast<char*>(std::aligned_alloc(page, size)), std::free);
  if (!memory) throw std::bad_alloc();
  if (page == kHugePage) madvise(memory.get(), size, MADV_HUGEPAGE);
  return memory;
}

}  // namespace

FileStamp::FileStamp(const std::string& path) : path_(path) { stat(path.c_str(), &facts_); }

void FileStamp::check() const {
  const struct stat now = FileStamp(path_).facts_;
  if (now.st_ino == facts_.st_ino &&
      (now.st_size != facts_.st_size || now.st_mtim.tv_sec != facts_.st_mtim.tv_sec ||
       now.st_mtim.tv_nsec != facts_.st_mtim.tv_nsec)) {
    throw FileError(path_,
                    "was rewritten while in use: write each scan under a new name, or "
                    "rename it into place");
  }
}

Input readFile(const std::string& path, const std::function<void(double done)>& progress,
               const std::function<void(std::string_view start)>& check_start) {
  const FileStamp stamp(path);
  const auto check = [&](bool is_sound) {
    if (!is_sound) throw FileError(path, "cannot read: " + detail::errnoText());
  };
  // Before opening it, since opening a pipe waits for a writer.
  struct stat facts{};
  check(stat(path.c_str(), &facts) == 0);
  detail::checkRegular(path, facts);
  const detail::File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  check(file != nullptr && fstat(fileno(file.get()), &facts) == 0);
  const auto size = static_cast<std::size_t>(facts.st_size);
  if (size == 0) throw FileError(path, "the file is empty");
  const auto read = [&](char* into, std::size_t count) {
    const bool is_whole = std::fread(into, 1, count, file.get()) == count;
    stamp.check();
    check(is_whole);
  };

  std::string start(std::min(size, kStartBytes), '\0');
  read(start.data(), start.size());
  if (check_start) check_start(start);
  const std::shared_ptr<char> bytes = allocate(size);
  for (std::size_t done = start.copy(bytes.get(), size); done < size; done += kBytesPerReport) {
    if (progress) progress(static_cast<double>(done) / static_cast<double>(size));
    read(bytes.get() + done, std::min(size - done, kBytesPerReport));
  }
  return {{bytes.get(), size}, bytes, progress};
}

std::string nameOf(const std::string& path) { return fs::path(path).stem(); }

std::string extensionOf(const std::string& path) {
  return lowerCase(fs::path(path).extension().string());
}

OutputFile::OutputFile(const std::string& path)
    : file_(path, detail::OutputFile::Streams::kWriteTo) {
  unfinished = file_.scratchPath().c_str();
}

OutputFile::~OutputFile() { unfinished = nullptr; }

void cleanUpOnSignals() {
  std::signal(SIGXFSZ, SIG_IGN);
  const auto clean_up = [](int signal) {
    if (const char* path = unfinished.load()) unlink(path);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    // One that the caller ignores, as nohup does, stays ignored.
    if (std::signal(signal, clean_up) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void writeFile(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace spincue::io
