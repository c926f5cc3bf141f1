#include "compiler_server/worker/directives/directives.hpp"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

namespace ara::server {

// Clang's DependencyDirectivesScanner will not do: it omits most pragmas, and where the code begins.
LeadingDirectives leading_directives(const std::string& text) {
  using namespace clang;
  LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.CPlusPlus17 = true;
  language.LineComment = language.RawStringLiterals = true;
  // Any valid location will do as the start: only differences from it are used.
  const SourceLocation start = SourceLocation::getFromRawEncoding(1);
  Lexer lexer(start, language, text.data(), text.data(), text.data() + text.size());

  Token token;
  const auto offset = [&]() -> std::size_t {
    return token.getLocation().getRawEncoding() - start.getRawEncoding();
  };
  const auto line_goes_on = [&] { return !token.isOneOf(tok::eod, tok::eof); };
  const auto spelling = [&] { return line_goes_on() ? text.substr(offset(), token.getLength()) : ""; };

  LeadingDirectives found;
  for (lexer.LexFromRawLexer(token); token.is(tok::hash); lexer.LexFromRawLexer(token)) {
    Directive& directive = found.list.emplace_back(Directive{.begin = offset()});
    lexer.setParsingPreprocessorDirective(true);
    lexer.LexFromRawLexer(token);
    directive.name = spelling();
    if (directive.name == "include") {
      lexer.LexIncludeFilename(token);
    } else if (line_goes_on()) {
      lexer.LexFromRawLexer(token);
    }
    directive.operand = spelling();
    while (line_goes_on()) lexer.LexFromRawLexer(token);
    directive.end = std::min<std::size_t>(lexer.getCurrentBufferOffset(), text.size());
  }
  found.is_whole_file = token.is(tok::eof);
  return found;
}

}  // namespace ara::server
