// How much work an edit takes, as its report tells it, in a module of six files that share a header.

#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/game.hpp"

using namespace ara::test;

namespace {

const std::string world_file = "game/world.hpp";

const std::string world = R"(#pragma once
#include <ara/ara.hpp>
// What every creature needs.
constexpr int top_speed = 10;
#define JUMP_HEIGHT 20
inline int doubled(int n) { return n * 2; }
template <class T> T raised(T n) { return n + 1; }
struct ARA_COMPONENT Health { int points = 5; };
struct Timer {
  Timer() : left(30) {}
  int left;
};
int damage(int hits);
)";

/// Each is a file, and the expression that its command `NAME_own` returns.
const std::map<std::string, std::string> creatures = {
    {"ant", "top_speed"},       {"bat", "top_speed + JUMP_HEIGHT"},
    {"cat", "Health().points"}, {"dog", "Timer().left"},
    {"eel", "damage(2)"},       {"fox", "7"},
};

std::string file_of(const std::string& creature) { return "game/" + creature + ".cpp"; }

/// Only an optimizer knows that the variable in `NAME_optimized` is a constant.
std::string creature_source(const std::string& name, const std::string& own) {
  return "#include \"world.hpp\"\n"
         "ARA_COMMAND int " +
         name +
         "_common() { return doubled(100) + raised(0); }\n"
         "ARA_COMMAND int " +
         name + "_own() { return " + own +
         "; }\n"
         "ARA_COMMAND bool " +
         name + "_optimized() { int one = 1; return __builtin_constant_p(one); }\n";
}

/// The report's `work`. Every route that is slower than "body" must come with its reason.
struct Work {
  explicit Work(const Json& report)
      : route(report.at("work").at("route")),
        why(report.at("work").at("why")),
        files(report.at("work").at("files")),
        functions(report.at("work").at("functions")) {
    INFO(report);
    CHECK_FALSE(says(report, "ARA0906"));
    if (route == "partial" || route == "whole") CHECK_FALSE(why.empty());
  }

  bool is_fast_route() const { return route == "body" || route == "partial"; }

  std::string route;
  std::string why;
  int files;
  int functions;
};

struct Zoo {
  Zoo() {
    Files files{{world_file, world}};
    for (const auto& [name, own] : creatures) files[file_of(name)] = creature_source(name, own);
    game.create("#include \"world.hpp\"\nint damage(int hits) { return hits * 4; }", files);
    REQUIRE(game.start()["applied"] == true);
  }

  Json edit_world(const std::string& old, const std::string& with) {
    return game.edit(old, with, world_file);
  }

  void check_all_common(int expected) {
    for (const auto& [name, own] : creatures) CHECK(game.call(name + "_common") == expected);
  }

  bool is_optimized(const std::string& creature) { return game.call(creature + "_optimized") == true; }

  void rest_until_optimized() {
    for (const auto& creature : creatures) REQUIRE(eventually([&] { return is_optimized(creature.first); }));
  }

  Game game;
};

}  // namespace

TEST_CASE_METHOD(Zoo, "a body in a file that was edited before takes the body route") {
  game.edit("return 7;", "return 8;", file_of("fox"));
  const Json report = game.edit("return 8;", "return 9;", file_of("fox"));
  CHECK(game.call("fox_own") == 9);
  INFO(report);
  const Work work(report);
  CHECK(work.route == "body");
  CHECK(work.files == 1);
  CHECK(work.functions == 1);
}

TEST_CASE_METHOD(Zoo, "an inline function or a template that every file uses is compiled once") {
  const auto [old, with, expected] =
      GENERATE(table<std::string, std::string, int>({{"n * 2", "n * 3", 301}, {"n + 1", "n + 5", 205}}));
  const Json report = edit_world(old, with);
  check_all_common(expected);
  INFO(report);
  const Work work(report);
  CHECK(work.is_fast_route());
  CHECK(work.files == 1);
  CHECK(work.functions == 1);
}

TEST_CASE_METHOD(Zoo, "a constant parses only the files that use it, and compiles none of its readers") {
  const Json report = edit_world("top_speed = 10", "top_speed = 11");
  CHECK(game.call("ant_own") == 11);
  CHECK(game.call("bat_own") == 31);
  INFO(report);
  const Work work(report);
  CHECK(work.is_fast_route());
  CHECK(work.files == 2);
  CHECK(work.functions == 0);
}

