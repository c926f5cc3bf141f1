// A source file as the tokens that are written in it, before any macro is expanded.
#pragma once

#include "compiler_server/worker/frontend/preprocessor_log.hpp"

namespace ara::worker {

/// A place in the file as first parsed, for telling what comes before what. Later edits keep the order.
using Order = std::uint64_t;

/// A token as written. A directive is one piece, and so is a doc comment.
struct RawToken {
  enum Kind : std::uint8_t { word, other, opening, closing, semicolon, directive, conditional, doc, end };

  std::uint32_t offset = 0;
  std::uint32_t length = 0;
  std::uint32_t line = 0;
  Kind kind = other;
  bool spaced = false;  // Which a macro that makes a string of it can see.

  // What the parse found here.
  bool uses_line = false;
  clang::FunctionDecl* body_of = nullptr;   // On the opening brace of a body that can be compiled alone.
  const clang::DeclContext* gap = nullptr;  // If a declaration may go before this piece: its namespace.
  Order order = 0;                          // Of that gap.
  Order body_order = 0;                     // The last place that the body can see.

  bool is_directive() const { return kind == directive || kind == conditional; }
  /// Without what the parse found.
  RawToken bare() const { return {offset, length, line, kind, spaced}; }
};

struct LexedText {
  std::string_view spelling(const RawToken& raw_token) const {
    return std::string_view(text).substr(raw_token.offset, raw_token.length);
  }
  /// The index of the piece that begins at an offset.
  std::optional<std::size_t> raw_token_at(std::size_t offset) const;
  /// The index of the brace that closes one, unless a directive or the end comes first.
  std::optional<std::size_t> closing_brace(std::size_t opening) const;

  std::string text;
  std::vector<RawToken> raw_tokens;  // The last is of kind `end`.
};

LexedText lex(std::string text, const clang::LangOptions& language);

/// A new text, with pieces only for the declarations in which it differs from the old one.
struct Revision {
  LexedText source;
  std::size_t first = 0;  // The old pieces that those stand for. The new `end` is in the place of `last`.
  std::size_t last = 0;
};

/// Takes time in proportion to the span of the differences, so that an edit does not pay for its file.
Revision revise(const LexedText& before, std::string text, const clang::LangOptions& language);
/// Puts a revision's text and pieces in the place of the old ones.
void adopt(LexedText& source, Revision revision);

}  // namespace ara::worker
