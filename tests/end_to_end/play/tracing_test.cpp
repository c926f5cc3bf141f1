// `ara play --trace` and `--verbose`.
#include <csignal>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/game.hpp"

using namespace ara::test;

namespace {

const std::string ships = R"(
  struct ARA_COMPONENT Ship { int fuel = 80; };
  ARA_STARTUP void populate(ara::World& world) { world.spawn(Ship{}); }
  ARA_COMMAND int lives() { return 3; }
)";

/// Plays with a trace in the project's folder, where the compile server sees each write.
struct TracedGame : Game {
  explicit TracedGame(const std::string& main = ships) {
    create(main);
    start({"--headless", "--paused", "--trace", root / "trace.json"});
  }
  std::string trace() const { return read("trace.json"); }
};

/// Each as "player: link".
std::set<std::string> steps_in(const Json& trace) {
  std::map<int, std::string> processes;
  std::set<std::string> steps;
  for (const Json& event : trace) {
    const std::string name = event.at("name");
    if (name == "process_name") processes[event.at("pid")] = event.at("args").at("name");
    if (event.at("ph") != "M") steps.insert(processes.at(event.at("pid")) + ": " + name);
  }
  return steps;
}

}  // namespace

TEST_CASE("a trace follows a reload through the processes") {
  TracedGame game;
  game.edit("int fuel = 80;", "int crew = 2; int fuel = 80;");
  game.stop();
  const auto steps = steps_in(Json::parse(game.trace()));
  for (const char* step : {"supervisor: forward patch", "supervisor: wait for verdict", "supervisor: event",
                           "player: receive patch", "player: link", "player: wait for tick", "player: commit",
                           "player: migrate", "player: autosave fork", "player: reload"}) {
    CAPTURE(step);
    CHECK(steps.contains(step));
  }
  CHECK(!contains(game.output(), "wait for tick"));
}

// The server goes on without a background job that has crashed, so only the speed of edits would show it.
TEST_CASE("a trace shows a compiler that crashes, and none does between edits") {
  TracedGame game(ships + "ARA_COMMAND bool optimized() { int one = 1; return __builtin_constant_p(one); }");
  const auto rest = [&] { REQUIRE(eventually([&] { return game.call("optimized") == true; })); };
  rest();
  game.edit("int one = 1", "int one = 2");
  rest();
  game.edit("int fuel = 80;", "double crew = 2; int fuel = 80;");
  rest();
  CHECK_FALSE(contains(game.trace(), "worker lost"));

  game.bad_edit("ARA_STARTUP", "\n#pragma clang __debug crash\nARA_STARTUP");
  CHECK(contains(game.trace(), "worker lost"));
}

TEST_CASE("the trace of a killed session lacks only its closing bracket") {
  TracedGame game;
  ::kill(game.supervisor_pid(), SIGKILL);
  game.wait();
  CHECK(steps_in(Json::parse(game.trace() + "]")).contains("player: commit"));
}

TEST_CASE("a second play of the project leaves the first one's trace alone") {
  TracedGame game;
  CHECK(run({ara_program, "play", game.root, "--headless", "--trace", game.root / "trace.json"}).status == 1);
  game.stop();
  CHECK(steps_in(Json::parse(game.trace())).contains("player: commit"));
}

TEST_CASE("the programs that a game starts are not traced") {
  TracedGame game("#include <cstdlib>\nARA_COMMAND bool inherits() { return std::getenv(\"ARA_TRACE\"); }");
  CHECK(game.call("inherits") == false);
}

TEST_CASE("verbose logs each step with its process and duration") {
  Game game;
  game.create(ships);
  game.start({"--headless", "--paused", "--verbose"});
  const std::string reason = game.edit("return 3", "return 4")["reason"];
  const std::string player = "player " + game.act("status")["pid"].dump();
  game.stop();
  CHECK(contains(game.output(), player + "] link ("));
  CHECK(contains(game.output(), " ms): " + reason + "\n"));
}

TEST_CASE("a trace that cannot be written is an error at the start") {
  Game game;
  game.create(ships);
  for (const std::string file : {game.root / "missing/trace.json", game.root / "game"}) {
    const Finished play =
        run({ara_program, "play", game.root, "--headless", "--ticks", "1", "--trace", file});
    CHECK(play.status == 1);
    CHECK(contains(play.err, "cannot write the trace " + file));
  }
}
