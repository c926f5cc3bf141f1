#include "runtime/base/support/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <set>
#include <system_error>

#include "runtime/base/support/descriptor.hpp"

namespace ara {
namespace {

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

class FileErrors : public std::error_category {
  const char* name() const noexcept override { return "file"; }
  std::string message(int /*number*/) const override { return "it is larger than the limit of 1 GiB"; }
};

}  // namespace

std::error_code file_error(int number) {
  static const FileErrors too_large;
  return number == EFBIG ? std::error_code(number, too_large)
                         : std::error_code(number, std::generic_category());
}

std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit) {
  // Opening a FIFO must not block.
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0) return {};
  if (!S_ISREG(status.st_mode)) {
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    return {};
  }
  if (std::cmp_greater(status.st_size, limit)) {
    errno = EFBIG;
    return {};
  }
  std::string bytes(static_cast<std::size_t>(status.st_size) + 1, '\0');
  for (std::size_t size = 0;;) {
    if (size == bytes.size()) bytes.resize(2 * size + 4096);
    const ssize_t count = ::read(file.get(), bytes.data() + size, bytes.size() - size);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return {};
    if (count == 0) {
      bytes.resize(size);
      return bytes;
    }
    size += static_cast<std::size_t>(count);
  }
}

std::string read_needed_file(const std::filesystem::path& path, std::size_t limit) {
  std::optional<std::string> bytes = read_file(path, limit);
  if (!bytes) throw std::system_error(file_error(errno), "cannot read " + path.string());
  return std::move(*bytes);
}

std::int64_t changed_at(const std::filesystem::path& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec
                                            : 0;
}

Hash file_stamp(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  Hasher hasher;
  hasher.add(status.st_size).add(status.st_ino);
  for (const timespec& time : {status.st_mtim, status.st_ctim}) hasher.add(time.tv_sec).add(time.tv_nsec);
  return hasher.value();
}

StagedFile::StagedFile(std::filesystem::path path, std::string_view bytes)
    : StagedFile(std::move(path), [bytes](const TextSink& sink) { sink(bytes); }) {}

// It delegates, so that the destructor removes the hidden file if `write` throws.
StagedFile::StagedFile(std::filesystem::path path, const std::function<void(const TextSink&)>& write)
    : StagedFile(std::move(path)) {
  static std::atomic<unsigned> staged = 0;
  const std::filesystem::path folder = path_.parent_path();
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot write " + path_.string());

  scratch_ = folder / (".ara-" + process_tag() + "-" + std::to_string(++staged) + ".tmp");
  Descriptor file(::open(scratch_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666));
  struct stat old{};
  if (file && ::stat(path_.c_str(), &old) == 0) ::fchmod(file.get(), old.st_mode & ACCESSPERMS);
  if (!file) fail();
  write([&](std::string_view bytes) {
    if (!write_all(file.get(), bytes)) fail();
  });
  if (::close(file.release()) != 0) fail();
}

StagedFile::~StagedFile() {
  if (!scratch_.empty()) ::unlink(scratch_.c_str());
}

void StagedFile::commit() {
  if (::rename(scratch_.c_str(), path_.c_str()) != 0) fail();
  scratch_.clear();
}

void StagedFile::fail() {
  const int cause = errno;
  ::unlink(std::exchange(scratch_, {}).c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + path_.string());
}

void write_file_if_changed(const std::filesystem::path& path, std::string_view bytes) {
  if (read_file(path) != bytes) write_file_atomically(path, bytes);
}

void keep_last_files(const std::filesystem::path& folder, std::string_view prefix, std::size_t most) {
  std::error_code error;
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().filename().native().starts_with(prefix)) files.insert(entry.path());
  }
  for (; files.size() > most; files.erase(files.begin())) std::filesystem::remove(*files.begin(), error);
}

std::string process_tag() { return std::to_string(::getpid()); }

Descriptor lock_folder(const std::filesystem::path& folder, WhenLocked when_locked) {
  Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock || ::flock(lock.get(), when_locked == WhenLocked::wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0)
    return {};
  return lock;
}

}  // namespace ara
