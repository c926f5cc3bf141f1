#include "host/tool/control/socket.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace ara::control {
namespace {

constexpr const char* socket_name = "control.sock";

[[noreturn]] void fail(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

Descriptor open_folder(const std::filesystem::path& path) {
  return Descriptor(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

/// sun_path holds only 107 bytes, so the folder is named through /proc/self/fd, however long its path is.
struct SocketAddress : sockaddr_un {
  explicit SocketAddress(const Descriptor& folder) : sockaddr_un{.sun_family = AF_UNIX} {
    std::snprintf(sun_path, sizeof sun_path, "/proc/self/fd/%d/%s", folder.get(), socket_name);
  }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(this); }
};

}  // namespace

Listener::Listener(const ProjectPaths& project) {
  const std::string path = project.run_folder();
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw std::system_error(error, "cannot write " + path);
  folder_ = open_folder(path);
  if (!folder_ || ::fchmod(folder_.get(), S_IRWXU) != 0) fail("cannot write " + path);

  lock_ = Descriptor(::openat(folder_.get(), "lock", O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!lock_) fail("cannot write " + path);
  if (::flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) fail("cannot lock " + path);
    throw std::runtime_error(project.root.string() + " is already playing; `ara ctl stop` ends it");
  }

  ::unlinkat(folder_.get(), socket_name, 0);  // Left by a process that was killed.
  socket_ = Descriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (::bind(socket_.get(), SocketAddress(folder_).get(), sizeof(SocketAddress)) != 0 ||
      ::fchmodat(folder_.get(), socket_name, S_IRUSR | S_IWUSR, 0) != 0 ||
      ::listen(socket_.get(), SOMAXCONN) != 0) {
    fail("cannot make a socket in " + path);
  }
}

Listener::~Listener() { ::unlinkat(folder_.get(), socket_name, 0); }

bool Listener::is_lost() const { return ::faccessat(folder_.get(), socket_name, F_OK, 0) != 0; }

Descriptor Listener::accept() { return Descriptor(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)); }

Descriptor connect_to(const ProjectPaths& project) {
  Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const Descriptor folder = open_folder(project.run_folder());
  if (folder && ::connect(socket.get(), SocketAddress(folder).get(), sizeof(SocketAddress)) == 0)
    return socket;
  if (errno == ENOENT || errno == ECONNREFUSED) return {};
  fail("cannot reach " + project.run_folder().string());
}

}  // namespace ara::control
