#include <png.h>
#include <turbojpeg.h>

#include <array>

#include "runtime/data/images/image.hpp"
#include "tests/support/catch.hpp"

namespace ara::images {
namespace {

using namespace std::string_literals;

const std::string red = "\xff\0\0\xff"s;

/// Little-endian numbers of four bytes each.
std::string words(std::initializer_list<std::uint32_t> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), 4 * numbers.size()};
}

// Each of these is red, and 2 by 2.

std::string png() {
  png_image image{.version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = PNG_FORMAT_RGBA};
  std::string bytes(200, '\0');
  std::size_t size = bytes.size();
  png_image_write_to_memory(&image, bytes.data(), &size, 0, (red + red + red + red).data(), 0, nullptr);
  return bytes.substr(0, size);
}

std::string jpeg() {
  const std::string pixels = red + red + red + red;
  std::array<unsigned char, 4096> bytes{};
  unsigned char* into = bytes.data();
  unsigned long size = bytes.size();
  tjhandle encoder = tjInitCompress();
  tjCompress2(encoder, reinterpret_cast<const unsigned char*>(pixels.data()), 2, 0, 2, TJPF_RGBA, &into,
              &size, TJSAMP_444, 100, TJFLAG_NOREALLOC);
  tjDestroy(encoder);
  return {bytes.begin(), bytes.begin() + size};
}

std::string gif() { return "GIF89a\2\0\2\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\2\0\2\0\0\2\2\x84\x51\0;"s; }

std::string tga() { return "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\2\0\x18\0\0\0\xff\0\0\xff\0\0\xff\0\0\xff"s; }

std::string bmp() {
  return "BM" + words({0, 0, 54, 40, 2, 2, 0x200001, 0, 0, 0, 0, 0, 0, 0xffff0000, 0xffff0000, 0xffff0000,
                       0xffff0000});
}

std::string run_length_bmp() {
  return "BM" + words({0, 0, 58, 40, 2, 2, 0x80001, 1, 0, 0, 0, 1, 0, 0xff0000}) + "\2\0\0\0\2\0\0\1"s;
}

TEST_CASE("each format decodes, and is refused wherever it is cut") {
  const std::string bytes = GENERATE(png(), jpeg(), gif(), tga(), bmp(), run_length_bmp());
  INFO(bytes.substr(0, 4) << ", " << bytes.size() << " bytes");
  Image image = decode(bytes);
  CHECK(image.pixels.size() == 16);
  CHECK((image.row(1)[4] > 250 && image.row(1)[5] < 5 && image.row(1)[7] == 255));
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CAPTURE(size);
    CHECK_THROWS_AS(decode(bytes.substr(0, size)), std::runtime_error);
  }
}

TEST_CASE("a PNG with a wrong checksum is refused") {
  std::string bytes = png();
  ++bytes[bytes.find("IEND") - 5];
  CHECK_THROWS_WITH(decode(bytes), Catch::Matchers::ContainsSubstring("CRC"));
}

TEST_CASE("an image past the limit is refused by its header") {
  CHECK_THROWS_WITH(decode(tga().replace(12, 2, "\1\x40")),
                    Catch::Matchers::ContainsSubstring("16385 by 2, and the limit is 16,384"));
}

}  // namespace
}  // namespace ara::images