TEST_CASE_METHOD(Zoo, "an inline constant parses one file, however many read it") {
  edit_world("constexpr int top_speed", "inline constexpr int top_speed");
  const Json report = edit_world("top_speed = 10", "top_speed = 11");
  CHECK(game.call("ant_own") == 11);
  CHECK(game.call("bat_own") == 31);
  INFO(report);
  CHECK(Work(report).files == 1);
}

TEST_CASE_METHOD(Zoo, "a macro parses only the file that uses it") {
  const Json report = edit_world("JUMP_HEIGHT 20", "JUMP_HEIGHT 25");
  CHECK(game.call("bat_own") == 35);
  INFO(report);
  const Work work(report);
  CHECK(work.is_fast_route());
  CHECK(work.files == 1);
  CHECK(work.functions == 1);
}

TEST_CASE_METHOD(Zoo, "a comment or an unused declaration in a header compiles nothing") {
  const std::string addition = GENERATE("// And more.\n// And more again.", "int heal(int points);",
                                        "constexpr int spare = 1;", "struct Nest { int eggs; };");
  const Json report = edit_world("constexpr int top_speed", addition + "\nconstexpr int top_speed");
  check_all_common(201);
  INFO(addition << '\n' << report);
  const Work work(report);
  CHECK(work.route != "whole");
  CHECK(work.files <= 1);
  CHECK(work.functions == 0);
}

TEST_CASE_METHOD(Zoo, "a file that a header edit passed by sees it at its own next edit") {
  edit_world("top_speed = 10;", "top_speed = 12;\nconstexpr int burrows = 3;");
  const Json report = game.edit("return 7;", "return top_speed * burrows;", file_of("fox"));
  CHECK(game.call("fox_own") == 36);
  INFO(report);
  CHECK(Work(report).is_fast_route());
}

TEST_CASE_METHOD(Zoo, "a new method takes a fast route") {
  const Json added = edit_world("  int left;", "  int half() const { return left / 2; }\n  int left;");
  const Json used = game.edit("Timer().left", "Timer().half()", file_of("dog"));
  CHECK(game.call("dog_own") == 15);
  INFO(added << '\n' << used);
  CHECK(Work(added).route != "whole");
  CHECK(Work(used).is_fast_route());
}

TEST_CASE_METHOD(Zoo, "a new field takes a fast route") {
  game.act("spawn", {{"components", {{"Health", {{"points", 2}}}}}});
  const Json report = edit_world("int points = 5;", "int shield = 9; int points = 5;");
  CHECK(game.all("Health").at(0) == Json{{"shield", 9}, {"points", 2}});
  CHECK(game.call("cat_own") == 5);
  INFO(report);
  CHECK(Work(report).is_fast_route());
}

TEST_CASE_METHOD(Zoo, "files that share instantiations all follow a new field, whichever stops using them") {
  const std::string counting =
      "[] { std::vector<Timer> all(2); all.push_back({}); return int(all.size() * sizeof all[2]) + "
      "all[2].left; }()";
  const std::vector<std::string> users = {"ant", "bat", "cat", "fox"};
  game.replace("#include <ara/ara.hpp>", "#include <ara/ara.hpp>\n#include <vector>", world_file);
  for (const std::string& name : users) game.save(file_of(name), creature_source(name, counting));
  game.applied();

  const std::string leaver = GENERATE("none", "ant", "fox");
  game.replace("  int left;", "  int laps = 1;\n  int left;", world_file);
  if (leaver != "none") game.save(file_of(leaver), creature_source(leaver, "-1"));
  const Json reports = game.events("reload");
  INFO(leaver << '\n' << reports);
  for (const std::string& name : users) CHECK(game.call(name + "_own") == (name == leaver ? -1 : 54));
  for (const Json& report : reports) CHECK(Work(report).is_fast_route());
}

TEST_CASE_METHOD(Zoo, "a new signature takes a fast route") {
  game.replace("damage(int hits)", "damage(int hits, int bonus = 1)", world_file);
  game.replace("(int hits) { return hits * 4;", "(int hits, int bonus) { return hits * 4 + bonus;");
  const Json reports = game.events("reload");  // Perhaps one for each save.
  INFO(reports);
  REQUIRE(!reports.empty());
  CHECK(game.call("eel_own") == 9);
  for (const Json& report : reports) CHECK(Work(report).route != "whole");
}

