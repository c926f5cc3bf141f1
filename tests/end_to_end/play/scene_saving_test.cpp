// Undo and save_scene, after play, reloads and rewinds have changed what the edits were made to.
#include "tests/support/catch.hpp"
#include "tests/support/game.hpp"

namespace ara::test {
namespace {

const std::string level_file = "main.scene.json";
const std::string level_code = R"(
  #include <ara/hierarchy.hpp>
  #include <map>
  #include <set>
  #include <vector>
  enum class Mood { Calm, Angry };
  struct Wave { std::string name; int count = 0; };
  struct ARA_COMPONENT Boss {
    int range = 0; float speed = 1; Mood mood = Mood::Calm; int fixed[3] = {7, 8, 9}; ara::Entity target;
    std::set<int> keys; std::map<int, ara::Entity> foes; std::vector<Wave> waves; ara::Handle<ara::Text> text;
  };
  struct ARA_COMPONENT Coin {};
)";
const std::string level = R"({"entities": [
  {"id": 10, "components": {"Boss": {"keys": [5, 9], "fixed": [1], "target": 40, "waves": [
    {"name": "a", "count": 1},  // Easy.
    {"name": "b", "count": 1},
    {"name": "c", "count": 1}  // Hard.
  ]}}},
  {"id": 20, "components": {"Coin": {}, "Parent": {"entity": 40}}},
  {"id": 30, "components": {"Coin": {}, "Parent": {"entity": 40}}},
  {"id": 40}
]})";
constexpr int group = 4;

struct Level {
  void edit(const std::string& action, const std::string& at, const Json& value = {}) {
    Json arguments{{"entity", 1}, {"component", "Boss"}, {"at", at}};
    if (!value.is_null()) arguments["value"] = value;
    game.act(action, arguments);
  }
  void play(const std::string& code) { game.act("eval", {{"code", code}}); }
  Json boss() { return game.all("Boss").at(0); }
  Json save() { return game.act("save_scene")["left_out"]; }
  /// Saves, and starts from the file.
  Json saved_boss() {
    CHECK(save() == Json::array());
    game.act("reset");
    return boss();
  }

  Game game{level_code,
            {{"ara.project.toml", "[project]\nscene = 'main.scene.json'\n"}, {level_file, level}}};
};

}  // namespace

TEST_CASE_METHOD(Level, "an edit follows its element through a set's order") {
  edit("add", "/keys/-", 1);
  game.act("undo");
  CHECK(boss()["keys"] == Json{5, 9});
  edit("set", "/keys/0", 20);
  game.act("undo");
  CHECK(boss()["keys"] == Json{5, 9});
  CHECK_THROWS_WITH(edit("add", "/keys/-", 9), Catch::Matchers::ContainsSubstring("has that key already"));
  edit("add", "/keys/-", 1);
  edit("remove", "/keys/0");
  edit("add", "/foes/-", Json{7, 3});
  edit("set", "/fixed/2", 3);
  const Json saved = saved_boss();
  CHECK(saved["keys"] == Json{5, 9});
  CHECK(saved["foes"] == Json::parse("[[7, 3]]"));
  CHECK(saved["fixed"] == Json{1, 8, 3});
}

TEST_CASE_METHOD(Level, "an edit follows its element when play moves it") {
  edit("set", "/waves/0/count", 10);
  play("world.query<Boss>().each([](Boss& boss) { boss.waves.erase(boss.waves.begin()); });");
  CHECK(game.act("undo")["left_out"] == 1);
  edit("remove", "/waves/0");
  edit("set", "/waves/0/count", 99);
  CHECK(saved_boss()["waves"] == Json::parse(R"([{"name": "a", "count": 1}, {"name": "c", "count": 99}])"));
  CHECK(contains(game.read(level_file), "// Easy."));
  CHECK(contains(game.read(level_file), "// Hard."));
}

TEST_CASE_METHOD(Level, "a save never writes a scene that does not load") {
  edit("set", "/range", 4);
  edit("set", "/mood", "Angry");
  edit("set", "/speed", 2.5);
  game.edit_all({{"Angry", "Furious"}, {"float speed", "int speed"}});
  CHECK(save().size() == 2);
  game.act("undo");
  game.act("undo");
  CHECK(game.act("undo")["left_out"] == 0);

  edit("set", "/text", "assets/none.txt");
  CHECK(contains(game.error_of("save_scene"), "assets/none.txt"));
  game.act("undo");
  play("world.remove<ara::Parent>({2});");
  game.act("add", {{"entity", group}, {"component", "Parent"}, {"fields", {{"entity", 2}}}});
  CHECK(contains(game.error_of("save_scene"), "cycle"));
}

TEST_CASE_METHOD(Level, "the family that is deleted or duplicated is the scene's") {
  play("world.despawn({2}); world.add({1}, ara::Parent{{4}}); world.spawn(Coin{}, ara::Parent{{4}});");
  const auto [action, coins] = GENERATE(table<std::string, std::size_t>({{"despawn", 0}, {"duplicate", 4}}));
  game.act(action, {{"entity", group}});
  saved_boss();
  CHECK(game.all("Boss").size() == 1);
  CHECK(game.all("Coin").size() == coins);
}

TEST_CASE_METHOD(Level, "undo and redo go on across saves") {
  game.act("despawn", {{"entity", group}});
  edit("set", "/range", 2);
  edit("set", "/range", 3);
  for (const char* action : {"undo", "redo", "undo", "undo", "undo"}) {
    CHECK(save() == Json::array());
    game.act(action);
  }
  CHECK(saved_boss()["target"] != 0);
}

TEST_CASE_METHOD(Level, "a change on disk wins over an earlier edit, after a restart too") {
  edit("set", "/range", 5);
  game.replace(R"("fixed")", R"("range": 9, "fixed")", level_file);
  game.events("scene");
  game.act("restart");
  CHECK(save().size() == 1);
  CHECK(contains(game.read(level_file), R"("range": 9)"));
}

TEST_CASE_METHOD(Level, "a rewind across a save neither repeats nor forgets an edit") {
  game.step(5);
  game.act("spawn", {{"components", {{"Coin", Json::object()}}}});
  game.step(5);
  save();
  game.step(5);
  edit("set", "/range", 5);
  game.step(5);
  for (const int tick : {7, 2, 20}) {
    game.act("rewind", {{"tick", tick}});
    CHECK(game.all("Coin").size() == 3);
  }
  CHECK(game.act("status")["unsaved"] == 1);
  game.act("rewind", {{"tick", 2}});
  game.act("replay");
  CHECK(game.events("scene") == Json::array());
  CHECK(saved_boss()["range"] == 5);
  CHECK(game.all("Coin").size() == 3);
}

TEST_CASE("a scene that the game has loaded is guarded, and has nothing of the last") {
  Game game(R"(
    struct ARA_COMPONENT Debris {};
    struct Crate : ara::Behaviour { void on_despawn() override { world().spawn(Debris{}); } };
    ARA_STARTUP void populate(ara::World& world) { world.attach<Crate>(world.spawn()); }
    ARA_COMMAND void go(ara::World& world) { world.load_scene("two.scene.json"); })",
            {{"two.scene.json", "{}"}});
  game.step();
  game.call("go");
  CHECK(game.act("query")["total"] == 0);
  CHECK(contains(game.error_of("snapshot", {{"path", "two.scene.json"}}), "is the scene"));
  game.act(
      "write",
      {{"path", "two.scene.json"}, {"wait", true}, {"old", "{}"}, {"new", R"({"entities": [{"id": 1}]})"}});
  CHECK(game.act("query")["total"] == 1);
}

}  // namespace ara::test
