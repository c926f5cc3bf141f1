// Converts Ara's reports to the plain types of <ara/host.hpp>, and queues them for the engine's listener.
#pragma once

#include <ara/host.hpp>

#include "runtime/engine/game/game.hpp"
#include "runtime/protocol/report.hpp"

namespace ara::host {

Reload to_reload(const ReloadReport& report);

/// Formats diagnostics as a compiler would, one to a line.
std::string to_text(const std::vector<Diagnostic>& diagnostics);

Event reload_event(std::uint64_t tick, const ReloadReport& report);
Event fault_event(std::uint64_t tick, const Fault& fault);
Event asset_event(std::uint64_t tick, const AssetReport& report);

/// Holds events until deliver(), because they arise during a tick or a swap, when a listener could not safely
/// use the world.
class EventQueue {
 public:
  void listen(std::function<void(const Event&)> listener) { listener_ = std::move(listener); }
  void add(Event event) { waiting_.push_back(std::move(event)); }
  void deliver();

 private:
  std::function<void(const Event&)> listener_;
  std::vector<Event> waiting_;
};

}  // namespace ara::host
