#include "host/supervisor/clients.hpp"

namespace ara::supervisor {
namespace {

/// Past this the oldest is dropped, so that abandoned connections cannot use up the descriptors.
constexpr std::size_t max_connections = 256;

}  // namespace

Clients::Clients(Loop& loop, control::Listener& listener, Dispatcher& dispatcher)
    : loop_(loop), dispatcher_(dispatcher) {
  watch_.emplace(loop, listener.descriptor(), [this, &listener] {
    if (Descriptor socket = listener.accept()) accept(std::move(socket));
  });
}

void Clients::accept(Descriptor socket) {
  if (connections_.size() >= max_connections) hang_up(connections_.begin()->first);
  const std::uint64_t id = ++last_id_;
  connections_[id].pipe.emplace(
      loop_, std::move(socket), [this, id](const std::string& request) { on_request(id, request); },
      [this, id] { hang_up(id); }, control::max_request_size);
}

void Clients::on_request(std::uint64_t id, const std::string& request) {
  Connection& connection = connections_.at(id);
  if (std::exchange(connection.has_asked, true)) return hang_up(id);
  connection.cancel = dispatcher_.dispatch(request, [this, id](const control::Answer& answer) {
    if (const auto found = connections_.find(id); found != connections_.end())
      found->second.pipe->send(answer.json);
  });
}

void Clients::hang_up(std::uint64_t id) {
  const auto connection = connections_.extract(id);
  if (connection.mapped().cancel) connection.mapped().cancel();
}

}  // namespace ara::supervisor
