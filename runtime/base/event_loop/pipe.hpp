// Whole messages over a stream socket without blocking. The frames are those of runtime/base/ipc/channel.hpp.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "runtime/base/event_loop/loop.hpp"
#include "runtime/base/ipc/channel.hpp"
#include "runtime/base/ipc/spawn.hpp"
#include "runtime/base/support/descriptor.hpp"

namespace ara {

class Pipe {
 public:
  /// `on_closed` comes once, after the last message: when the other side goes, or sends more than `limit`.
  Pipe(Loop& loop, Descriptor socket, std::function<void(std::string)> on_message,
       std::function<void()> on_closed, FrameSize limit = max_frame_size);

  /// Writes what the socket takes at once, and queues the rest. Does nothing if the other side has gone.
  void send(std::string_view bytes);
  /// Delivers now what has already arrived: for when the other side is known to have exited.
  void drain();

 private:
  struct State;
  HandlePtr<State> state_;
};

}  // namespace ara
