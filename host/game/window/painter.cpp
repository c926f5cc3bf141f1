#include "host/game/window/painter.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "host/game/window/meshes.hpp"

namespace ara {
namespace {

/// The built-in font is drawn on a grid of 13 pixels, so it is sharpest at multiples of that.
constexpr float font_sizes[] = {13, 26, 52};
/// The limit for coordinates: beyond any screen, but too small to overflow the software renderer's integers.
constexpr float far_away = 8192;

Uint8 byte_of(float channel) { return Uint8(std::lround(std::clamp(channel, 0.0F, 1.0F) * 255)); }

ImU32 packed(Color color) {
  return IM_COL32(byte_of(color.r), byte_of(color.g), byte_of(color.b), byte_of(color.a));
}

/// Orders the corners clockwise, since only then does ImGui put the anti-aliased edge on the outside.
void add_triangle(ImDrawList& mesh, ImVec2 a, ImVec2 b, ImVec2 c, ImU32 color) {
  if ((b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x)) std::swap(b, c);
  mesh.AddTriangleFilled(a, b, c, color);
}

}  // namespace

Painter::Painter(SDL_Renderer* renderer) : renderer_(renderer) {
  for (const float size : font_sizes) {
    ImFontConfig config;
    config.SizePixels = size;
    config.OversampleH = 1;
    fonts_.AddFontDefault(&config);
  }
  font_texture_ = upload_fonts(renderer, fonts_);

  mesh_settings_.SetCircleTessellationMaxError(0.2F);
  mesh_settings_.InitialFlags = ImDrawListFlags_AllowVtxOffset;
  // The software renderer rounds vertices to whole pixels, which ruins anti-aliasing.
  if (!is_software(renderer)) {
    mesh_settings_.InitialFlags |= ImDrawListFlags_AntiAliasedLines | ImDrawListFlags_AntiAliasedFill;
  }
}

void Painter::paint(const DrawList& list) {
  const Color background = list.background;
  SDL_SetRenderDrawColor(renderer_, byte_of(background.r), byte_of(background.g), byte_of(background.b), 255);
  SDL_RenderClear(renderer_);

  mesh_settings_.ClipRectFullscreen = {0, 0, list.width, list.height};
  flush();
  last_frames_textures_ = std::exchange(textures_, {});
  for (const DrawCommand& command : list.commands) {
    if (std::ranges::all_of(command.numbers, [](float number) { return std::isfinite(number); })) {
      add(command, list);
    }
  }
  flush();
}

void Painter::add(const DrawCommand& command, const DrawList& list) {
  const SDL_BlendMode blend = command.additive ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND;
  if (blend != blend_ || (command.shape == Shape::texture && !mesh_.VtxBuffer.empty())) flush();
  blend_ = blend;

  const auto& n = command.numbers;
  const ImVec2 at{n[0], n[1]};
  const ImU32 color = packed(command.color);
  switch (command.shape) {
    case Shape::rect:
      mesh_.AddRectFilled(at, {at.x + n[2], at.y + n[3]}, color);
      break;
    case Shape::circle:
      mesh_.AddCircleFilled(at, std::min(n[2], far_away), color);
      break;
    case Shape::ring:
      mesh_.AddCircle(at, std::min(n[2], far_away), color, 0, n[3]);
      break;
    case Shape::line:
      mesh_.AddLine(at, {n[2], n[3]}, color, n[4]);
      break;
    case Shape::triangle:
      add_triangle(mesh_, at, {n[2], n[3]}, {n[4], n[5]}, color);
      break;
    case Shape::text:
      add_text(at, n[2], color, list.texts[command.text]);
      break;
    case Shape::texture:
      copy_texture(command);
      break;
  }
}

void Painter::add_text(ImVec2 corner, float size, ImU32 color, const std::string& text) {
  if (size <= 0 || size > far_away) return;
  float scale = 1;
  SDL_RenderGetScale(renderer_, nullptr, &scale);
  const auto* large_enough = std::lower_bound(std::begin(font_sizes), std::end(font_sizes) - 1, size * scale);
  ImFont* font = fonts_.Fonts[int(large_enough - font_sizes)];
  mesh_.PushTextureID(texture_id(font_texture_.get()));
  // Unless the atlas is locked, ImGui 1.92 and later would add glyphs of this size, which the texture lacks.
  fonts_.Locked = true;
  mesh_.AddText(font, size, corner, color, text.data(), text.data() + text.size());
  fonts_.Locked = false;
  mesh_.PopTextureID();
}

void Painter::copy_texture(const DrawCommand& command) {
  const auto [x, y, width, height, angle, unused] = command.numbers;
  if (std::max({std::abs(x), std::abs(y), std::abs(width), std::abs(height)}) > far_away) return;
  SDL_Texture* texture = command.texture != nullptr ? uploaded(*command.texture) : nullptr;
  if (texture == nullptr) return;

  const Color tint = command.color;
  SDL_SetTextureColorMod(texture, byte_of(tint.r), byte_of(tint.g), byte_of(tint.b));
  SDL_SetTextureAlphaMod(texture, byte_of(tint.a));
  SDL_SetTextureBlendMode(texture, blend_);
  const SDL_FRect place{std::min(x, x + width), std::min(y, y + height), std::abs(width), std::abs(height)};
  const int flip = (width < 0 ? SDL_FLIP_HORIZONTAL : 0) | (height < 0 ? SDL_FLIP_VERTICAL : 0);
  SDL_RenderCopyExF(renderer_, texture, nullptr, &place, angle * 180 / std::numbers::pi, nullptr,
                    SDL_RendererFlip(flip));
}

SDL_Texture* Painter::uploaded(const Texture& image) {
  auto [entry, is_new] = textures_.try_emplace(image.revision);
  if (is_new) {
    auto kept = last_frames_textures_.extract(image.revision);
    entry->second = kept ? std::move(kept.mapped())
                         : upload_texture(renderer_, image.pixels.data(), image.width, image.height);
  }
  return entry->second.get();
}

void Painter::flush() {
  for (ImDrawVert& vertex : mesh_.VtxBuffer) {
    vertex.pos = ImClamp(vertex.pos, {-far_away, -far_away}, {far_away, far_away});
  }
  draw_mesh(renderer_, mesh_, blend_);
  mesh_._ResetForNewFrame();
  mesh_.PushClipRectFullScreen();
  mesh_.PushTextureID(texture_id(nullptr));
}

}  // namespace ara
