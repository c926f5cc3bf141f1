// The `ara play` that an embedding engine runs as its child, to watch and compile for it.
#pragma once

#include <sys/types.h>

#include <ara/detail/embedded_project.hpp>

#include "runtime/base/support/descriptor.hpp"

namespace ara::host {

/// `project` is the name passed to ara_add_project, or a folder.
detail::EmbeddedProject find_embedded_project(const std::string& project);

/// Owns the child process. It avoids libuv's Process, which would take over the engine's SIGCHLD handler.
class SupervisorProcess {
 public:
  /// Throws std::system_error.
  explicit SupervisorProcess(const detail::EmbeddedProject& project);
  /// Waits for the child, which exits once the socket is closed.
  ~SupervisorProcess();
  SupervisorProcess(const SupervisorProcess&) = delete;
  SupervisorProcess& operator=(const SupervisorProcess&) = delete;

  Descriptor take_socket() { return std::move(socket_); }

 private:
  Descriptor socket_;
  pid_t pid_ = 0;
};

}  // namespace ara::host
