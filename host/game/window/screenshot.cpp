#include "host/game/window/screenshot.hpp"

#include <stb_image_write.h>

#include "host/game/window/painter.hpp"

namespace ara {
namespace {

/// The software renderer has no anti-aliasing, so the picture is drawn larger and then shrunk.
constexpr int oversampling = 2;

sdl::Owner<SDL_Surface> make_surface(int width, int height, SDL_PixelFormatEnum format) {
  return sdl::own(SDL_CreateRGBSurfaceWithFormat(0, width, height, 0, format));
}

sdl::Owner<SDL_Surface> render(const DrawList& list) {
  const int width = int(list.width);
  const int height = int(list.height);
  const auto large = make_surface(width * oversampling, height * oversampling, SDL_PIXELFORMAT_XRGB8888);
  const auto renderer = sdl::own(SDL_CreateSoftwareRenderer(large.get()));
  SDL_RenderSetScale(renderer.get(), oversampling, oversampling);
  Painter(renderer.get()).paint(list);
  SDL_RenderFlush(renderer.get());

  const auto picture = make_surface(width, height, SDL_PIXELFORMAT_XRGB8888);
  SDL_SoftStretchLinear(large.get(), nullptr, picture.get(), nullptr);
  return sdl::own(SDL_ConvertSurfaceFormat(picture.get(), SDL_PIXELFORMAT_RGB24, 0));
}

void append(void* png, void* bytes, int size) {
  static_cast<std::string*>(png)->append(static_cast<const char*>(bytes), size);
}

}  // namespace

std::string render_png(const DrawList& list) {
  const auto picture = render(list);
  std::string png;
  if (stbi_write_png_to_func(append, &png, picture->w, picture->h, 3, picture->pixels, picture->pitch) == 0) {
    throw std::runtime_error("there is not enough memory to encode the screenshot");
  }
  return png;
}

}  // namespace ara
