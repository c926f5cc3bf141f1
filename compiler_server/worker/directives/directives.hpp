// Lists the preprocessor directives that a file begins with, using Clang's lexer. It follows no #include and
// evaluates no #if, so it is quick enough for the server to call.
#pragma once

#include <string>
#include <vector>

namespace ara::server {

struct Directive {
  std::string name;       // Such as "include".
  std::string operand;    // The first token after the name. For an #include, with its brackets or quotes.
  std::size_t begin = 0;  // The offset of its '#'.
  std::size_t end = 0;    // The offset after its line break, or the end of the text.
};

struct LeadingDirectives {
  std::vector<Directive> list;
  bool is_whole_file = false;  // Nothing but comments follows them.
};

LeadingDirectives leading_directives(const std::string& text);

}  // namespace ara::server
