// A source file as the tokens that are written in it, before any macro is expanded.
#pragma once

#include "compiler_server/worker/frontend/preprocessor_log.hpp"

namespace ara::worker {

/// A position in the file as first parsed, used to tell what comes before what. Later edits keep the order.
using Order = std::uint64_t;

/// A token as written. A whole directive counts as one raw token, and so does a doc comment.
struct RawToken {
  enum Kind : std::uint8_t { word, other, opening, closing, semicolon, directive, conditional, doc, end };

  std::uint32_t offset = 0;
  std::uint32_t length = 0;
  std::uint32_t line = 0;
  Kind kind = other;
  bool spaced = false;  // Space comes before it. That matters to a macro that stringizes it.

  // Annotations from the parse.
  bool uses_line = false;
  clang::FunctionDecl* body_of = nullptr;  // On the opening brace of a body that can be compiled alone.
  /// If a declaration may be inserted before this token: the namespace there.
  const clang::DeclContext* gap = nullptr;
  Order order = 0;       // The position of `gap`.
  Order body_order = 0;  // The last position whose declarations the body can see.

  bool is_directive() const { return kind == directive || kind == conditional; }
  /// A copy without the annotations.
  RawToken bare() const { return {offset, length, line, kind, spaced}; }
};

struct LexedText {
  std::string_view spelling(const RawToken& raw_token) const {
    return std::string_view(text).substr(raw_token.offset, raw_token.length);
  }
  /// The index of the raw token that begins at `offset`.
  std::optional<std::size_t> raw_token_at(std::size_t offset) const;
  /// The index of the brace that matches `opening`. Empty if a directive or the end comes first.
  std::optional<std::size_t> closing_brace(std::size_t opening) const;

  std::string text;
  std::vector<RawToken> raw_tokens;  // The last is of kind `end`.
};

LexedText lex(std::string text, const clang::LangOptions& language);

/// A new text, with raw tokens only for the declarations in which it differs from the old text.
struct Revision {
  LexedText source;
  /// The range [first, last) of old raw tokens that are replaced. The new `end` token corresponds to `last`.
  std::size_t first = 0;
  std::size_t last = 0;
};

/// Lexes only the span of the differences, so the cost depends on the edit and not on the file's size.
Revision revise(const LexedText& before, std::string text, const clang::LangOptions& language);
/// Replaces the text of `source`, and its changed raw tokens, with the revision's.
void adopt(LexedText& source, Revision revision);

}  // namespace ara::worker
