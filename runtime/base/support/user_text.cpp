#include "runtime/base/support/user_text.hpp"

#include "runtime/base/support/words.hpp"

namespace ara {

std::string printable(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    // U+0080 to U+009F are control characters too.
    const bool is_wide = text[i] == '\xc2' && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    const auto byte = static_cast<unsigned char>(text[is_wide ? ++i : i]);
    if (is_wide || byte == 0x7f || (byte < ' ' && byte != '\n' && byte != '\t')) {
      shown += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    } else {
      shown += text[i];
    }
  }
  return shown;
}

std::string shell_word(std::string_view text) {
  if (is_word(text, "/._-")) return std::string(text);
  std::string word = "'";
  for (const char letter : text) letter == '\'' ? word += R"('\'')" : word += letter;
  return word + "'";
}

}  // namespace ara
