// What the server does between edits: checking its fast routes, and preparing the libraries for the next one.
#include "runtime/base/support/files.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/game.hpp"

using namespace ara::test;

namespace {

/// A file is optimized last of all, and only an optimizer knows that this variable is a constant.
const std::string probe =
    "\nARA_COMMAND bool optimized() { int one = 1; return __builtin_constant_p(one); }\n";

void rest(Game& game) {
  REQUIRE(eventually([&] { return game.call("optimized") == true; }));
}

/// Its source has no include of its own before the header, which therefore decides what is precompiled.
void start_with_header(Game& game, const std::string& header, const std::string& code) {
  game.create(
      "int value();\nARA_COMMAND int result() { return value(); }",
      {{"game/early.hpp", header},
       {"game/early.cpp", "#include \"early.hpp\"\n" + code +
                              "\nbool is_optimized() { int one = 1; return __builtin_constant_p(one); }"},
       {"game/probe.cpp",
        source("bool is_optimized();\nARA_COMMAND bool optimized() { return is_optimized(); }")}});
  REQUIRE(game.start()["applied"] == true);
  rest(game);
}

}  // namespace

TEST_CASE("a whole parse corrects a fast route that it disagrees with, and says so") {
  // No watcher sees the file come, so only a parse that evaluates the directive again finds it.
  Game game;
  const std::string unwatched = game.scratch.path() / "unwatched.hpp";
  game.create("#if __has_include(\"" + unwatched + R"(")
    #define LIVES 9
    #else
    #define LIVES 3
    #endif
    ARA_COMMAND int lives() { return LIVES + 0; })");
  game.start();
  game.edit("+ 0", "+ 10");
  ara::write_file_atomically(unwatched, "");
  game.replace("+ 10", "+ 20");
  bool was_reported = false;
  CHECK(eventually([&] {
    for (const Json& report : game.events("reload")) was_reported |= says(report, "ARA0906");
    return was_reported;
  }));
  CHECK(game.call("lives") == 29);
}

TEST_CASE("the time of compilation is no disagreement") {
  Game game("ARA_COMMAND std::string built() { return __TIME__ \"a\"; }" + probe);
  game.edit("\"a\"", "\"b\"");
  rest(game);
  CHECK(game.events("reload").empty());
}

TEST_CASE("the order in which a file first uses its always_inline functions is no disagreement") {
  Game game(R"(
    [[gnu::always_inline]] inline int twice(int n) { return n * 2; }
    [[gnu::always_inline]] inline long next(long n) { return n + 1; }
    ARA_COMMAND int early() { return twice(1); }
    ARA_COMMAND long late() { long sum = next(3); return sum + twice(10); })" +
            probe);
  rest(game);
  game.edit("twice(10)", "twice(20)");
  game.edit("int one = 1;", "int one = 2;");
  rest(game);
  CHECK(game.call("late") == 44);
  CHECK(game.events("reload").empty());
}

TEST_CASE("a standard type can be specialized after it has been preloaded") {
  Game game(R"(
    #include <memory>
    /*here*/
    ARA_COMMAND int size() { std::default_delete<short> deleter; return sizeof deleter; })" +
            probe);
  rest(game);
  game.edit("/*here*/", "template <> struct std::default_delete<short> { int a, b; };");
  CHECK(game.call("size") == 8);
  rest(game);
  CHECK(game.edit("int a, b;", "int a, b, c;")["errors"] == 0);
  CHECK(game.call("size") == 12);
}

TEST_CASE("text before a standard header does not see it, though it is precompiled") {
  Game game;
  start_with_header(game, R"(#pragma once
    #define GAME 1
    int cbrt(long);
    inline int early() { return /*early*/ 1; }
    #include <math.h>
    inline int late() { return int(sqrt(16.0)); })",
                    "int cbrt(long) { return 7; }\nint value() { return early() + late(); }");
  CHECK(game.call("result") == 5);
  game.edit("/*early*/ 1", "int(cbrt(27.0))", "game/early.hpp");
  CHECK(game.call("result") == 11);
}

TEST_CASE("an edit that depends on where a hoisted header is included means what it does in a clean build") {
  Game game;
  start_with_header(game, R"(#pragma once
    #define GAME 1
    inline int early() { return /*early*/ 1; }
    /*between*/
    #include <math.h>
    #include <assert.h>
    inline int late() { int n = 3; assert(++n); return n + int(sqrt(0.0)); })",
                    "int value() { return early() + late(); }");
  CHECK(game.call("result") == 5);
  const auto edit = [&](const std::string& old, const std::string& with) {
    return game.edit(old, with, "game/early.hpp");
  };
  const auto is_refused = [&](const std::string& old, const std::string& with, const std::string& name) {
    return says(game.bad_edit(old, with, "game/early.hpp"), name);
  };
  SECTION("an ordinary edit takes a fast route") {
    CHECK(edit("/*early*/ 1", "2")["work"]["route"] == "partial");
    CHECK(game.call("result") == 6);
  }
  SECTION("a function is not declared yet") { CHECK(is_refused("/*early*/ 1", "int(cos(0.0))", "cos")); }
  SECTION("a type is not declared yet") { CHECK(is_refused("/*early*/ 1", "sizeof(float_t)", "float_t")); }
  SECTION("the include goes") { CHECK(is_refused("#include <math.h>", "", "sqrt")); }
  SECTION("a macro is not defined yet") {
    edit("/*early*/ 1", "\n#ifdef M_PI\n10\n#else\n20\n#endif\n");
    CHECK(game.call("result") == 24);
  }
  SECTION("a macro changes the header") {
    edit("/*between*/", "#define NDEBUG");
    CHECK(game.call("result") == 4);
  }
}
