// What the player draws over the game: notices and problems always, and on F1 a panel with pause and step,
// the reload timeline and the inspector.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "host/game/window/window.hpp"
#include "runtime/engine/game/game.hpp"
#include "runtime/protocol/player.hpp"

namespace ara {

/// The panel calls these while it is drawn, after the game's own picture is complete.
struct OverlayHooks {
  std::function<Game*()> game;  // Null until the first load.
  std::function<bool()> paused;
  std::function<void(bool)> set_paused;
  std::function<void()> step;
};

class Overlay : public Layer {
 public:
  /// The window must outlive the overlay.
  Overlay(Window& window, OverlayHooks hooks);
  ~Overlay() override;

  /// Takes both applied and refused reloads.
  void add(const ReloadReport& report);
  void add(const FaultEvent& fault);
  void add(const AssetEvent& asset);

  bool take(const SDL_Event& event) override;
  void draw(float width, float height) override;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ara
