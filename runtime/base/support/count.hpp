// Parses a count (a whole number, 0 or more) from a command-line argument.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>

namespace ara {

/// Decimal digits only, so 010 is ten.
inline std::optional<std::uint64_t> parse_count(const std::string& text) {
  std::uint64_t count = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, count);
  return error == std::errc() && rest == end ? std::optional(count) : std::nullopt;
}

/// Returns an error message, or an empty string if the text is a valid count.
inline std::string check_count(const std::string& text) {
  return parse_count(text) ? "" : "expected a whole number, 0 or more";
}

}  // namespace ara
