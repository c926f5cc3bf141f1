// Draws Dear ImGui's triangle lists with an SDL renderer. A texture id is an SDL_Texture*, or null for none.
// ImGui's own renderer back end cannot serve: it needs a context, and has no additive blending.
#pragma once

#include <imgui.h>

#include <bit>

#include "host/game/window/sdl.hpp"

namespace ara {

// ImTextureID is a pointer in old versions of ImGui, and an integer in new ones.
inline ImTextureID texture_id(SDL_Texture* texture) { return std::bit_cast<ImTextureID>(texture); }

bool is_software(SDL_Renderer* renderer);

/// `pixels` holds RGBA bytes. Returns null if the renderer cannot hold an image of that size.
sdl::Owner<SDL_Texture> upload_texture(SDL_Renderer* renderer, const void* pixels, int width, int height);

/// Builds the atlas and gives it the texture's id. The texture must outlive its use.
sdl::Owner<SDL_Texture> upload_fonts(SDL_Renderer* renderer, ImFontAtlas& fonts);

void draw_mesh(SDL_Renderer* renderer, const ImDrawList& mesh, SDL_BlendMode blend);

}  // namespace ara
