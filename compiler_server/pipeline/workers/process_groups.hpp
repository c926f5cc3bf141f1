// Starts, measures and ends workers. A worker may fork, and the fork may replace it, so each worker is a
// process group. This file holds the pipeline's platform-specific process code.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "runtime/base/event_loop/loop.hpp"

namespace ara::server {

using GroupId = int;

struct Usage {
  std::uint64_t memory = 0;  // In bytes. A page that several processes share is divided among them.
  double seconds = 0;        // CPU time.
};

class ProcessGroups {
 public:
  /// Makes this process a subreaper: it adopts its children's orphans.
  explicit ProcessGroups(Loop& loop);

  /// Runs the program with `socket` as its parent descriptor. Throws std::system_error.
  GroupId start(const std::string& program, int socket);
  /// Takes charge of a group that one of the workers has forked.
  void adopt(GroupId group) { groups_.insert(group); }
  /// Kills the group without waiting. Exiting can take milliseconds, so it happens at idle priority.
  void kill(GroupId group);

 private:
  void reap();

  std::set<GroupId> groups_;  // The groups that still have a process, running or zombie.
  SignalWatch child_ended_;
};

/// Sends a message, and with it a descriptor. The socket must have no other output waiting.
void send_with_descriptor(int socket, std::string_view bytes, int descriptor);

/// Gives the worker only CPU time that nothing else wants. This cannot be undone.
void run_only_when_idle(GroupId group);

/// Which of the server's CPU cores a worker may run on.
enum class Cores : std::uint8_t { all, all_but_one };
void set_cores(GroupId group, Cores cores);

std::map<GroupId, Usage> measure(const std::set<GroupId>& groups);
std::uint64_t own_memory();

}  // namespace ara::server
