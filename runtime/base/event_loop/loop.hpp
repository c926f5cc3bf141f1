// An event loop, and what can wait on it, over libuv. One thread uses a loop and all that belongs to it.
// Everything here may be destroyed inside its own callback, and calls nothing afterwards.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

struct uv_loop_s;

namespace ara {

/// Must outlive all that waits on it. Making one makes the process ignore SIGPIPE.
class Loop {
 public:
  Loop();
  ~Loop();
  /// Until stop(), or until nothing is left to wait for.
  void run();
  void stop();
  uv_loop_s* get() const { return loop_.get(); }

 private:
  std::unique_ptr<uv_loop_s> loop_;
};

/// Owns a libuv handle, whose memory must last until the loop has closed it.
template <class State>
using HandlePtr = std::unique_ptr<State, void (*)(State*)>;

class Timer {
 public:
  explicit Timer(Loop& loop);
  /// Calls once, after the delay. Replaces what was pending.
  void start(std::chrono::milliseconds delay, std::function<void()> on_time);
  void cancel();

 private:
  struct State;
  HandlePtr<State> state_;
};

/// Calls whenever a descriptor, which stays the caller's, has something to read.
class ReadWatch {
 public:
  ReadWatch(Loop& loop, int descriptor, std::function<void()> on_readable);

 private:
  struct State;
  HandlePtr<State> state_;
};

class SignalWatch {
 public:
  SignalWatch(Loop& loop, int signal, std::function<void()> on_signal);

 private:
  struct State;
  HandlePtr<State> state_;
};

/// The way into the loop from other threads.
class LoopPoster {
 public:
  explicit LoopPoster(Loop& loop);
  /// From any thread. Tasks run on the loop, in order.
  void post(std::function<void()> task);

 private:
  struct State;
  HandlePtr<State> state_;
};

}  // namespace ara
