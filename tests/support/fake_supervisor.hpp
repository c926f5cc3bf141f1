// Stands in for the supervisor of a process that takes patches. The process is a thread of the test.
#pragma once

#include <sys/socket.h>

#include <thread>

#include "runtime/base/ipc/channel.hpp"
#include "runtime/base/ipc/spawn.hpp"
#include "runtime/protocol/player.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"

namespace ara::host {

class FakeSupervisor {
 public:
  /// `process` gets its end of the socket, and must return once that is closed.
  explicit FakeSupervisor(std::function<void(Descriptor)> process) {
    SocketPair sockets = make_socket_pair();
    socket_ = std::move(sockets.ours);
    send(Launch{.root = scratch_.path(), .headless = true});
    process_ = std::jthread(std::move(process), std::move(sockets.theirs));
  }

  ~FakeSupervisor() { shutdown(socket_.get(), SHUT_RDWR); }

  void send(const ToPlayer& message) const { REQUIRE(send_frame(socket_.get(), encode_to_player(message))); }

  /// Skips the messages of other types.
  template <class Message>
  Message await() const {
    while (true) {
      FromPlayer message = decode_from_player(receive_frame(socket_.get()).value());
      if (auto* wanted = std::get_if<Message>(&message)) return std::move(*wanted);
    }
  }

 private:
  test::Scratch scratch_;
  Descriptor socket_;
  std::jthread process_;
};

}  // namespace ara::host
