// Asking a running game questions: eval, step's conditions, its output and its problems.
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace ara::test {
namespace {

const std::string hero = R"(
  struct ARA_RESOURCE Hero { int x = 0; };
  ARA_SYSTEM void walk(Hero& hero, const ara::Input& input) { hero.x += input.down("right"); }
)";

Json eval(Game& game, const std::string& code) { return game.act("eval", {{"code", code}})["result"]; }

bool has_problem(const Json& reply, const std::string& words) {
  return contains(reply.value("problems", Json()).dump(), words);
}

}  // namespace

TEST_CASE("eval sees the world, private members and file-local names, and is no reload") {
  Game game(hero + R"(
    namespace rules { static int twice(int n) { return 2 * n; } }
    namespace { class Vault { int gold = 12; } vault; }
    const void* treasure = &vault;
    template <class T> T next(T value) { return value + 1; })");
  game.act("step", {{"ticks", 3}, {"keys", {"right"}}});
  CHECK(eval(game, "twice(world.resource<Hero>().x) + vault.gold") == 18);
  CHECK(eval(game, "next(1.5)") == 2.5);
  CHECK(eval(game, "vault.gold = 1; world.resource<Hero>().x = 9;") == nullptr);
  CHECK(eval(game, "int sum = vault.gold;\nfor (int i : {1, 2}) sum += i;\nreturn sum;") == 4);
  CHECK(game.resource("Hero")["x"] == 9);
  CHECK(game.events("reload").empty());

  game.edit("2 * n", "3 * n");
  CHECK(eval(game, "twice(1)") == 3);
  game.edit("int gold = 12;", "int silver = 5; int gold = 12;");
  CHECK(eval(game, "vault") == Json{{"silver", 5}, {"gold", 1}});
}

TEST_CASE("eval shows values as JSON") {
  Game game(R"(
    #include <bitset>
    #include <chrono>
    #include <map>
    #include <memory>
    #include <optional>
    #include <vector>
    enum class Mood { calm, cross };
    struct Base { float size = 0.1f; };
    struct Pet : Base {
      Mood mood = Mood::cross;
      std::string name = "R\"ex";
      std::vector<bool> tricks{true, false};
      std::map<std::string, int> toys{{"ball", 2}};
      std::optional<int> age;
    } pet;
    auto owned = std::make_unique<Base>();)");
  CHECK(eval(game, "pet") ==
        Json::parse(R"({"size": 0.1, "mood": "cross", "name": "R\"ex", "tricks": [true, false],
                                             "toys": {"ball": 2}, "age": null})"));
  CHECK(eval(game, "owned") == Json{{"size", 0.1}});
  CHECK(eval(game, "\"text\"") == "text");
  CHECK(eval(game, "std::vector<int>{7, 8}[0]") == 7);
  CHECK(eval(game, "std::bitset<4>(5)") == "0101");
  CHECK(eval(game, "std::chrono::seconds(5)") == 5);
  CHECK(eval(game, "std::multimap<std::string, int>{{\"a\", 1}, {\"a\", 2}}").size() == 2);
  CHECK(eval(game, "~0ULL") == UINT64_MAX);
  CHECK(eval(game, "world.spawn()").is_number());
}

TEST_CASE("code that does not compile, crashes, throws or hangs in eval is an error, and the game goes on") {
  const ScopedVariable patience("ARA_HANG_SECONDS", "1");
  Game game(hero);
  const auto error_of = [&](const std::string& code) { return game.error_of("eval", {{"code", code}}); };
  CHECK(contains(error_of("missing + 1"), "missing"));
  CHECK(contains(error_of("}}} int"), "does not compile"));
  CHECK(contains(error_of("*static_cast<volatile int*>(nullptr) + 1"), "SIGSEGV"));
  CHECK(contains(error_of("throw 1;"), "int"));
  CHECK(contains(error_of("for (volatile int i = 0;; i = 1) {}"), "hang"));
  CHECK(contains(game.error_of("eval", {{"code", "1"}, {"file", "nowhere.cpp"}}), "nowhere.cpp"));
  CHECK(game.act("status")["disabled"].empty());
  CHECK(game.step(2) == 2);
  CHECK(eval(game, "world.resource<Hero>().x") == 0);
}

TEST_CASE("eval finds the file that declares its names, in C too") {
  Game game(hero, {{"game/counts.c",
                    "struct Tally { int wins; char tag[4]; };\n"
                    "static struct Tally tally = {3, \"abc\"};\n"
                    "int wins(void) { return tally.wins; }\n"}});
  CHECK(eval(game, "tally") == Json{{"wins", 3}, {"tag", "abc"}});
  CHECK(eval(game, "tally.wins += 2; return wins();") == 5);
}

TEST_CASE("eval, until and watch work in a program") {
  Program program("static int lives = 3;\nvoid frame() { lives += 2; }");
  const Json reply = program.act("step", {{"until", "lives > 10"}, {"watch", "lives / 6"}});
  CHECK(reply["stopped"] == "until");
  CHECK(reply["samples"].size() == 2);
  CHECK(eval(program, "lives") == 11);
  program.error_of("eval", {{"code", "*static_cast<volatile int*>(nullptr) + 1"}});
  program.step();
  CHECK(eval(program, "lives") == 13);
}

