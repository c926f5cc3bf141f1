// Serves the control socket. Nothing here waits for a client, so one that stalls holds up nobody.
#pragma once

#include <map>

#include "host/control/socket.hpp"
#include "host/supervisor/dispatcher.hpp"

namespace ara::supervisor {

class Clients {
 public:
  Clients(Loop& loop, control::Listener& listener, Dispatcher& dispatcher);
  /// Takes no new connections, so that the listener can go. Those that are open can still be answered.
  void stop_accepting() { watch_.reset(); }

 private:
  struct Connection {
    std::optional<Pipe> pipe;
    bool has_asked = false;
    std::function<void()> cancel;
  };

  void accept(Descriptor socket);
  void on_request(std::uint64_t id, const std::string& request);
  void hang_up(std::uint64_t id);

  Loop& loop_;
  Dispatcher& dispatcher_;
  std::optional<ReadWatch> watch_;
  std::map<std::uint64_t, Connection> connections_;  // Oldest first.
  std::uint64_t last_id_ = 0;
};

}  // namespace ara::supervisor
