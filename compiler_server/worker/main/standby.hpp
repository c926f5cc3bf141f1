// A copy of the worker, forked while it is idle, that takes its place if an edit goes wrong. An error can
// leave Clang's state subtly broken, so a process that has seen one is never used again.
#pragma once

#include <sys/types.h>

#include <string>

#include "runtime/base/support/descriptor.hpp"

namespace ara::worker {

class Standby {
 public:
  /// Forks. Returns at once in the original. Returns in the copy only when the original has ended without
  /// dismissing it.
  Standby();
  /// Dismisses the copy.
  ~Standby();
  Standby(const Standby&) = delete;
  Standby& operator=(const Standby&) = delete;

  bool has_taken_over() const { return copy_ == 0; }
  /// In the original: ends it, and leaves the copy a last word.
  [[noreturn]] void hand_over(const std::string& why) const;
  /// In the copy: that word, which is empty after a crash.
  const std::string& why() const { return why_; }

 private:
  pid_t copy_ = -1;
  int lifeline_ = -1;
  std::string why_;
};

/// A job's bytes, and the socket that came with it, if any.
struct Received {
  std::string bytes;
  Descriptor socket;
};
/// Ends the process if the server has gone.
Received receive_job();

/// Forks a worker of its own, in a process group of its own, that takes its jobs from the socket. True in
/// that.
bool fork_worker(Descriptor socket);

/// A fork has to map Clang's code again, page by page as it first runs. This maps it all at once.
void map_code();

/// Waits a moment, or until the next job. Replacing the spare keeps two processors busy, and the patch that
/// has just left needs them to reach the player.
void let_patch_pass();

/// Gives back what a compile has freed, which makes each fork faster.
void release_free_memory();

/// Ends this process at once, without the time that freeing a parse would take.
[[noreturn]] void leave();

/// After a fork, the first write to each page copies it. This pays that now, for the free memory that the
/// next edit will be given.
void own_free_memory();
/// The same for the memory in use, which doubles it. Stops when a job comes.
void own_all_memory();

/// Whether the server has sent one that has yet to be received.
bool job_is_waiting();

/// A long compile would not notice that the server has gone.
void end_with_server();

}  // namespace ara::worker
