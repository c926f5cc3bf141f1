#include "compiler_server/pipeline/workers/process_groups.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "runtime/base/ipc/channel.hpp"
#include "runtime/base/ipc/spawn.hpp"

namespace ara::server {
namespace {

namespace fs = std::filesystem;

std::uint64_t memory_of(const fs::path& process) {
  std::ifstream totals(process / "smaps_rollup");
  std::uint64_t kilobytes = 0;
  for (std::string word; totals >> word && word != "Pss:";) {
  }
  totals >> kilobytes;
  return kilobytes * 1024;
}

double seconds_of(const fs::path& process) {
  constexpr int fields_between_name_and_times = 11;
  std::string line;
  std::getline(std::ifstream(process / "stat"), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int i = 0; i < fields_between_name_and_times; ++i) fields >> skipped;
  double user = 0;
  double system = 0;
  fields >> user >> system;
  return (user + system) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

}  // namespace

ProcessGroups::ProcessGroups(Loop& loop) : child_ended_(loop, SIGCHLD, [this] { reap(); }) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

GroupId ProcessGroups::start(const std::string& program, int socket) {
  // Without LD_BIND_NOW, each fork of a checkpoint would look up the same symbols of Clang's libraries again.
  const GroupId leader = spawn_with_socket(
      {.arguments = {program}, .environment = {"LD_BIND_NOW=1"}, .own_process_group = true}, socket);
  groups_.insert(leader);
  return leader;
}

void ProcessGroups::kill(GroupId group) {
  if (!groups_.contains(group)) return;
  setpriority(PRIO_PGRP, group, PRIO_MAX - 1);
  run_only_when_idle(group);
  killpg(group, SIGKILL);
}

void ProcessGroups::reap() {
  std::erase_if(groups_, [](GroupId group) {
    pid_t ended = 0;
    while ((ended = waitpid(-group, nullptr, WNOHANG)) > 0) {
    }
    // waitpid() cannot see a fork while its parent checkpoint lives, so also check that the group is empty.
    return ended < 0 && killpg(group, 0) != 0;
  });
}

void send_with_descriptor(int socket, std::string_view bytes, int descriptor) {
  std::string frame = frame_of(bytes);
  iovec part{frame.data(), frame.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof descriptor)> control{};
  msghdr message{
      .msg_iov = &part, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  *header = {.cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
  // On failure the descriptor reaches nobody, so its peer sees the socket close.
  sendmsg(socket, &message, MSG_NOSIGNAL);
}

void run_only_when_idle(GroupId group) {
  const sched_param parameters{};
  sched_setscheduler(group, SCHED_IDLE, &parameters);
}

void set_cores(GroupId group, Cores cores) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  if (cores == Cores::all_but_one && CPU_COUNT(&allowed) > 1) {
    int first = 0;
    while (!CPU_ISSET(first, &allowed)) ++first;
    CPU_CLR(first, &allowed);
  }
  sched_setaffinity(group, sizeof allowed, &allowed);
}

std::map<GroupId, Usage> measure(const std::set<GroupId>& groups) {
  std::map<GroupId, Usage> usage;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; !error && entry != end; entry.increment(error)) {
    const auto process = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    const GroupId group = process > 0 ? getpgid(process) : -1;
    if (!groups.contains(group)) continue;
    usage[group].memory += memory_of(entry->path());
    usage[group].seconds += seconds_of(entry->path());
  }
  return usage;
}

std::uint64_t own_memory() { return memory_of("/proc/self"); }

}  // namespace ara::server