TEST_CASE("a step takes a sequence of inputs, watches a value, and stops at a condition") {
  Game game(hero);
  const Json inputs =
      Json::parse(R"([{"ticks": 2, "keys": ["right"]}, {"ticks": 5}, {"ticks": 9, "keys": ["right"]}])");
  const Json reply = game.act("step", {{"inputs", inputs},
                                       {"watch", "world.resource<Hero>().x / 2"},
                                       {"until", "world.resource<Hero>().x == 5"}});
  CHECK(reply["tick"] == 10);
  CHECK(reply["stopped"] == "until");
  CHECK(reply["samples"] ==
        Json::parse(R"([{"tick": 0, "value": 0}, {"tick": 2, "value": 1}, {"tick": 9, "value": 2}])"));
  CHECK(game.act("step", {{"ticks", 3}, {"until", "false"}})["stopped"] == "ticks");
  CHECK(contains(game.error_of("step", {{"until", "*static_cast<volatile int*>(nullptr)"}}), "`until`"));
  CHECK(has_problem(game.act("step", {{"keys", {"rihgt"}}}), "right"));
}

TEST_CASE("every reply names what is wrong, until it is mended") {
  Game game("ARA_SYSTEM void trap(const ara::Time& time) { if (time.tick == 10) throw 1; }");
  const Json reply = game.act("step", {{"ticks", 600}, {"stop_on_fault", true}});
  CHECK(reply["tick"] == 11);
  CHECK(reply["stopped"] == "fault");
  CHECK(has_problem(game.act("schema"), "trap"));
  CHECK_FALSE(game.act("reset").contains("problems"));

  game.bad_edit("throw 1", "throw missing");
  CHECK(has_problem(game.act("step"), "missing"));
  game.edit("throw missing", "throw 2");
  CHECK_FALSE(game.act("step").contains("problems"));
}

TEST_CASE("the game's output is read by tick and stream, and still reaches the terminal") {
  Game game(R"(
    #include <cstdio>
    ARA_SYSTEM void talk(const ara::Time& time) {
      if (time.tick == 1) std::puts("hello");
      if (time.tick == 3) std::fputs("oops\n", stderr);
    })");
  game.step(2);
  const Json first = game.act("output");
  CHECK(first["lines"] == Json::parse(R"([{"tick": 1, "stream": "stdout", "text": "hello"}])"));
  game.step(5);
  CHECK(game.act("output", {{"after", first["cursor"]}})["lines"] ==
        Json::parse(R"([{"tick": 3, "stream": "stderr", "text": "oops"}])"));
  CHECK(contains(game.output(), "hello"));
}

TEST_CASE("queries can be narrowed, and one value can be set") {
  Game game(R"(
    #include <vector>
    struct ARA_COMPONENT Ship { int fuel = 0; std::vector<int> cargo{1, 2}; };
    struct ARA_COMPONENT Flag { int team = 7; };
    ARA_STARTUP void populate(ara::World& world) { for (int i = 0; i < 5; ++i) world.spawn(Ship{i}, Flag{}); })");
  const Json found =
      game.act("query", Json::parse(R"({"where": {"Ship": {"fuel": {">": 2}}}, "fields": ["fuel"]})"));
  REQUIRE(found["total"] == 2);
  CHECK(found["entities"][0]["components"]["Ship"] == Json{{"fuel", 3}});

  const Json id = found["entities"][0]["id"];
  game.act("set", {{"entity", id}, {"component", "Ship"}, {"at", "/cargo/1"}, {"value", 9}});
  CHECK(game.act("get", {{"entity", id}})["components"] ==
        Json::parse(R"({"Ship": {"fuel": 3, "cargo": [1, 9]}, "Flag": {"team": 7}})"));
  game.error_of("set", {{"entity", id}, {"component", "Ship"}, {"at", "/cargo/5"}, {"value", 9}});
}

TEST_CASE("an agent lists and searches files, and writes binary ones and new modules") {
  Game game(hero);
  game.act("write", {{"path", "assets/noise.bin"}, {"base64", "AP8K"}});
  CHECK(game.read("assets/noise.bin") == std::string("\0\xff\n", 3));
  game.error_of("write", {{"path", "assets/noise.bin"}, {"base64", "not base64!"}});
  CHECK(game.act("list", {{"path", "assets"}})["files"] ==
        Json::parse(R"([{"path": "assets/noise.bin", "size": 3}])"));
  const Json hits = game.act("search", {{"text", "void walk"}})["hits"];
  REQUIRE(hits.size() == 1);
  CHECK(hits[0]["line"] == 4);

  const Json files = {
      {{"path", "extra/ara.module.toml"}, {"text", manifest("extra")}},
      {{"path", "extra/extra.cpp"}, {"text", source("ARA_COMMAND int more() { return 8; }")}}};
  game.act("write", {{"files", files}, {"wait", true}});
  CHECK(game.call("more") == 8);
}

TEST_CASE("a query's comparisons order numbers only, and an unknown one is an error") {
  Game game(R"(
    #include <cmath>
    #include <optional>
    struct ARA_COMPONENT Ship { std::optional<float> fuel; };
    ARA_STARTUP void begin(ara::World& world) {
      for (float fuel : {1.f, 9.f, NAN, -INFINITY, INFINITY}) world.spawn(Ship{fuel});
      world.spawn(Ship{});
    })");
  const auto where = [](const char* sign) { return Json{{"where", {{"Ship", {{"fuel", {{sign, 5}}}}}}}}; };
  CHECK(game.act("query", where(">"))["total"] == 2);
  CHECK(game.act("query", where("<="))["total"] == 2);
  CHECK(game.act("query", where("!="))["total"] == 6);
  CHECK(contains(game.error_of("query", where("==")), "no comparison '=='"));
}

}  // namespace ara::test