TEST_CASE_METHOD(Zoo, "a constructor takes a fast route") {
  const Json report = edit_world("left(30)", "left(45)");
  CHECK(game.call("dog_own") == 45);
  INFO(report);
  CHECK(report["level"] == 1);
  CHECK(Work(report).is_fast_route());
}

TEST_CASE_METHOD(Zoo, "a new system takes a fast route") {
  game.act("spawn", {{"components", {{"Health", Json::object()}}}});
  game.save(file_of("fox"), game.read(file_of("fox")) + R"(
    ARA_SYSTEM void starve(ara::Query<Health> all) { all.each([](Health& health) { --health.points; }); }
  )");
  const Json report = game.applied();
  game.step(2);
  CHECK(game.all("Health").at(0).at("points") == 3);
  INFO(report);
  const Work work(report);
  CHECK(work.is_fast_route());
  CHECK(work.files == 1);
}

TEST_CASE_METHOD(Zoo, "a new library include takes a fast route") {
  const std::string include = "#include <numeric>\n";
  const bool first = GENERATE(true, false);
  std::string text = creature_source("fox", "std::gcd(12, 18)");
  game.save(file_of("fox"), text.insert(first ? 0 : text.find('\n') + 1, include));
  const Json report = game.applied();
  CHECK(game.call("fox_own") == 6);
  INFO(text << report);
  const Work work(report);
  CHECK(work.is_fast_route());
  CHECK(work.files == 1);
}

TEST_CASE_METHOD(Zoo, "new flags take the whole route, and the report says why") {
  game.save("game/ara.module.toml", manifest("game", "[build]\ndefines = ['NIGHT=1']"));
  const Json report = game.applied();
  INFO(report);
  const Work work(report);
  CHECK(work.route == "whole");
  CHECK(work.files > int(creatures.size()));
}

TEST_CASE_METHOD(Zoo, "an error in a header is reported once, with its place") {
  const Json report = game.bad_edit("n * 2", "n * two", world_file);
  INFO(report);
  Json errors = Json::array();
  for (const Json& diagnostic : report.at("diagnostics")) {
    if (diagnostic.at("severity") == "error" && contains(diagnostic.at("message"), "two"))
      errors.push_back(diagnostic);
  }
  REQUIRE(errors.size() == 1);
  CHECK(errors[0]["file"] == world_file);
  CHECK(errors[0]["line"] == 6);
  CHECK(errors[0]["column"] == 40);
  check_all_common(201);

  edit_world("n * two", "n * 4");
  check_all_common(401);
}

TEST_CASE_METHOD(Zoo, "every includer follows a header that is mended together with an edit to a source") {
  game.replace("JUMP_HEIGHT 20", "JUMP_HEIGHT 25", world_file);
  game.applied();
  game.bad_edit("n * 2", "n * two", world_file);
  const Json files = {{{"path", world_file}, {"text", world}},
                      {{"path", file_of("fox")}, {"text", creature_source("fox", "8")}}};
  REQUIRE(game.act("write", {{"files", files}, {"wait", true}})["report"]["applied"] == true);
  CHECK(game.call("bat_own") == 30);
  CHECK(game.call("fox_own") == 8);
}

TEST_CASE_METHOD(Zoo, "the reason names the edited constant or macro, not a function that reads it") {
  const auto [name, old] =
      GENERATE(table<std::string, std::string>({{"top_speed", " = 10"}, {"JUMP_HEIGHT", " 20"}}));
  const std::string reason = edit_world(name + old, name + old + "0")["reason"];
  CAPTURE(reason);
  CHECK(contains(reason, name));
  CHECK_FALSE(contains(reason, "_own"));
}

TEST_CASE_METHOD(Zoo, "a header edit withdraws only the optimized code that it affects") {
  rest_until_optimized();
  edit_world("every creature needs.", "every creature\n// needs.");
  for (const auto& [name, own] : creatures) CHECK(is_optimized(name));

  edit_world("top_speed = 10", "top_speed = 15");
  CHECK(is_optimized("dog"));
  CHECK(is_optimized("fox"));
  CHECK(game.call("ant_own") == 15);

  // Every file's optimized code has inlined this one, though only one file is parsed.
  rest_until_optimized();
  edit_world("n * 2", "n * 6");
  check_all_common(601);
  rest_until_optimized();
  check_all_common(601);
  CHECK(game.events("reload").empty());
}
