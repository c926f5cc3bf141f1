#include "runtime/base/support/words.hpp"

#include <cctype>
#include <locale>
#include <optional>
#include <utility>

namespace ara {

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  std::optional<std::string> word;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      if (word) words.push_back(*std::exchange(word, {}));
      continue;
    }
    if (!word) word.emplace();
    if (letter == '\\' && i + 1 < text.size()) {
      *word += text[++i];
    } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      *word += letter;
    }
  }
  if (word) words.push_back(*word);
  return words;
}

bool is_word(std::string_view text, std::string_view others) {
  return !text.empty() && std::ranges::all_of(text, [&](char letter) {
    return std::isalnum(letter, std::locale::classic()) || others.find(letter) != std::string_view::npos;
  });
}

}  // namespace ara
