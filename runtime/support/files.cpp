#include "runtime/support/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "runtime/support/descriptor.hpp"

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

}  // namespace

std::optional<std::string> read_file(const std::filesystem::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));  // A pipe must not block.
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0) return {};
  if (!S_ISREG(status.st_mode)) {
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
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

void write_file_atomically(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path folder = path.parent_path();
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot write " + path.string());

  const std::filesystem::path scratch = folder / (".ara-" + std::to_string(::gettid()) + ".tmp");
  Descriptor file(::open(scratch.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666));
  struct stat old{};
  if (file && ::stat(path.c_str(), &old) == 0) ::fchmod(file.get(), old.st_mode & ACCESSPERMS);
  if (file && write_all(file.get(), bytes) && ::close(file.release()) == 0 &&
      ::rename(scratch.c_str(), path.c_str()) == 0) {
    return;
  }
  error.assign(errno, std::generic_category());
  ::unlink(scratch.c_str());
  throw std::system_error(error, "cannot write " + path.string());
}

Descriptor lock_folder(const std::filesystem::path& folder, WhenLocked when_locked) {
  Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock || ::flock(lock.get(), when_locked == WhenLocked::wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0)
    return {};
  return lock;
}

}  // namespace ara
