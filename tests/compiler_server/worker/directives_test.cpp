#include "compiler_server/worker/directives/directives.hpp"

#include "tests/support/catch.hpp"

namespace ara::server {
namespace {

/// Each directive as "name operand|its whole text", and then what follows them.
std::string listing(const std::string& text) {
  const LeadingDirectives found = leading_directives(text);
  std::string listed;
  for (const auto& [name, operand, begin, end] : found.list)
    listed += name + " " + operand + "|" + text.substr(begin, end - begin);
  return listed + (found.is_whole_file ? "end" : "code");
}

TEST_CASE("leading directives end where code begins") {
  CHECK(listing("") == "end");
  CHECK(listing("int x;\n#include <map>\n") == "code");
  CHECK(listing("#pragma once\n// x\n#include <a//b>\nint x;") ==
        "pragma once|#pragma once\ninclude <a//b>|#include <a//b>\ncode");
  CHECK(listing("#endif\n#\n/* x */") == "endif |#endif\n |#\nend");
  CHECK(listing("#include \"a.hpp\"") == "include \"a.hpp\"|#include \"a.hpp\"end");
}

TEST_CASE("a directive may span lines, and a file may have a byte order mark and CRLF") {
  CHECK(listing("\xEF\xBB\xBF# include<set>\r\nx") == "include <set>|# include<set>\r\ncode");
  CHECK(listing("#define A \\\n 1\n") == "define A|#define A \\\n 1\nend");
  CHECK(listing("#if A /* x\n */ && B\n") == "if A|#if A /* x\n */ && B\nend");
  CHECK(listing("// x \\\n#include <map>\n") == "end");
}

}  // namespace
}  // namespace ara::server
