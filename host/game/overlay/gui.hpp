// A Dear ImGui context for a Window. ImGui's own SDL back end gives it input.
#pragma once

#include <imgui.h>

#include <deque>
#include <set>

#include "host/game/window/sdl.hpp"

namespace ara {

class Gui {
 public:
  explicit Gui(SDL_Renderer* renderer);
  ~Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;

  /// True if the event was meant for a widget.
  bool take(const SDL_Event& event);
  void begin_frame();
  void end_frame();

 private:
  void pass_on_events();

  SDL_Renderer* renderer_;
  std::unique_ptr<ImGuiContext, decltype(&ImGui::DestroyContext)> context_;
  sdl::Owner<SDL_Texture> font_texture_;
  // Before version 1.87, ImGui looks at the keys once a frame, and would miss a quick tap. So a key's release
  // waits here, with all that follows it, until a frame has seen its press.
  std::deque<SDL_Event> waiting_;
  std::set<SDL_Scancode> pressed_since_frame_;
};

}  // namespace ara
