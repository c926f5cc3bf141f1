// The C++ that sample modules are made of: small, independent pieces with knobs that an edit can turn.
//
// In a pattern's text, `$` is the piece's id, `@3#` is the value of knob 3, and `@3[a|b|c]` is the
// alternative that knob 3 selects. `@!` marks where a mistake may be put.
//
// A piece's result must depend on its text alone, since a clean build starts with fresh state and the live
// game does not. So a variable's initializer uses literals, constants and macros, and calls no edited code.
// A piece's header must mean nothing to other pieces, since the clean build keeps their objects when it
// changes. So each name has a `$`, and each operator takes only types that are the piece's own.
#pragma once

#include <span>
#include <string_view>

namespace ara::differential {

/// The lines that begin the few files with standard headers, which are slow to compile.
inline constexpr std::string_view library_includes =
    "#include <algorithm>\n#include <array>\n#include <coroutine>\n#include <functional>\n#include "
    "<vector>\n";

/// The files in which a pattern may stand.
enum class Home {
  anywhere,
  library,        // Those that begin with `library_includes`.
  unnamed_types,  // One file, since Ara does not optimize a file that uses an unnamed type.
};

struct Pattern {
  std::string_view name;
  std::string_view header;     // Goes into one of the headers that the sources share.
  std::string_view source;     // Defines `long piece_$(int x)`.
  std::string_view elsewhere;  // An expression in `x`, evaluated in another file.
  Home home = Home::anywhere;
};

/// The header that all others include, and that every piece may use.
const Pattern& common_pattern();
/// A header that never changes, and that only patterns include.
std::string_view optional_header();
/// Patterns that stand mostly in a source file.
std::span<const Pattern> source_patterns();
/// Patterns whose edits are mostly in a header, away from their users.
std::span<const Pattern> header_patterns();
/// Statements that do not compile or do not link.
std::span<const std::string_view> mistakes();

}  // namespace ara::differential
