#include "host/agent/sdl_program.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

// Compiled in, so that no library of the agent's can stand in for one of the program's.
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

namespace ara::host {
namespace {

constexpr std::uint32_t key_down_event = 0x300;
constexpr std::uint32_t key_up_event = 0x301;
constexpr std::uint32_t rgb24_format = 0x17101803;

struct KeyEvent2 {
  std::uint32_t type, timestamp, window;
  std::uint8_t state, repeat;
  std::uint32_t scancode, key;
  std::array<std::byte, 128> rest;
};

struct KeyEvent3 {
  std::uint32_t type, reserved;
  std::uint64_t timestamp;
  std::uint32_t window, keyboard, scancode, key;
  std::uint16_t modifiers, raw;
  bool is_down;
  std::array<std::byte, 128> rest;
};

/// The start of SDL_Surface. Version 2 points to its format, and version 3 names it.
template <class Format>
struct Surface {
  std::uint32_t flags;
  Format format;
  int width, height, pitch;
  const std::uint8_t* pixels;
};

template <class Format>
std::vector<std::uint8_t> rows_of(const Surface<Format>& surface) {
  std::vector<std::uint8_t> pixels;
  for (std::ptrdiff_t row = 0; row < surface.height; ++row)
    std::copy_n(surface.pixels + row * surface.pitch, surface.width * 3, std::back_inserter(pixels));
  return pixels;
}

}  // namespace

template <class Result, class... Arguments>
Result SdlProgram::call(const std::string& name, Arguments... arguments) const {
  const Address function = find_(name);
  if (function == 0) throw std::runtime_error("this needs a program that uses SDL, and has " + name);
  return at<Result(Arguments...)>(function)(arguments...);
}

void SdlProgram::fail() const { throw std::runtime_error(call<const char*>("SDL_GetError")); }

std::uint32_t SdlProgram::key_code(const std::string& name) const {
  const auto key = call<std::uint32_t>("SDL_GetKeyFromName", name.c_str());
  if (key == 0) throw std::runtime_error("SDL has no key named '" + name + "'");
  return key;
}

bool SdlProgram::has_key(const std::string& name) const {
  try {
    check_key(name);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

void SdlProgram::hold_keys(const std::vector<std::string>& names) {
  for (const std::string& name : held_) {
    if (std::ranges::count(names, name) == 0) send_key(name, false);
  }
  for (const std::string& name : names) {
    if (std::ranges::count(held_, name) == 0) send_key(name, true);
  }
  held_ = names;
}

void SdlProgram::send_key(const std::string& name, bool is_down) const {
  const std::uint32_t key = key_code(name);
  const auto scancode = call<std::uint32_t>("SDL_GetScancodeFromKey", key, nullptr);
  // Pushing an event leaves this array as it is.
  call<std::uint8_t*>("SDL_GetKeyboardState", nullptr)[scancode] = is_down ? 1 : 0;
  void* focus = call<void*>("SDL_GetKeyboardFocus");
  const std::uint32_t window = focus != nullptr ? call<std::uint32_t>("SDL_GetWindowID", focus) : 0;
  const std::uint32_t type = is_down ? key_down_event : key_up_event;
  KeyEvent2 event2{.type = type,
                   .window = window,
                   .state = static_cast<std::uint8_t>(is_down),
                   .scancode = scancode,
                   .key = key};
  KeyEvent3 event3{.type = type, .window = window, .scancode = scancode, .key = key, .is_down = is_down};
  call<void>("SDL_PushEvent", is_version_3() ? static_cast<void*>(&event3) : &event2);
}

void SdlProgram::pump_events() const { call<void>("SDL_PumpEvents"); }

SdlProgram::Screenshot SdlProgram::screenshot(std::string_view present, void* target) const {
  if (target == nullptr || !present.starts_with("SDL_"))
    throw std::runtime_error("a screenshot needs a program whose ticks end in one of SDL's present calls");
  const Picture picture = present == "SDL_RenderPresent" ? read_renderer(target)
                          : present == "SDL_GL_SwapWindow"
                              ? read_opengl(target)
                              : read_surface(call<void*>("SDL_GetWindowSurface", target));
  std::string png;
  const auto add = [](void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<char*>(bytes), size);
  };
  if (stbi_write_png_to_func(add, &png, picture.width, picture.height, 3, picture.pixels.data(),
                             3 * picture.width) == 0)
    throw std::runtime_error("there is not enough memory to encode the screenshot");
  return {picture.width, picture.height, std::move(png)};
}

SdlProgram::Picture SdlProgram::read_renderer(void* renderer) const {
  if (is_version_3()) {
    void* surface = call<void*>("SDL_RenderReadPixels", renderer, nullptr);
    Picture picture = read_surface(surface);
    call<void>("SDL_DestroySurface", surface);
    return picture;
  }
  Picture picture;
  call<void>("SDL_GetRendererOutputSize", renderer, &picture.width, &picture.height);
  picture.pixels.resize(std::size_t{3} * picture.width * picture.height);
  const std::array whole{0, 0, picture.width, picture.height};
  if (call<int>("SDL_RenderReadPixels", renderer, whole.data(), rgb24_format, picture.pixels.data(),
                3 * picture.width) != 0)
    fail();
  return picture;
}

SdlProgram::Picture SdlProgram::read_surface(void* surface) const {
  const auto read = [&](const auto* copy, const char* destroy) {
    if (copy == nullptr) fail();
    Picture picture{copy->width, copy->height, rows_of(*copy)};
    call<void>(destroy, copy);
    return picture;
  };
  return is_version_3() ? read(call<Surface<std::uint32_t>*>("SDL_ConvertSurface", surface, rgb24_format),
                               "SDL_DestroySurface")
                        : read(call<Surface<void*>*>("SDL_ConvertSurfaceFormat", surface, rgb24_format, 0),
                               "SDL_FreeSurface");
}

SdlProgram::Picture SdlProgram::read_opengl(void* window) const {
  constexpr unsigned rgba = 0x1908;
  constexpr unsigned unsigned_byte = 0x1401;
  Picture picture;
  call<void>(is_version_3() ? "SDL_GetWindowSizeInPixels" : "SDL_GL_GetDrawableSize", window, &picture.width,
             &picture.height);
  const auto read_pixels =
      call<void (*)(int, int, int, int, unsigned, unsigned, void*)>("SDL_GL_GetProcAddress", "glReadPixels");
  if (read_pixels == nullptr) fail();
  std::vector<std::array<std::uint8_t, 4>> from_bottom(std::size_t{1} * picture.width * picture.height);
  read_pixels(0, 0, picture.width, picture.height, rgba, unsigned_byte, from_bottom.data());
  for (std::size_t row = picture.height; row-- > 0;) {
    for (int column = 0; column < picture.width; ++column)
      std::copy_n(from_bottom[row * picture.width + column].begin(), 3, std::back_inserter(picture.pixels));
  }
  return picture;
}

}  // namespace ara::host
