#include "compiler_server/worker/main/standby.hpp"

#include <link.h>
#include <linux/mman.h>
#include <llvm/Support/MathExtras.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <limits>
#include <span>
#include <system_error>
#include <vector>

#include "runtime/base/ipc/channel.hpp"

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

void own_all_memory() {
  constexpr std::uintptr_t step = 256 << 10;
  std::ifstream maps("/proc/self/maps");
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  char dash = 0;
  for (std::string access; maps >> std::hex >> begin >> dash >> end >> access;) {
    maps.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    for (; access == "rw-p" && begin < end; begin += step) {
      if (job_is_waiting()) return;
      madvise(reinterpret_cast<void*>(begin), std::min(step, end - begin), MADV_POPULATE_WRITE);
    }
  }
}

bool job_is_waiting() { return job_comes_within(0); }

Received receive_job() {
  // A descriptor arrives with the first byte of its message, and a plain read would drop it.
  char first = 0;
  iovec part{&first, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{
      .msg_iov = &part, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
  while (recvmsg(parent_descriptor, &message, MSG_PEEK) < 0 && errno == EINTR) {
  }
  Received received;
  if (const cmsghdr* header = CMSG_FIRSTHDR(&message); header && header->cmsg_type == SCM_RIGHTS) {
    int socket = -1;
    std::memcpy(&socket, CMSG_DATA(header), sizeof socket);
    received.socket = Descriptor(socket);
  }
  std::optional<std::string> frame = receive_frame(parent_descriptor);
  if (!frame) leave();
  received.bytes = std::move(*frame);
  return received;
}

bool fork_worker(Descriptor socket) {
  std::signal(SIGCHLD, SIG_IGN);
  if (fork() != 0) return false;  // After a failure, the server sees the socket close.
  setpgid(0, 0);
  dup2(socket.get(), parent_descriptor);
  if (!send_frame(parent_descriptor, std::to_string(getpid()))) leave();
  return true;
}

void map_code() {
  constexpr std::uintptr_t huge_page = 2 << 20;
  const auto map_library = [](dl_phdr_info* library, std::size_t, void*) {
    for (const ElfW(Phdr) & segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0) continue;
      const std::uintptr_t begin = library->dlpi_addr + segment.p_vaddr;
      const std::uintptr_t page = begin - begin % getpagesize();
      const std::uintptr_t end = begin + segment.p_memsz;
      for (auto at = llvm::alignTo(page, huge_page); at + huge_page <= end && !job_is_waiting();
           at += huge_page)
        madvise(reinterpret_cast<void*>(at), huge_page, MADV_COLLAPSE);
      madvise(reinterpret_cast<void*>(page), end - page, MADV_POPULATE_READ);
    }
    return static_cast<int>(job_is_waiting());
  };
  dl_iterate_phdr(map_library, nullptr);
}

void let_patch_pass() { job_comes_within(40); }

void release_free_memory() { malloc_trim(0); }

Standby::Standby() {
  std::signal(SIGCHLD, SIG_IGN);  // So that a killed copy leaves no zombie.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0 || (copy_ = fork()) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot fork a standby worker");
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

Standby::~Standby() {
  if (has_taken_over()) return;
  kill(copy_, SIGKILL);
  close(lifeline_);
}

void Standby::hand_over(const std::string& why) const {
  send_frame(lifeline_, why);
  leave();
}

void end_with_server() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

void leave() { _exit(0); }

}  // namespace ara::worker
