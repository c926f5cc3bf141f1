// A copy of the worker, forked while it is idle, that takes its place if an edit goes wrong. An error can
// leave Clang's state subtly broken, so a process that has seen one is never used again.
#pragma once

#include <sys/types.h>

#include <string>

#include "runtime/base/support/descriptor.hpp"

namespace ara::worker {

class Standby {
 public:
  /// Forks. Returns at once in the parent. Returns in the copy only if the parent exits without destroying
  /// this object.
  Standby();
  /// Parent only: kills the copy.
  ~Standby();
  Standby(const Standby&) = delete;
  Standby& operator=(const Standby&) = delete;

  bool has_taken_over() const { return copy_ == 0; }
  /// Parent only: sends the reason to the copy, then exits so that the copy takes over.
  [[noreturn]] void hand_over(const std::string& why) const;
  /// Copy only: the reason passed to hand_over(). Empty if the parent crashed.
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

/// Forks an independent worker, in its own process group, that takes jobs from `socket`. Returns true in the
/// child.
bool fork_worker(Descriptor socket);

/// After a fork, Clang's code is faulted in again page by page as it runs. This maps it all at once, in
/// huge pages where the kernel can: a short job is slowed mostly by cache and TLB misses.
void map_code();

/// Waits briefly, or until the next job. Replacing the Standby keeps two processors busy, which would delay
/// the patch that is on its way to the player.
void let_patch_pass();

/// Returns freed heap memory to the OS, which makes each fork faster.
void release_free_memory();

/// Exits at once, without the slow destruction of the AST.
[[noreturn]] void leave();

/// After a fork, the first write to each page copies it. This triggers those copies in advance, for the free
/// heap memory that the next edit will allocate.
void own_free_memory();
/// Like own_free_memory(), but for all writable memory, which doubles memory use. Stops when a job arrives.
void own_all_memory();

/// Whether the server has sent a job that has not been received yet.
bool job_is_waiting();

/// Has the kernel kill this process when the server exits, which a long compile would not notice.
void end_with_server();

}  // namespace ara::worker
