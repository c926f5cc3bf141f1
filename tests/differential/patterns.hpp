// The C++ that sample modules are made of: small, independent pieces with knobs that an edit can turn.
//
// In a pattern's text, `$` is the piece's id, `@3#` is the value of knob 3, and `@3[a|b|c]` is the
// alternative that knob 3 selects. `@!` marks where a mistake may be put.
//
// A piece's result must depend on its text alone, since a clean build starts with fresh state and the live
// game does not. So a variable's initializer uses literals, constants and macros, and calls no edited code.
#pragma once

#include <span>
#include <string_view>

namespace ara::differential {

/// The only file with standard headers, which are slow to compile.
inline constexpr std::string_view library_file = "library.cpp";
/// Ara does not optimize a file that uses an unnamed type.
inline constexpr std::string_view unnamed_types_file = "unnamed.cpp";

struct Pattern {
  std::string_view name;
  std::string_view header;           // Goes into the header that the sources share.
  std::string_view source;           // Defines `long piece_$(int x)`.
  std::string_view elsewhere = "0";  // An expression in `x`, evaluated in another file.
  std::string_view home;             // The one file that it may stand in, if any.
};

/// The top of the shared header, which every piece may use.
const Pattern& common_pattern();
std::span<const Pattern> patterns();
/// Statements that do not compile or do not link.
std::span<const std::string_view> mistakes();

}  // namespace ara::differential
