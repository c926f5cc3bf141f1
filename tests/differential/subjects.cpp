#include "tests/differential/subjects.hpp"

#include "runtime/base/support/files.hpp"

namespace ara::differential {
namespace {

namespace fs = std::filesystem;

const std::string digest = R"(
static long digest(const void* bytes, long size) {
  unsigned long hash = size;
  for (long i = 0; i < size; ++i) hash = hash * 1000003 + static_cast<const unsigned char*>(bytes)[i];
  return long(hash >> 1);
}
)";

const std::string json_driver = R"driver(
#include "nlohmann/json.hpp"

using nlohmann::json;

static const char* const documents[] = {
    R"({"name": "caf\u00e9 \ud83d\ude00\n\t\"\\\u0001", "tags": [true, false, null, [], {}], "a/b~": {"c": 0}})",
    "[0, -1, 9, 10, 99, 100, 1234, 56789, 4294967296, -9223372036854775808, 18446744073709551615]",
    "[0.5, -0.0, 1e21, 1.5E-7, 123456.789, 3.141592653589793, 2.2250738585072014e-308, 1e+2, 0.001]",
    "\xef\xbb\xbf /* a comment */ [\"\xc3\xb6\xe2\x82\xac\xf0\x9f\x8e\xb2\"] // another",
    "{\"open\": [1,\n 2,, 3]}", "\"\\ud800x\"", "[tru]", "-", "1e999", "{\"a\" 1}", "\"\x01\"",
};

int probe(int x, long* results) {
  int count = 0;
  const auto note = [&](const std::string& text) { results[count++] = digest(text.data(), text.size()); };
  for (const char* document : documents) {
    try {
      const json value = json::parse(document, nullptr, true, true);
      note(value.dump());
      note(value.dump(x, ' ', true));
      note(std::to_string(value.size()) + value.type_name() + value.back().dump());
      note(value.at(x).dump());
    } catch (const std::exception& error) {
      note(error.what());
    }
  }
  return count;
}
)driver";

const std::string stb_image_driver = R"(
#define STB_IMAGE_IMPLEMENTATION
#define STBI_NO_SIMD
#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#define STBI_ONLY_BMP
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#include "stb_image.h"
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include "stb_image_write.h"

struct Encoded { int size; unsigned char bytes[16384]; };

static void append(void* context, void* data, int size) {
  Encoded& file = *static_cast<Encoded*>(context);
  if (size < 0 || size > int(sizeof file.bytes) - file.size) abort();
  memcpy(file.bytes + file.size, data, size);
  file.size += size;
}

int probe(int x, long* results) {
  constexpr int width = 19, height = 17;
  unsigned char pixels[width * height * 4];
  for (int i = 0; i < int(sizeof pixels); ++i) pixels[i] = i % 200 < 60 ? 90 : i * x + i * i / 97;

  int count = 0;
  for (int format = 0; format < 4; ++format) {
    for (int channels = 1; channels <= 4; ++channels) {
      Encoded file{};
      if (format == 0) stbi_write_png_to_func(append, &file, width, height, channels, pixels, 0);
      if (format == 1) stbi_write_bmp_to_func(append, &file, width, height, channels, pixels);
      if (format == 2) stbi_write_tga_to_func(append, &file, width, height, channels, pixels);
      if (format == 3) stbi_write_jpg_to_func(append, &file, width, height, channels, pixels, 65 + 10 * x);
      results[count++] = digest(file.bytes, file.size);

      int w = 0, h = 0, found = 0;
      unsigned char* decoded = stbi_load_from_memory(file.bytes, file.size, &w, &h, &found, x + 1);
      results[count++] = decoded ? digest(decoded, long(w) * h * (x + 1)) ^ found : -1;
      stbi_image_free(decoded);
    }
  }
  return count;
}
)";

const std::string stb_sprintf_driver = R"(
#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_NOUNALIGNED
// The library hides from AddressSanitizer, which has to see what a mutant does.
#define __no_sanitize__(...)
#define __no_sanitize_address__
#include "stb_sprintf.h"

int probe(int x, long* results) {
  int count = 0;
  const auto print = [&](const char* format, auto... values) {
    // The library reads strings a word at a time, so they get padding and a known alignment.
    alignas(8) char padded[96] = {};
    strcpy(padded, format);
    alignas(8) char text[400] = {};
    const int length = stbsp_snprintf(text, x == 1 ? 24 : sizeof text, padded, values...);
    results[count++] = digest(text, sizeof text) ^ length;
  };
  alignas(8) const char word[16] = "lighthouse";
  print("plain text, and 100%% of it");
  print("%s|%14s|%-14s|%.3s|%c", word, word, word, word, 'a' + x);
  for (const int n : {1, 7, -42, 1000, 123456789}) {  // For 0, the library reads past a buffer.
    print("%d|%+6d|%-6d|%06d|% d|%.5d|%*d", n, n, n, n, n, n, x + 4, n);
    print("%u|%x|%#X|%#o|%b|%'d|%$d|%lld", n, n, n, n, n, n, n, n * 100003LL);
  }
  for (const double n : {0.0, 0.5, -1.25, 1e-7, 9.9999, 12345.678, 6.02e23, 1e-300}) {
    print("%f|%.0f|%10.2f|%'.1f", n, n, n, n);
    print("%e|%.2E|%g|%#.3g", n, n, n, n);
    print("%a|%.2A|%$.2f", n, n, n);
  }
  return count;
}
)";

Subject make_subject(const std::string& name, const std::vector<std::string>& standard_headers,
                     const std::string& driver, Files files) {
  std::string includes;
  for (const std::string& header : standard_headers) includes += "#include <" + header + ">\n";
  files[driver_file] = includes + digest + driver + optimizer_check("is_optimized");
  return {name, includes, files};
}

Files stb_headers(const std::vector<std::string>& names) {
  Files files;
  for (const std::string& name : names) files[name] = read_needed_file(fs::path(ARA_STB_HEADERS) / name);
  return files;
}

}  // namespace

Subject json_subject() {
  Files files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(ARA_JSON_HEADERS)) {
    if (entry.is_regular_file())
      files["nlohmann" / entry.path().lexically_relative(ARA_JSON_HEADERS)] = read_needed_file(entry);
  }
  return make_subject(
      "json",
      {"algorithm", "array", "cmath", "filesystem", "forward_list", "functional", "istream", "map", "memory",
       "numeric", "ranges", "string", "unordered_map", "valarray", "vector", "any"},
      json_driver, files);
}

Subject stb_image_subject() {
  return make_subject("stb_image", {"math.h", "stdio.h", "stdlib.h", "string.h"}, stb_image_driver,
                      stb_headers({"stb_image.h", "stb_image_write.h"}));
}

Subject stb_sprintf_subject() {
  return make_subject("stb_sprintf", {"initializer_list", "string.h"}, stb_sprintf_driver,
                      stb_headers({"stb_sprintf.h"}));
}

}  // namespace ara::differential
