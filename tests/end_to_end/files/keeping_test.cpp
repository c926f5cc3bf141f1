// What the game has stays true to the files, through links, edits and restarts.
#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/game.hpp"

namespace ara::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("a header is followed when a link to it, or a folder on the way, is replaced") {
  Game game;
  game.create("#include \"lib/tune.hpp\"\nARA_COMMAND int value() { return tune; }");
  const auto make = [&](const std::string& folder, int value) {
    game.save("../" + folder + "/tune.hpp", "constexpr int tune = " + std::to_string(value) + ";");
  };
  // No `sync` here: that would compare the files with the disk.
  const auto comes_to = [&](int value) { return eventually([&] { return game.call("value") == value; }); };
  const fs::path& outside = game.scratch.path();
  make("one", 1);
  fs::create_directory_symlink("one", outside / "current");
  fs::create_directory_symlink("../../current", game.root / "game/lib");
  game.start();

  make("two", 2);
  fs::create_directory_symlink("two", outside / "next");
  fs::rename(outside / "next", outside / "current");
  CHECK(comes_to(2));
  fs::remove_all(outside / "two");
  game.refused();
  make("two", 3);
  CHECK(comes_to(3));
}

TEST_CASE("sync finds a change that raised no event") {
  Game game("ARA_COMMAND int value() { return 1; }");
  fs::create_hard_link(game.root / main_file, game.scratch.path() / "twin");
  game.save("../text", source("ARA_COMMAND int value() { return 2; }"));
  fs::copy_file(game.scratch.path() / "text", game.scratch.path() / "twin",
                fs::copy_options::overwrite_existing);
  game.applied();
  CHECK(game.call("value") == 2);
}

TEST_CASE("a precompiled header outside the project is watched") {
  Game game("#include <rate.hpp>\nARA_COMMAND int value() { return rate(); }",
            {{"../outside/rate.hpp", "#pragma once\ninline int rate() { return 1; }"},
             {"game/ara.module.toml", manifest("game", "[build]\ninclude_dirs = ['../../outside']")}});
  game.replace("return 1", "return ;", "../outside/rate.hpp");
  game.refused();
  game.replace("return ;", "return 2", "../outside/rate.hpp");
  CHECK(eventually([&] { return game.call("value") == 2; }));
}

TEST_CASE("an asset follows its decode, outlasts its file through a restart, and can be forgotten") {
  Game game(R"(
    int scale() { return 1; }
    struct Count { int n; static Count decode(std::string_view bytes) { return {int(bytes.size()) * scale()}; } };
    ARA_COMMAND int value(ara::Assets& assets) { auto* count = assets.get(assets.load<Count>("assets/a")); return count ? count->n : 0; })",
            {{"assets/a", "12345"}});
  CHECK(game.call("value") == 5);
  CHECK(game.edit("return 1;", "return 10;")["level"] == 1);
  CHECK(game.call("value") == 50);
  fs::remove(game.root / "assets/a");
  game.events("asset");
  game.act("restart");
  CHECK(game.call("value") == 50);
  game.act("forget", {{"asset", "assets/a"}});
  CHECK(game.call("value") == 0);
}

TEST_CASE("a removed type's data can be forgotten, and a restore names what it loses") {
  Game game("struct ARA_COMPONENT Old { int a = 1; }; struct ARA_COMPONENT Ship { int fuel = 1; };");
  game.act("spawn", {{"components", {{"Old", Json::object()}, {"Ship", Json::object()}}}});
  game.edit("struct ARA_COMPONENT Old { int a = 1; };", "");
  CHECK(game.act("schema")["dormant"] == Json{"Old"});
  game.act("forget", {{"type", "Old"}});
  CHECK(game.snapshot()["entities"][0]["components"] == Json{{"Ship", {{"fuel", 1}}}});

  game.act("snapshot", {{"path", "saved.json"}});
  game.edit("int fuel", "float fuel");
  game.act("restore", {{"path", "saved.json"}});
  CHECK(says(game.events("asset").at(0), "the values of fuel"));
}

TEST_CASE("time does not jump with the tick rate, nor with a restart after it") {
  Game game("ARA_COMMAND double value(const ara::Time& time) { return time.seconds(); }");
  game.step(600);
  game.save("ara.project.toml", "[project]\ntick_rate = 30");
  game.applied();
  game.step(30);
  game.act("restart");
  CHECK(game.call("value").get<double>() == Catch::Approx(11));
}

TEST_CASE("another module's L3 leaves a transient field alone") {
  Game game(
      "struct ARA_RESOURCE Cache { ARA_TRANSIENT int hits = 0; };\nARA_COMMAND int hit(Cache& cache) { "
      "return ++cache.hits; }",
      {{"hud/ara.module.toml", manifest("hud")},
       {"hud/hud.cpp", source("struct ARA_RESOURCE Hud { int a = 0; };")}});
  game.call("hit");
  game.edit("int a", "int b", "hud/hud.cpp");
  CHECK(game.call("hit") == 2);
}

}  // namespace
}  // namespace ara::test
