// An event loop over libuv, with timers and watches. A loop and its objects belong to one thread. Each object
// may be destroyed inside its own callback, and makes no callback after that.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

struct uv_loop_s;

namespace ara {

/// Must outlive every timer, watch, pipe and process that uses it. The constructor makes the process ignore
/// SIGPIPE.
class Loop {
 public:
  Loop();
  ~Loop();
  /// Runs until stop(), or until nothing is left to wait for.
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
  /// Calls `on_time` once, after the delay. Replaces any pending call.
  void start(std::chrono::milliseconds delay, std::function<void()> on_time);
  void cancel();

 private:
  struct State;
  HandlePtr<State> state_;
};

/// Calls `on_readable` whenever the descriptor has data to read. Does not own the descriptor.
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

/// Lets other threads run tasks on the loop's thread.
class LoopPoster {
 public:
  explicit LoopPoster(Loop& loop);
  /// Thread-safe. Tasks run on the loop's thread, in order.
  void post(std::function<void()> task);

 private:
  struct State;
  HandlePtr<State> state_;
};

}  // namespace ara
