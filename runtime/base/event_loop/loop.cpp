#include "runtime/base/event_loop/loop.hpp"

#include <algorithm>
#include <csignal>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/base/event_loop/handle.hpp"

namespace ara {

Loop::Loop() : loop_(std::make_unique<uv_loop_t>()) {
  std::signal(SIGPIPE, SIG_IGN);
  check_uv(uv_loop_init(get()), "cannot start an event loop");
}

Loop::~Loop() {
  while (uv_loop_close(get()) == UV_EBUSY) uv_run(get(), UV_RUN_NOWAIT);  // Lets closing handles finish.
}

void Loop::run() { uv_run(get(), UV_RUN_DEFAULT); }
void Loop::stop() { uv_stop(get()); }

struct Timer::State {
  uv_timer_t handle;
  std::function<void()> on_time;
};

Timer::Timer(Loop& loop) : state_(make_handle<State>()) { uv_timer_init(loop.get(), &state_->handle); }

void Timer::start(std::chrono::milliseconds delay, std::function<void()> on_time) {
  state_->on_time = std::move(on_time);
  uv_update_time(state_->handle.loop);
  const auto fire = [](uv_timer_t* timer) { std::exchange(state_of<State>(timer).on_time, nullptr)(); };
  uv_timer_start(&state_->handle, fire, std::max<std::int64_t>(delay.count(), 0), 0);
}

void Timer::cancel() { uv_timer_stop(&state_->handle); }

struct ReadWatch::State {
  uv_poll_t handle;
  std::function<void()> on_readable;
};

ReadWatch::ReadWatch(Loop& loop, int descriptor, std::function<void()> on_readable)
    : state_(make_handle<State>()) {
  state_->on_readable = std::move(on_readable);
  check_uv(uv_poll_init(loop.get(), &state_->handle, descriptor), "cannot watch a descriptor");
  uv_poll_start(&state_->handle, UV_READABLE,
                [](uv_poll_t* poll, int, int) { state_of<State>(poll).on_readable(); });
}

struct SignalWatch::State {
  uv_signal_t handle;
  std::function<void()> on_signal;
};

SignalWatch::SignalWatch(Loop& loop, int signal, std::function<void()> on_signal)
    : state_(make_handle<State>()) {
  state_->on_signal = std::move(on_signal);
  check_uv(uv_signal_init(loop.get(), &state_->handle), "cannot watch a signal");
  uv_signal_start(
      &state_->handle, [](uv_signal_t* watch, int) { state_of<State>(watch).on_signal(); }, signal);
}

struct Mailbox::State {
  uv_async_t handle;
  std::mutex mutex;
  std::vector<std::function<void()>> tasks;

  void deliver() {
    std::unique_lock lock(mutex);
    const auto due = std::exchange(tasks, {});
    lock.unlock();
    for (const auto& task : due) {
      if (!uv_is_closing(handle_of(*this))) task();
    }
  }
};

Mailbox::Mailbox(Loop& loop) : state_(make_handle<State>()) {
  check_uv(
      uv_async_init(loop.get(), &state_->handle, [](uv_async_t* async) { state_of<State>(async).deliver(); }),
      "cannot make a mailbox");
}

void Mailbox::post(std::function<void()> task) {
  const std::lock_guard lock(state_->mutex);
  state_->tasks.push_back(std::move(task));
  uv_async_send(&state_->handle);
}

}  // namespace ara
