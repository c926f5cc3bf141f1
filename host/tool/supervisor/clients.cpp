#include "host/tool/supervisor/clients.hpp"
#include "runtime/base/project_paths/project_layout.hpp"
#include "runtime/base/support/files.hpp"

namespace ara::supervisor {
namespace {

/// Past this limit the oldest connection is dropped, so that abandoned ones cannot use up the descriptors.
constexpr std::size_t max_connections = 256;
constexpr std::chrono::seconds check_period{1};

}  // namespace

Clients::Clients(Loop& loop, ProjectPaths project, std::unique_ptr<control::Listener> listener,
                 Dispatcher& dispatcher)
    : loop_(loop), dispatcher_(dispatcher), project_(std::move(project)), next_check_(loop) {
  const std::filesystem::path manifest = project_.root / project_manifest_name;
  landmark_ = file_stamp(manifest) != 0 ? manifest : project_.root;
  listen(std::move(listener));
  check_listener();
}

void Clients::stop_listening() {
  next_check_.cancel();
  watch_.reset();
  listener_.reset();
}

void Clients::listen(std::unique_ptr<control::Listener> listener) {
  watch_.reset();
  listener_ = std::move(listener);
  watch_.emplace(loop_, listener_->descriptor(), [this] {
    if (Descriptor socket = listener_->accept()) accept(std::move(socket));
  });
}

void Clients::check_listener() {
  next_check_.start(check_period, [this] { check_listener(); });
  std::error_code error;
  if (!listener_->is_lost() || !std::filesystem::exists(landmark_, error)) return;
  try {
    listen(std::make_unique<control::Listener>(project_));
  } catch (const std::runtime_error&) {
    return;  // The game plays on, and the next check tries again.
  }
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
