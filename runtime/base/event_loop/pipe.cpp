#include "runtime/base/event_loop/pipe.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include "runtime/base/event_loop/handle.hpp"

namespace ara {

struct Pipe::State {
  uv_pipe_t handle;
  std::function<void(std::string)> on_message;
  std::function<void()> on_closed;
  FrameSize limit = 0;
  bool ended = false;
  std::string received;
  std::array<char, 1 << 16> buffer;

  uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(&handle); }
  bool open() { return !ended && !uv_is_closing(handle_of(*this)); }

  void end() {
    ended = true;
    uv_read_stop(stream());
    on_closed();
  }

  void take(std::size_t count) {
    received.append(buffer.data(), count);
    FrameSize size = 0;
    while (open() && received.size() >= sizeof size) {
      std::memcpy(&size, received.data(), sizeof size);
      if (size > limit) return end();
      if (received.size() < sizeof size + size) return;
      std::string message = received.substr(sizeof size, size);
      received.erase(0, sizeof size + size);
      if (size > buffer.size()) received.shrink_to_fit();
      on_message(std::move(message));
    }
  }
};

Pipe::Pipe(Loop& loop, Descriptor socket, std::function<void(std::string)> on_message,
           std::function<void()> on_closed, FrameSize limit)
    : state_(make_handle<State>()) {
  state_->on_message = std::move(on_message);
  state_->on_closed = std::move(on_closed);
  state_->limit = limit;
  ::fcntl(socket.get(), F_SETFD, FD_CLOEXEC);  // An inherited socket must not reach our own children.
  uv_pipe_init(loop.get(), &state_->handle, 0);
  check_uv(uv_pipe_open(&state_->handle, socket.get()), "cannot open a channel");
  socket.release();

  const auto allocate = [](uv_handle_t* handle, std::size_t, uv_buf_t* into) {
    auto& buffer = state_of<State>(handle).buffer;
    *into = uv_buf_init(buffer.data(), buffer.size());
  };
  uv_read_start(state_->stream(), allocate, [](uv_stream_t* stream, ssize_t count, const uv_buf_t*) {
    if (count < 0) return state_of<State>(stream).end();
    state_of<State>(stream).take(static_cast<std::size_t>(count));
  });
}

void Pipe::send(std::string_view bytes) {
  struct Write {
    uv_write_t request;
    std::string frame;
  };
  auto* write = new Write{{}, frame_of(bytes)};
  write->request.data = write;
  const uv_buf_t buffer = uv_buf_init(write->frame.data(), write->frame.size());
  const auto written = [](uv_write_t* request, int) { delete &state_of<Write>(request); };
  if (uv_write(&write->request, state_->stream(), &buffer, 1, written) < 0) delete write;
}

void Pipe::drain() {
  State& state = *state_;  // A callback may destroy this object; the state lasts until the loop's next turn.
  uv_os_fd_t descriptor = -1;
  uv_fileno(handle_of(state), &descriptor);
  while (state.open()) {
    const ssize_t count = ::recv(descriptor, state.buffer.data(), state.buffer.size(), MSG_DONTWAIT);
    if (count <= 0) return;
    state.take(static_cast<std::size_t>(count));
  }
}

}  // namespace ara
