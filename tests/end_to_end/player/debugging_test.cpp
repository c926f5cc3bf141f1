// gdb and perf, on a game that has been patched.
#include "runtime/base/support/files.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/game.hpp"

namespace ara::test {
namespace {

const std::string thinker = R"(int thoughts = 40;
int ponder(int depth) {
  return depth + 1;
}
ARA_SYSTEM void think() {
  int mood = 1;
  thoughts = ponder(mood);
})";

std::string pid_of(Game& game) { return game.act("status")["pid"].dump(); }

std::string gdb(Game& game, const std::vector<std::string>& commands) {
  std::vector<std::string> arguments{"timeout", "120", "gdb", "-nx", "-batch", "-p", pid_of(game)};
  for (const std::string& command : commands) arguments.insert(arguments.end(), {"-ex", command});
  arguments.insert(arguments.end(), {"-ex", "delete", "-ex", "detach"});
  const Finished finished = run(arguments);
  return finished.out + finished.err;
}

TEST_CASE("gdb stops in patched code, shows its variables, and steps through stubs") {
  Game game;
  game.create(thinker);
  game.start({"--headless"});
  game.edit("mood = 1;", "mood = 4711;");
  const std::string session = gdb(game, {"break game.cpp:8", "continue", "print mood", "step", "backtrace",
                                         "finish", "next", "print thoughts"});
  INFO(session);
  CHECK(contains(session, "$1 = 4711"));
  CHECK(contains(session, "ponder (depth=4711)"));
  CHECK(contains(session, "in think ()"));
  CHECK(contains(session, "$3 = 4712"));
}

TEST_CASE("gdb stops on a line that an edit to another function has moved") {
  Game game;
  game.create(thinker);
  game.start({"--headless"});
  game.edit("return depth + 1;", std::string(20, '\n') + "return depth + 2;");
  const std::string session =
      gdb(game, {"set breakpoint pending on", "break game.cpp:28", "continue", "print mood"});
  INFO(session);
  CHECK(contains(session, "thoughts = ponder(mood);"));
  CHECK(contains(session, "$1 = 1"));
}

TEST_CASE("gdb shows the members of a standard type in code that took a fast route") {
  Game game;
  game.create(R"(#include <utility>
ARA_SYSTEM void think() {
  std::pair<int, float> mood{1, 0.5f};
  ++mood.first;
}
ARA_COMMAND bool optimized() { int one = 1; return __builtin_constant_p(one); })");
  game.start({"--headless"});
  REQUIRE(eventually([&] { return game.call("optimized") == true; }));  // By then the type is preloaded.
  game.edit("{1, 0.5f}", "{4711, 0.5f}");
  const std::string session = gdb(game, {"break game.cpp:5", "continue", "print mood.first"});
  INFO(session);
  CHECK(contains(session, "$1 = 4711"));
}

TEST_CASE("perf can name module functions, for as long as the player runs") {
  Game game(thinker);
  game.edit("mood = 1;", "mood = 2;");
  const std::string map = "/tmp/perf-" + pid_of(game) + ".map";
  CHECK(contains(read_file(map).value(), " ponder(int)\n"));
  game.stop();
  CHECK(!read_file(map));
}

}  // namespace
}  // namespace ara::test
