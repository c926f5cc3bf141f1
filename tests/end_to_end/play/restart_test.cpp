// The action `restart`.
#include "tests/support/catch.hpp"
#include "tests/support/game.hpp"

namespace ara::test {
namespace {

const std::string counters = R"(
  struct ARA_RESOURCE Score { int points = 0; };
  static int calls = 0;
  ARA_COMMAND int count(Score& score) { return ++score.points * 100 + ++calls; })";

TEST_CASE("a restart keeps the world and the tick, and initializes globals again") {
  Game game(counters);
  game.call("count");
  game.step(3);
  const Json before = game.act("status");
  const Json after = game.act("restart");
  CHECK(after["up_to_date"] == true);
  CHECK(after["pid"] != before["pid"]);
  CHECK((after["tick"] == 3 && after["paused"] == true));
  CHECK(game.applied()["level"] == 4);
  CHECK(game.call("count") == 201);
  CHECK(game.edit("* 100", "* 1000")["level"] == 1);
  CHECK(game.call("count") == 3002);
}

TEST_CASE("a restart with code that does not build leaves the game playing") {
  Game game(counters);
  game.call("count");
  game.bad_edit("++calls", "++misspelt");
  const Json pid = game.act("status")["pid"];
  const Json result = game.act("restart");
  CHECK((result["up_to_date"] == false && result["pid"] == pid));
  CHECK(says(result, "misspelt"));
  CHECK(game.edit("++misspelt", "++calls + 10")["level"] == 1);
  CHECK(game.call("count") == 212);
}

}  // namespace
}  // namespace ara::test
