#include "compiler_server/worker/incremental/source_text.hpp"

namespace ara::worker {
using namespace clang;

namespace {

/// A line ends in LF, CRLF or CR alone.
std::uint32_t count_lines(StringRef text) { return text.count('\n') + text.count('\r') - text.count("\r\n"); }

Piece::Kind kind_of(const Token& token) {
  switch (token.getKind()) {
    case tok::raw_identifier:
      return Piece::word;
    case tok::l_brace:
      return Piece::opening;
    case tok::r_brace:
      return Piece::closing;
    case tok::semi:
      return Piece::semicolon;
    case tok::comment:
      return Piece::doc;
    case tok::hash:
      return Piece::directive;
    default:
      return Piece::other;
  }
}

/// Lexes from the end of `previous`, a brace or semicolon if there is one, until `is_end` accepts a piece.
void lex_into(SourceText& source, const Piece* previous, const LangOptions& language,
              llvm::function_ref<bool(const Piece&)> is_end) {
  const std::string& text = source.text;
  std::vector<Piece>& pieces = source.pieces;
  std::uint32_t line = previous ? previous->line : 1;
  std::uint32_t counted = previous ? previous->offset : 0;
  std::uint32_t previous_end = previous ? previous->offset + previous->length : 0;
  // The locations that this lexer gives are offsets, from a base that stands for no real file.
  SourceLocation base = SourceLocation::getFromRawEncoding(1);
  Lexer lexer(base, language, text.data(), text.data() + previous_end, text.data() + text.size());
  lexer.SetCommentRetentionState(true);
  std::uint32_t lexed_end = previous_end;
  bool in_directive = false;
  Token token;
  while (pieces.empty() || pieces.back().kind != Piece::end) {
    lexer.LexFromRawLexer(token);
    std::uint32_t offset = token.getLocation().getRawEncoding() - base.getRawEncoding();
    std::uint32_t end = offset + token.getLength();
    line += count_lines(StringRef(text).slice(counted, offset));
    counted = offset;
    // The raw lexer passes over a comment with no end in silence.
    if (token.is(tok::eof) && StringRef(text).substr(lexed_end).contains("/*"))
      throw Declined{"a comment has no end"};
    lexed_end = end;
    in_directive = in_directive && !token.isAtStartOfLine() && token.isNot(tok::eof);
    StringRef spelled(text.data() + offset, token.getLength());
    if (in_directive) {
      Piece& directive = pieces.back();
      if (directive.length == 1 &&
          (spelled.starts_with("if") || spelled.starts_with("el") || spelled == "endif")) {
        directive.kind = Piece::conditional;
      }
      directive.length = end - directive.offset;
    } else if (token.isNot(tok::comment) || is_doc_comment(spelled)) {
      in_directive = token.is(tok::hash);
      pieces.push_back({offset, token.getLength(), line, kind_of(token), offset != previous_end});
      previous_end = end;
      if (token.is(tok::eof) || is_end(pieces.back())) pieces.back().kind = Piece::end;
    }
  }
}

/// Whether lexing and lining up can both start afresh at a piece. No token joins a `;` or `}` before it.
bool begins_declaration(const std::vector<Piece>& pieces, std::size_t index) {
  return pieces[index].gap &&
         (pieces[index - 1].kind == Piece::semicolon || pieces[index - 1].kind == Piece::closing);
}

}  // namespace

SourceText lex(std::string text, const LangOptions& language) {
  SourceText source{std::move(text), {}};
  lex_into(source, nullptr, language, [](const Piece&) { return false; });
  return source;
}

Revision revise(const SourceText& before, std::string text, const LangOptions& language) {
  const std::vector<Piece>& old = before.pieces;
  auto same_head = std::size_t(std::ranges::mismatch(text, before.text).in1 - text.begin());
  auto same_tail =
      std::size_t(std::mismatch(text.rbegin(), text.rend(), before.text.rbegin(), before.text.rend()).first -
                  text.rbegin());

  Revision revision{.source = {std::move(text), {}}, .last = old.size() - 1};
  std::size_t& first = revision.first;
  first = std::ranges::lower_bound(old, same_head, {}, &Piece::offset) - old.begin();
  first = std::min(first, revision.last);
  while (first > 0 && !(begins_declaration(old, first) && old[first].offset <= same_head)) --first;

  bool lines_matter = false;
  lex_into(revision.source, first > 0 ? &old[first - 1] : nullptr, language, [&](const Piece& piece) {
    std::size_t from_end = revision.source.text.size() - piece.offset;
    if (lines_matter || from_end > same_tail) return false;
    std::size_t twin = before.piece_at(before.text.size() - from_end).value_or(0);
    if (twin <= first || !begins_declaration(old, twin)) return false;
    lines_matter = old[twin].line != piece.line &&
                   std::ranges::any_of(llvm::ArrayRef(old).drop_front(twin), &Piece::uses_line);
    if (!lines_matter) revision.last = twin;
    return !lines_matter;
  });
  return revision;
}

void adopt(SourceText& source, Revision revision) {
  std::vector<Piece>& pieces = source.pieces;
  std::vector<Piece>& fresh = revision.source.pieces;
  // Unsigned, so that adding them also moves a piece up.
  std::uint32_t bytes = fresh.back().offset - pieces[revision.last].offset;
  std::uint32_t lines = fresh.back().line - pieces[revision.last].line;
  for (Piece& piece : llvm::MutableArrayRef(pieces).drop_front(revision.last)) {
    piece.offset += bytes;
    piece.line += lines;
  }
  auto place = pieces.erase(pieces.begin() + std::ptrdiff_t(revision.first),
                            pieces.begin() + std::ptrdiff_t(revision.last));
  pieces.insert(place, fresh.begin(), fresh.end() - 1);
  source.text = std::move(revision.source.text);
}

std::optional<std::size_t> SourceText::piece_at(std::size_t offset) const {
  auto piece = std::ranges::lower_bound(pieces, offset, {}, &Piece::offset);
  if (piece == pieces.end() || piece->offset != offset) return std::nullopt;
  return piece - pieces.begin();
}

std::optional<std::size_t> SourceText::closing_brace(std::size_t opening) const {
  int depth = 0;
  for (std::size_t i = opening; pieces[i].kind != Piece::end && !pieces[i].is_directive(); ++i) {
    depth += (pieces[i].kind == Piece::opening) - (pieces[i].kind == Piece::closing);
    if (depth == 0) return i;
  }
  return std::nullopt;
}

}  // namespace ara::worker
