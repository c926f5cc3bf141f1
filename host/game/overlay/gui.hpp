// A Dear ImGui context that is fed by SDL's events and drawn by an SDL renderer.
#pragma once

#include <imgui.h>

#include <array>

#include "host/game/window/sdl.hpp"

namespace ara {

class Gui {
 public:
  explicit Gui(SDL_Renderer* renderer);

  /// True if the event was meant for a widget.
  bool take(const SDL_Event& event);
  void begin_frame(float width, float height);
  void end_frame();

 private:
  SDL_Renderer* renderer_;
  std::unique_ptr<ImGuiContext, decltype(&ImGui::DestroyContext)> context_;
  sdl::Owner<SDL_Texture> font_texture_;
  Uint64 last_frame_ms_ = 0;
  // ImGui looks once a frame, so a release waits until the frame has seen its press.
  std::array<bool, 3> buttons_held_{};
  std::array<bool, SDL_NUM_SCANCODES> keys_held_{};
};

}  // namespace ara
