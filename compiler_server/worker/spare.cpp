#include "compiler_server/worker/spare.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "runtime/messages/channel.hpp"

namespace ara::worker {

Spare::Spare() {
  std::signal(SIGCHLD, SIG_IGN);  // A dismissed copy needs no waiting for.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0 || (copy_ = fork()) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot fork a spare worker");
  }
  if (copy_ > 0) {
    close(ends[0]);
    lifeline_ = ends[1];
    return;
  }
  close(ends[1]);
  why_ = receive_frame(ends[0]).value_or("");
  close(ends[0]);
}

Spare::~Spare() {
  if (has_taken_over()) return;
  kill(copy_, SIGKILL);
  close(lifeline_);
}

void Spare::hand_over(const std::string& why) const {
  send_frame(lifeline_, why);
  leave();
}

void leave() { _exit(0); }

}  // namespace ara::worker
