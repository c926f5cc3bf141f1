// ara::Host for an engine built with ARA_LIVE=OFF. Nothing reloads, so the swap listeners are never called.
#include <ara/host.hpp>

#include "host/game/events/events.hpp"
#include "host/game/shipped/shipped_game.hpp"

namespace ara {

struct Host::Parts {
  host::EventQueue events;
  std::uint64_t tick = 0;
  host::ShippedGame shipped{
      {.on_fault = [this](const Fault& fault) { events.add(host::fault_event(tick, fault)); },
       .on_asset = [this](const AssetReport& report) { events.add(host::asset_event(tick, report)); }}};
  Game& game = shipped.game();
};

Host::Host(const HostOptions& /*options*/) : parts_(std::make_unique<Parts>()) {}

Host::~Host() = default;

bool Host::running() const { return !parts_->game.quit_requested(); }

void Host::poll() {
  parts_->game.poll_assets();
  parts_->events.deliver();
}

void Host::tick() {
  if (running()) parts_->game.tick();
  parts_->tick = parts_->game.ticks();
  parts_->events.deliver();
}

bool Host::paused() const { return false; }

World& Host::world() { return parts_->game.world(); }

void Host::on_event(std::function<void(const Event&)> listener) {
  parts_->events.listen(std::move(listener));
}

void Host::before_swap(std::function<bool(const Reload&)> /*listener*/) {}

void Host::after_swap(std::function<void(const Reload&)> /*listener*/) {}

void* Host::bind(std::string_view name, std::string_view signature) {
  for (const detail::ShippedExport& function : detail::shipped_program().exports) {
    if (function.name == name && function.signature == signature) return function.address;
  }
  return nullptr;
}

}  // namespace ara
