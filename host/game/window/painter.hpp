// Replays a DrawList on an SDL renderer. Dear ImGui turns shapes and text into triangles; it needs no context
// for that.
#pragma once

#include <imgui.h>
#include <imgui_internal.h>

#include <cstdint>
#include <map>

#include "host/game/window/sdl.hpp"
#include "runtime/engine/game/draw_list.hpp"

namespace ara {

class Painter {
 public:
  /// The renderer must outlive the painter.
  explicit Painter(SDL_Renderer* renderer);

  void paint(const DrawList& list);

 private:
  using Textures = std::map<std::uint64_t, sdl::Owner<SDL_Texture>>;  // By Texture::revision.

  void add(const DrawCommand& command, const DrawList& list);
  void add_text(ImVec2 corner, float size, ImU32 color, const std::string& text);
  void copy_texture(const DrawCommand& command);
  SDL_Texture* uploaded(const Texture& image);
  /// Draws the triangles gathered so far, and begins again.
  void flush();

  SDL_Renderer* renderer_;
  ImFontAtlas fonts_;
  sdl::Owner<SDL_Texture> font_texture_;
  ImDrawListSharedData mesh_settings_;
  ImDrawList mesh_{&mesh_settings_};
  SDL_BlendMode blend_ = SDL_BLENDMODE_BLEND;
  Textures textures_;
  Textures last_frames_textures_;  // Textures that this frame does not draw again are released.
};

}  // namespace ara
