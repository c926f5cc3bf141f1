// Serves the control socket. Nothing here waits for a client, so one that stalls holds up nobody.
#pragma once

#include <map>

#include "host/tool/control/socket.hpp"
#include "host/tool/supervisor/dispatcher.hpp"

namespace ara::supervisor {

class Clients {
 public:
  Clients(Loop& loop, ProjectPaths project, std::unique_ptr<control::Listener> listener,
          Dispatcher& dispatcher);
  /// Releases the socket and its lock, so that the project can be played again. Open connections can still be
  /// answered.
  void stop_listening();

 private:
  struct Connection {
    std::optional<Pipe> pipe;
    bool has_asked = false;
    std::function<void()> cancel;
  };

  void listen(std::unique_ptr<control::Listener> listener);
  void check_listener();
  void accept(Descriptor socket);
  void on_request(std::uint64_t id, const std::string& request);
  void hang_up(std::uint64_t id);

  Loop& loop_;
  Dispatcher& dispatcher_;
  ProjectPaths project_;
  std::filesystem::path landmark_;  // Once this is gone, the project is being deleted and gets no new socket.
  std::unique_ptr<control::Listener> listener_;
  std::optional<ReadWatch> watch_;
  Timer next_check_;
  std::map<std::uint64_t, Connection> connections_;  // Oldest first.
  std::uint64_t last_id_ = 0;
};

}  // namespace ara::supervisor
