#include "compiler_server/worker/incremental/lexed_text.hpp"

namespace ara::worker {
using namespace clang;

namespace {

/// A line ends in LF, CRLF or CR alone.
std::uint32_t count_lines(StringRef text) { return text.count('\n') + text.count('\r') - text.count("\r\n"); }

RawToken::Kind kind_of(const Token& token) {
  switch (token.getKind()) {
    case tok::raw_identifier:
      return RawToken::word;
    case tok::l_brace:
      return RawToken::opening;
    case tok::r_brace:
      return RawToken::closing;
    case tok::semi:
      return RawToken::semicolon;
    case tok::comment:
      return RawToken::doc;
    case tok::hash:
      return RawToken::directive;
    default:
      return RawToken::other;
  }
}

/// Lexes until `is_end` accepts a raw token. Starts after `previous`, a brace or semicolon, or at the top if
/// null.
void lex_into(LexedText& source, const RawToken* previous, const LangOptions& language,
              llvm::function_ref<bool(const RawToken&)> is_end) {
  const std::string& text = source.text;
  std::vector<RawToken>& raw_tokens = source.raw_tokens;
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
  while (raw_tokens.empty() || raw_tokens.back().kind != RawToken::end) {
    lexer.LexFromRawLexer(token);
    std::uint32_t offset = token.getLocation().getRawEncoding() - base.getRawEncoding();
    std::uint32_t end = offset + token.getLength();
    line += count_lines(StringRef(text).slice(counted, offset));
    counted = offset;
    // The raw lexer silently skips an unterminated comment.
    if (token.is(tok::eof) && StringRef(text).substr(lexed_end).contains("/*"))
      throw Declined{"a comment has no end"};
    lexed_end = end;
    in_directive = in_directive && !token.isAtStartOfLine() && token.isNot(tok::eof);
    StringRef spelled(text.data() + offset, token.getLength());
    if (in_directive) {
      RawToken& directive = raw_tokens.back();
      if (directive.length == 1 &&
          (spelled.starts_with("if") || spelled.starts_with("el") || spelled == "endif")) {
        directive.kind = RawToken::conditional;
      }
      directive.length = end - directive.offset;
    } else if (token.isNot(tok::comment) || is_doc_comment(spelled)) {
      in_directive = token.is(tok::hash);
      raw_tokens.push_back({offset, token.getLength(), line, kind_of(token), offset != previous_end});
      previous_end = end;
      if (token.is(tok::eof) || is_end(raw_tokens.back())) raw_tokens.back().kind = RawToken::end;
    }
  }
}

/// Whether lexing and alignment can both restart at this raw token. It must follow a `;` or `}`, which cannot
/// merge with the next token.
bool begins_declaration(const std::vector<RawToken>& raw_tokens, std::size_t index) {
  return raw_tokens[index].gap && (raw_tokens[index - 1].kind == RawToken::semicolon ||
                                   raw_tokens[index - 1].kind == RawToken::closing);
}

}  // namespace

LexedText lex(std::string text, const LangOptions& language) {
  LexedText source{std::move(text), {}};
  lex_into(source, nullptr, language, [](const RawToken&) { return false; });
  return source;
}

Revision revise(const LexedText& before, std::string text, const LangOptions& language) {
  const std::vector<RawToken>& old = before.raw_tokens;
  auto same_head = std::size_t(std::ranges::mismatch(text, before.text).in1 - text.begin());
  auto same_tail =
      std::size_t(std::mismatch(text.rbegin(), text.rend(), before.text.rbegin(), before.text.rend()).first -
                  text.rbegin());

  Revision revision{.source = {std::move(text), {}}, .last = old.size() - 1};
  std::size_t& first = revision.first;
  first = std::ranges::lower_bound(old, same_head, {}, &RawToken::offset) - old.begin();
  first = std::min(first, revision.last);
  while (first > 0 && !(begins_declaration(old, first) && old[first].offset <= same_head)) --first;

  bool lines_matter = false;
  lex_into(revision.source, first > 0 ? &old[first - 1] : nullptr, language, [&](const RawToken& raw_token) {
    std::size_t from_end = revision.source.text.size() - raw_token.offset;
    if (lines_matter || from_end > same_tail) return false;
    std::size_t twin = before.raw_token_at(before.text.size() - from_end).value_or(0);
    if (twin <= first || !begins_declaration(old, twin)) return false;
    lines_matter = old[twin].line != raw_token.line &&
                   std::ranges::any_of(llvm::ArrayRef(old).drop_front(twin), &RawToken::uses_line);
    if (!lines_matter) revision.last = twin;
    return !lines_matter;
  });
  return revision;
}

void adopt(LexedText& source, Revision revision) {
  std::vector<RawToken>& raw_tokens = source.raw_tokens;
  std::vector<RawToken>& fresh = revision.source.raw_tokens;
  // Unsigned wraparound makes these deltas work for a move backwards too.
  std::uint32_t bytes = fresh.back().offset - raw_tokens[revision.last].offset;
  std::uint32_t lines = fresh.back().line - raw_tokens[revision.last].line;
  for (RawToken& raw_token : llvm::MutableArrayRef(raw_tokens).drop_front(revision.last)) {
    raw_token.offset += bytes;
    raw_token.line += lines;
  }
  auto place = raw_tokens.erase(raw_tokens.begin() + std::ptrdiff_t(revision.first),
                                raw_tokens.begin() + std::ptrdiff_t(revision.last));
  raw_tokens.insert(place, fresh.begin(), fresh.end() - 1);
  source.text = std::move(revision.source.text);
}

std::optional<std::size_t> LexedText::raw_token_at(std::size_t offset) const {
  auto raw_token = std::ranges::lower_bound(raw_tokens, offset, {}, &RawToken::offset);
  if (raw_token == raw_tokens.end() || raw_token->offset != offset) return std::nullopt;
  return raw_token - raw_tokens.begin();
}

std::optional<std::size_t> LexedText::closing_brace(std::size_t opening) const {
  int depth = 0;
  for (std::size_t i = opening; raw_tokens[i].kind != RawToken::end && !raw_tokens[i].is_directive(); ++i) {
    depth += (raw_tokens[i].kind == RawToken::opening) - (raw_tokens[i].kind == RawToken::closing);
    if (depth == 0) return i;
  }
  return std::nullopt;
}

}  // namespace ara::worker
