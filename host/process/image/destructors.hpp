// The destructors that module code registers for its globals, statics and thread-locals. Each is recorded
// with its variable, so that a reload can destroy some variables and keep the rest. Module code calls in from
// any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace ara::host {

struct Destructor {
  void (*function)(void*) = nullptr;
  void* argument = nullptr;
  void* variable = nullptr;    // Its storage, or a thread-local's image. Null for std::atexit.
  std::uint64_t sequence = 0;  // Rises with each registration.

  // How the variable was initialized, in case a rollback must initialize it again.
  void (*initializer)() = nullptr;  // The patch's initializer that was running, if any.
  std::int64_t* guard = nullptr;    // The static's guard that was held, if any.
  std::uint64_t per_thread_id = 0;
  bool per_thread = false;
};

/// The sequence number that the next registration will have.
std::uint64_t next_destructor_sequence();

/// Removes the matching destructors, including those of this thread's thread-locals. Returns them in the
/// order to run: thread-locals, then the rest, each newest first.
std::vector<Destructor> take_destructors(const std::function<bool(const Destructor&)>& matches);

/// Sets the initializer to record with the destructors that this thread registers; null for none.
void set_running_initializer(void (*initializer)());

/// Has the calling thread destroy and free its thread-locals as it ends.
void clean_up_when_thread_ends();

// Module code calls these in place of __cxa_atexit, __cxa_guard_acquire and the like. The compiler passes the
// owning variable in place of the ABI's __dso_handle argument.
int register_destructor(void (*function)(void*), void* argument, void* variable);
int register_thread_destructor(void (*function)(void*), void* argument, void* variable);
int register_exit_function(void (*function)());
int acquire_static_guard(std::int64_t* guard);
void release_static_guard(std::int64_t* guard);
void abort_static_guard(std::int64_t* guard);

}  // namespace ara::host
