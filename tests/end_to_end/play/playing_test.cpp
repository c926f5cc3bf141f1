// State and assets through the real compiler and player.
#include "tests/support/catch.hpp"
#include "tests/support/game.hpp"

using ara::test::Game;
using ara::test::Json;
using ara::test::says;

TEST_CASE("every kind of data survives a change of layout and a snapshot") {
  Game game(R"(
    #include <array>
    #include <deque>
    #include <map>
    #include <optional>
    #include <set>
    #include <unordered_map>
    #include <variant>
    #include <vector>
    namespace arena {
    namespace {
    enum class Mood : unsigned char { Calm, Angry };
    struct Item { int count = 0; };
    struct Base { long inherited = 0; };
    class ARA_COMPONENT Bag : public Base {
      int hidden = 0;
     public:
      unsigned low : 3 = 0;
      Mood mood : 2 = Mood::Calm;
      union { float x = 0; float r; };
      Item grid[2][1];
      std::array<Item, 1> hand;
      std::deque<std::pair<int, Item>> queue;
      std::vector<bool> bits;
      std::optional<Item> spare;
      std::variant<std::monostate, int, Item> prize;
      std::map<Mood, Item> by_mood;
      std::unordered_map<std::string, Item> by_name;
      std::set<ara::Entity> friends;
      ara::Handle<ara::Text> notes;
    };
    ARA_COMMAND int held(ara::World& world, ara::Entity owner) { return world.get<Bag>(owner)->hand[0].count; }
    }
    })");
  const Json bag = Json::parse(R"({
    "inherited": -9007199254740993, "hidden": 1, "low": 5, "mood": "Angry", "x": 0.1,
    "grid": [[{"count": 2}], [{"count": 3}]], "hand": [{"count": 4}], "bits": [true, false],
    "queue": [{"first": 5, "second": {"count": 6}}], "spare": {"count": 7}, "prize": {"arena::Item": {"count": 8}},
    "by_mood": [["Calm", {"count": 9}]], "by_name": {"é": {"count": 10}}, "friends": [1], "notes": "assets/a.txt"})");
  const Json owner = game.act("spawn", {{"components", {{"Bag", bag}}}})["entity"];

  game.edit("Calm, Angry };\n    struct Item { ",
            "Sad, Angry, Calm };\n    struct Item { ARA_TRANSIENT double pad = 0; ");
  CHECK(game.all("Bag") == Json::array({bag}));
  CHECK(game.call("held", {{"owner", owner}}) == 4);

  game.act("snapshot", {{"path", "saved.json"}});
  game.act("reset");
  game.act("restore", {{"path", "saved.json"}});
  CHECK(game.all("Bag") == Json::array({bag}));
}

TEST_CASE("declared renames keep values, and do not run a startup again") {
  Game game(R"(
    enum class Mood { Calm, Angry };
    struct ARA_COMPONENT Ship { int hp = 1; int fuel = 1; Mood mood = Mood::Calm; };
    ARA_STARTUP void populate(ara::World& world) { world.spawn(Ship{40, 50, Mood::Angry}); })");
  game.save(ara::test::main_file, ara::test::source(R"(
    enum class Mood { Furious ARA_FORMERLY("Angry"), Calm };
    struct ARA_COMPONENT ARA_FORMERLY("Ship") Vessel {
      ARA_FORMERLY("hp") int health = 1;
      ARA_FORMERLY("fuel") float fuel = 1;
      Mood mood = Mood::Calm;
    };
    ARA_STARTUP ARA_FORMERLY("populate") void fill(ara::World& world) { world.spawn(Vessel{}); })"));
  game.applied();
  CHECK(game.all("Vessel") == Json::parse(R"([{"health": 40, "fuel": 50, "mood": "Furious"}])"));
}

TEST_CASE("a behaviour is re-created by an L3, with its properties and native fields") {
  Game game(R"(
    #include <memory>
    struct Door : ara::Behaviour {
      ARA_PROPERTY std::string log;
      ARA_NATIVE std::unique_ptr<int> kept;
      int ticks = 0;
      void on_spawn() override { kept = std::make_unique<int>(7); }
      void on_reload() override { log += "reload" + std::to_string(*kept); }
      void on_tick(const ara::Time&) override { log += std::to_string(++ticks); }
    };
    ARA_STARTUP void populate(ara::World& world) { world.attach<Door>(world.spawn()); })");
  game.step(2);
  game.edit("ARA_PROPERTY", "double first = 0; ARA_PROPERTY");
  game.step();
  CHECK(game.all("Door")[0]["log"] == "12reload71");
}

TEST_CASE("a module's own kind of asset follows saves and changes of its layout") {
  Game game(R"(
    struct Waves {
      int count;
      static Waves decode(std::string_view bytes) { return {.count = std::stoi(std::string(bytes))}; }
    };
    ARA_COMMAND int waves(ara::Assets& assets) { return assets.get(assets.load<Waves>("assets/waves"))->count; })",
            {{"assets/waves", "1"}});
  CHECK(game.call("waves") == 1);
  game.save("assets/waves", "2");
  CHECK(game.events("asset").back()["applied"] == true);
  game.save("assets/waves", "many");
  CHECK(says(game.events("asset").back(), "stoi"));
  game.edit("int count;", "std::string title = \"new\"; int count;");
  CHECK(game.call("waves") == 2);
}
