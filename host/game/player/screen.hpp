// The player's window with its overlay, and screenshots, which need no window.
#pragma once

#include <optional>
#include <string>

#include "host/game/driver/game_driver.hpp"
#include "host/game/overlay/overlay.hpp"

namespace ara::host {

class Screen {
 public:
  /// Opens a window, unless the session is headless. If there is no display, it says so and goes without.
  explicit Screen(GameDriver& driver);

  /// For the overlay: a reload, a fault or an asset.
  template <class Event>
  void announce(const Event& event) {
    if (overlay_) overlay_->add(event);
  }

  /// For the tick that is about to run. The frame that shows it is due soon after.
  Controls begin_tick();
  /// Draws a frame if one is due. While ticks are overdue they come first, up to a point.
  void refresh(bool ticks_overdue);
  /// When to call refresh again.
  Clock::time_point next_frame() const;

  /// Serves the action: takes and gives JSON, and throws.
  std::string screenshot(const std::string& arguments);

 private:
  OverlayHooks overlay_hooks();
  void poll_window();
  void draw_frame();

  GameDriver& driver_;
  std::optional<Window> window_;
  std::optional<ara::Overlay> overlay_;
  std::string title_;
  Clock::time_point last_frame_;
  bool ticked_since_frame_ = false;
};

}  // namespace ara::host
