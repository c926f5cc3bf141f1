#include "host/game/window/meshes.hpp"

namespace ara {

bool is_software(SDL_Renderer* renderer) {
  SDL_RendererInfo info{};
  SDL_GetRendererInfo(renderer, &info);
  return (info.flags & SDL_RENDERER_SOFTWARE) != 0;
}

sdl::Owner<SDL_Texture> upload_texture(SDL_Renderer* renderer, const void* pixels, int width, int height) {
  sdl::Owner<SDL_Texture> texture(
      SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height));
  if (texture) {
    SDL_UpdateTexture(texture.get(), nullptr, pixels, width * 4);
    SDL_SetTextureScaleMode(texture.get(), SDL_ScaleModeLinear);
  }
  return texture;
}

sdl::Owner<SDL_Texture> upload_fonts(SDL_Renderer* renderer, ImFontAtlas& fonts) {
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  fonts.GetTexDataAsRGBA32(&pixels, &width, &height);
  auto texture = sdl::own(upload_texture(renderer, pixels, width, height).release());
  fonts.SetTexID(texture_id(texture.get()));
  return texture;
}

void draw_mesh(SDL_Renderer* renderer, const ImDrawList& mesh, SDL_BlendMode blend) {
  constexpr int stride = sizeof(ImDrawVert);
  // The software renderer forgets the blend mode when it finds that two triangles make a rectangle.
  const bool one_by_one = blend != SDL_BLENDMODE_BLEND && is_software(renderer);
  SDL_SetRenderDrawBlendMode(renderer, blend);
  for (const ImDrawCmd& command : mesh.CmdBuffer) {
    const ImVec4 box = command.ClipRect;
    const SDL_Rect clip{int(box.x), int(box.y), int(box.z - box.x), int(box.w - box.y)};
    if (command.ElemCount == 0 || SDL_RectEmpty(&clip)) continue;
    SDL_RenderSetClipRect(renderer, &clip);

    auto* texture = std::bit_cast<SDL_Texture*>(command.GetTexID());
    if (texture != nullptr) SDL_SetTextureBlendMode(texture, blend);
    const ImDrawVert* first = mesh.VtxBuffer.Data + command.VtxOffset;
    const unsigned batch = texture == nullptr && one_by_one ? 3 : command.ElemCount;
    for (unsigned done = 0; done < command.ElemCount; done += batch) {
      SDL_RenderGeometryRaw(renderer, texture, &first->pos.x, stride,
                            reinterpret_cast<const SDL_Color*>(&first->col), stride, &first->uv.x, stride,
                            mesh.VtxBuffer.Size - int(command.VtxOffset),
                            mesh.IdxBuffer.Data + command.IdxOffset + done, int(batch), sizeof(ImDrawIdx));
    }
  }
  SDL_RenderSetClipRect(renderer, nullptr);
}

}  // namespace ara
