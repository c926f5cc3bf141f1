// The kinds of asset that come with Ara.
#include <ara/assets.hpp>
#include <atomic>
#include <climits>
#include <memory>
#include <stdexcept>

// stb_image is compiled in, so that an exported game needs no image library. It is static, so that it cannot
// clash with an embedding engine's copy.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#define STBI_MAX_DIMENSIONS 16384
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_ONLY_GIF
#include <stb/stb_image.h>

namespace ara {

Text Text::decode(std::string_view bytes) { return {std::string(bytes)}; }

Texture Texture::decode(std::string_view bytes) {
  static std::atomic<std::uint64_t> revisions = 0;
  constexpr int channels = 4;
  if (bytes.size() > INT_MAX) throw std::runtime_error("the image is larger than 2 GiB");
  Texture texture{.revision = ++revisions};
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                            &texture.width, &texture.height, nullptr, channels),
      stbi_image_free);
  if (!pixels) {
    const char* reason = stbi_failure_reason();
    throw std::runtime_error(std::string("not a whole image: ") +
                             (reason && *reason ? reason : "it ends early"));
  }
  texture.pixels.assign(
      reinterpret_cast<const char*>(pixels.get()),
      static_cast<std::size_t>(texture.width) * static_cast<std::size_t>(texture.height) * channels);
  return texture;
}

}  // namespace ara
