// Sends and receives messages over a stream socket without blocking. See runtime/base/ipc/channel.hpp for the
// framing.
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
  /// `on_closed` is called once, after the last message: when the peer disconnects, or sends a message larger
  /// than `limit`.
  Pipe(Loop& loop, Descriptor socket, std::function<void(std::string)> on_message,
       std::function<void()> on_closed, FrameSize limit = max_frame_size);

  /// Writes what the socket accepts at once, and queues the rest. Does nothing if the peer has disconnected.
  void send(std::string_view bytes);
  /// Delivers the messages that have already arrived, without waiting for the loop. Use it once the peer is
  /// known to have exited.
  void drain();

 private:
  struct State;
  HandlePtr<State> state_;
};

}  // namespace ara
