#include "runtime/base/event_loop/loop.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

#include "runtime/base/event_loop/handle.hpp"
#include "runtime/base/support/mailbox.hpp"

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

struct LoopPoster::State {
  uv_async_t handle;
  Mailbox mailbox;
};

LoopPoster::LoopPoster(Loop& loop) : state_(make_handle<State>()) {
  const auto deliver = [](uv_async_t* async) {
    auto& state = state_of<State>(async);
    state.mailbox.run_waiting([&] { return uv_is_closing(handle_of(state)) == 0; });
  };
  check_uv(uv_async_init(loop.get(), &state_->handle, deliver), "cannot wake the event loop");
}

void LoopPoster::post(std::function<void()> task) {
  state_->mailbox.post(std::move(task));
  uv_async_send(&state_->handle);
}

}  // namespace ara
