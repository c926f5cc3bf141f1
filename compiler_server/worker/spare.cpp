#include "compiler_server/worker/spare.hpp"

#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <vector>

#include "runtime/messages/channel.hpp"

namespace ara::worker {

namespace {

bool job_comes_within(int milliseconds) {
  pollfd server{.fd = parent_descriptor, .events = POLLIN};
  return poll(&server, 1, milliseconds) > 0;
}

}  // namespace

void own_free_memory() {
  if (job_comes_within(0)) return;
  constexpr int keep_free = 32 << 20;
  constexpr std::size_t small_blocks = 8192;
  constexpr std::size_t largest_small_block = 1024;
  constexpr std::size_t large_block = 2 << 20;
  mallopt(M_MMAP_THRESHOLD, keep_free);
  mallopt(M_TRIM_THRESHOLD, keep_free);
  std::vector<std::string> blocks;
  blocks.reserve(small_blocks);
  for (std::size_t i = 0; i < small_blocks; ++i) blocks.emplace_back(i % largest_small_block, ' ');
  blocks.clear();
  blocks.emplace_back(large_block, ' ');  // Malloc sorts what was freed at the next large request.
}

void let_patch_pass() { job_comes_within(40); }

void release_free_memory() { malloc_trim(0); }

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

void end_with_server() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

void leave() { _exit(0); }

}  // namespace ara::worker
