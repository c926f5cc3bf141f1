// Files as people and their tools save them, through the real `ara play`.
#include <filesystem>
#include <fstream>

#include "tests/support/catch.hpp"
#include "tests/support/game.hpp"

namespace ara::test {
namespace {

namespace fs = std::filesystem;

std::string value(int number) {
  return "ARA_COMMAND int value() { return " + std::to_string(number) + "; }\n";
}

void check_one_l1(Game& game, int number) {
  const Json reports = game.events("reload");
  REQUIRE(reports.size() == 1);
  CHECK(reports[0]["level"] == 1);
  CHECK(game.call("value") == number);
}

TEST_CASE("each way of saving is one reload") {
  Game game;
  game.root = game.scratch.path() / "My Gämes $HOME 'v2'";
  game.create(value(1));
  game.start();
  const fs::path file = game.root / main_file;

  std::ofstream slowly(file);
  slowly << source("ARA_COMMAND int") << std::flush;
  CHECK(game.events("reload").empty());
  slowly << " value() { return 2; }\n";
  slowly.close();
  check_one_l1(game, 2);

  fs::rename(file, game.root / "game/game.cpp~");
  std::ofstream(file) << source(value(3));
  fs::remove(game.root / "game/game.cpp~");
  check_one_l1(game, 3);

  const fs::file_time_type time = fs::last_write_time(file);
  std::ofstream(file) << source(value(4));
  fs::last_write_time(file, time);
  check_one_l1(game, 4);

  game.save(main_file,
            "\xEF\xBB\xBF#include <ara/ara.hpp>\r\nARA_COMMAND int value() {\r\n  return 5;\r\n}\r\n");
  check_one_l1(game, 5);

  for (const char* path :
       {"game/.#game.cpp", "game/game.cpp.orig", "game/node_modules/x.cpp", "build/x.cpp"}) {
    game.save(path, "not C++");
  }
  CHECK(game.events("reload").empty());
}

TEST_CASE("a module's folder can be replaced whole") {
  Game game("struct ARA_RESOURCE Score { int points = 0; };\n" + value(1));
  game.act("set", {{"resource", "Score"}, {"fields", {{"points", 9}}}});
  fs::copy(game.root / "game", game.scratch.path() / "copy");
  std::ofstream(game.scratch.path() / "copy/more.cpp") << source("ARA_COMMAND int more() { return 5; }");
  fs::remove_all(game.root / "game");
  fs::rename(game.scratch.path() / "copy", game.root / "game");
  game.applied();
  CHECK(game.call("more") == 5);
  CHECK(game.edit("return 1", "return 2")["level"] == 1);
  CHECK(game.resource("Score")["points"] == 9);
}

TEST_CASE("a header counts when it appears, is shadowed, or lies in an unwatched part of the project") {
  Game game(value(1), {{"game/ara.module.toml", manifest("game", "[build]\ninclude_dirs = ['../build']")}});
  game.save(main_file, source("#include \"n.def\"\nARA_COMMAND int value() { return N; }"));
  CHECK(says(game.refused(), "n.def"));
  game.save("game/n.def", "#define N 2\n");
  game.applied();
  CHECK(game.call("value") == 2);

  game.save("build/n.def", "#define N 3\n");
  fs::remove(game.root / "game/n.def");
  game.applied();
  game.edit("N 3", "N 4", "build/n.def");
  CHECK(game.call("value") == 4);

  game.save("game/n.def", "#define N 5\n");
  game.applied();
  CHECK(game.call("value") == 5);
}

TEST_CASE("a failure is reported once, holds back other files, and ends with its undoing") {
  Game game(value(1), {{"game/other.cpp", source("ARA_COMMAND int other() { return 1; }")}});
  game.bad_edit("return 1", "return missing");
  game.save(main_file, game.read());
  CHECK(game.events("reload").empty());
  CHECK(says(game.bad_edit("return 1", "return 2", "game/other.cpp"), "missing"));
  CHECK(game.call("other") == 1);
  game.edit("return missing", "return 1");
  CHECK(game.call("other") == 2);

  const std::string path = "game/ara.module.toml";
  CHECK(says(game.bad_edit("true", "yes", path), path));
  CHECK(game.act("sync")["up_to_date"] == false);
  CHECK(game.edit("yes", "true", path)["level"] == 1);
  CHECK(game.act("sync")["up_to_date"] == true);
}

TEST_CASE("an agent's files are one reload, and a save absorbs them") {
  Game game("int helper();\nARA_COMMAND int value() { return helper(); }",
            {{"game/old.cpp", "int helper() { return 1; }"}});
  const Json files = Json::array({{{"path", "game/old.cpp"}, {"text", nullptr}},
                                  {{"path", "game/new.cpp"}, {"text", "int helper() { return 2; }"}}});
  CHECK(game.act("write", {{"files", files}, {"wait", true}})["report"]["origin"] == "agent");
  CHECK(game.events("reload").size() == 1);

  const Json same = {{"path", main_file}, {"text", game.read()}, {"wait", true}};
  CHECK(game.act("write", same)["report"]["applied"] == true);
  CHECK(game.events("reload").empty());

  game.act("write", {{"path", "game/new.cpp"}, {"old", "2"}, {"new", "3"}});
  CHECK(game.edit("return helper()", "return 10 * helper()")["origin"] == "save");
  CHECK(game.call("value") == 30);
}

TEST_CASE("a header counts behind any kind of link to a folder") {
  Game game;
  game.create(R"(#include "inner/a.hpp"
                 #include <b.hpp>
                 #include "away/../c.hpp"
                 ARA_COMMAND int value() { return A + B + C; })",
              {{"ara.project.toml", "[project]\nwatch = ['../shared']"},
               {"game/ara.module.toml", manifest("game", "[build]\ninclude_dirs = ['../../shared']")},
               {"headers/a.hpp", "#define A 1\n"},
               {"../real/b.hpp", "#define B 10\n"},
               {"../far/c.hpp", "#define C 100\n"},
               {"../far/away/empty.txt", ""}});
  fs::create_directory_symlink("../headers", game.root / "game/inner");
  fs::create_directory_symlink("real", game.scratch.path() / "shared");
  fs::create_directory_symlink("../../far/away", game.root / "game/away");
  REQUIRE(game.start()["applied"] == true);
  game.edit("A 1", "A 2", "headers/a.hpp");
  game.edit("B 10", "B 20", "../real/b.hpp");
  CHECK(game.call("value") == 122);
}

TEST_CASE("an embedded file counts as a header does") {
  Game game(
      "ARA_COMMAND int value() {\n  const char text[] = {\n#embed \"word.txt\"\n  };\n  return text[1];\n}",
      {{"game/word.txt", "abc"}});
  game.edit("b", "c", "game/word.txt");
  CHECK(game.call("value") == 'c');
}

TEST_CASE("once one source has seen a change to an unwatched header, the game restarts with it") {
  const auto reader = [](const std::string& name) {
    return "#include \"n.hpp\"\nARA_COMMAND int " + name + "() { return N; }\n";
  };
  Game game(reader("value"),
            {{"game/ara.module.toml", manifest("game", "[build]\ninclude_dirs = ['../../outside']")},
             {"game/other.cpp", source(reader("other"))},
             {"../outside/n.hpp", "#define N 1\n"}});
  game.save("../outside/n.hpp", "#define N 22\n");
  const Json report = game.edit("int value", "long value");
  CHECK(report["level"] == 4);
  CHECK(contains(report["reason"], "n.hpp"));
  CHECK(game.call("value") == 22);
  CHECK(game.call("other") == 22);
}

}  // namespace
}  // namespace ara::test
