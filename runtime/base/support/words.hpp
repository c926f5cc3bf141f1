// Splits a command line into its arguments, and tests what a word is made of.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace ara {

/// As a compiler splits a response file: at white space, with quotes and backslashes. Nothing is expanded.
std::vector<std::string> split_words(std::string_view text);

/// Whether it is one or more ASCII letters, digits and `others`.
bool is_word(std::string_view text, std::string_view others);

bool starts_with_any(std::string_view word, const auto& starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return word.starts_with(start); });
}

bool ends_with_any(std::string_view word, const auto& endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
}

}  // namespace ara
