// Lines up two versions of a source file token by token. It succeeds only if they differ in nothing but
// function bodies, whole declarations inserted between others, comments and spacing.
#pragma once

#include "compiler_server/worker/source_log.hpp"

namespace ara::worker {

/// A place in the file as first parsed, for telling what comes before what. Later edits keep the order.
using Order = std::uint64_t;

/// A token as written. A directive is one piece, and so is a doc comment.
struct Piece {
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
};

struct SourceText {
  SourceText(std::string content, const clang::LangOptions& language, std::vector<Piece> storage = {});
  std::string_view spelling(const Piece& piece) const {
    return std::string_view(text).substr(piece.offset, piece.length);
  }
  /// The index of the piece that begins at an offset.
  std::optional<std::size_t> piece_at(std::size_t offset) const;
  /// The index of the brace that closes one, unless a directive or the end comes first.
  std::optional<std::size_t> closing_brace(std::size_t opening) const;

  std::string text;
  std::vector<Piece> pieces;  // The last is of kind `end`.
};

/// Pieces of the new text, `last` included, that have to be parsed.
struct Stretch {
  std::size_t first = 0;
  std::size_t last = 0;
  clang::FunctionDecl* body_of = nullptr;       // Null for an insertion.
  const clang::DeclContext* context = nullptr;  // Of an insertion.
  Order order = 0;
};

struct Alignment {
  std::vector<Stretch> stretches;
  std::vector<LineShift> shifts;  // In the order to apply them, and without the file's name.
};

/// Also copies what the parse found to the pieces of `after` that have not changed. Throws Declined.
Alignment align(const SourceText& before, SourceText& after);

}  // namespace ara::worker
