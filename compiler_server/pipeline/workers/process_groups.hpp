// Starts, measures and ends workers. A worker may fork, and a fork may take its place, so each is a process
// group. The build's only use of the platform's processes.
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
  double seconds = 0;        // Of processor time.
};

class ProcessGroups {
 public:
  /// From now on this process adopts its children's orphans.
  explicit ProcessGroups(Loop& loop);

  /// Runs the program with `socket` as its parent descriptor. Throws std::system_error.
  GroupId start(const std::string& program, int socket);
  /// Takes charge of a group that one of the workers has forked.
  void adopt(GroupId group) { groups_.insert(group); }
  /// Does not wait: a large process takes milliseconds to go, and gives way to all else meanwhile.
  void kill(GroupId group);

 private:
  void reap();

  std::set<GroupId> groups_;  // Those that still have a member, dead or alive.
  SignalWatch child_ended_;
};

/// Sends a message, and with it a descriptor. The socket must have no other output waiting.
void send_with_descriptor(int socket, std::string_view bytes, int descriptor);

/// From now on it gets only processor time that nothing else wants. This cannot be undone.
void run_only_when_idle(GroupId group);

/// Of the cores that the server may use.
enum class Cores : std::uint8_t { all, all_but_one };
void set_cores(GroupId group, Cores cores);

std::map<GroupId, Usage> measure(const std::set<GroupId>& groups);
std::uint64_t own_memory();

}  // namespace ara::server
