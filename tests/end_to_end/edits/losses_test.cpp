// What a migration cannot keep is named in a warning, and what it can keep is never misread.
#include "tests/support/catch.hpp"
#include "tests/support/game.hpp"

namespace ara::test {
namespace {

TEST_CASE("each kind of loss is a warning in the report and the terminal") {
  Game game(R"(
    #include <list>
    #include <map>
    #include <variant>
    enum class Mood { calm, angry, bored };
    struct ARA_RESOURCE Orc {
      int fuel = 1;
      int age = 2;
      long gold = 70000;
      unsigned rank : 8 = 200;
      Mood mood = Mood::calm;
      std::map<Mood, int> scores;
      std::variant<int, float> loot;
      std::list<int> kills;
    };
    struct ARA_COMPONENT Unused { int spare = 0; };)");
  game.act("set", Json::parse(R"({"resource": "Orc", "fields":
    {"mood": "angry", "scores": [["angry", 1]], "loot": {"float": 1.5}, "kills": [4, 5]}})"));

  const Json renamed = game.edit("int fuel = 1;\n      int age", "int gas = 1;\n      float age");
  CHECK(says(renamed, "Orc lost the values of the removed field fuel"));
  CHECK(says(renamed, "Orc lost the values of age, whose type changed"));
  CHECK(renamed["diagnostics"][0]["severity"] == "warning");
  CHECK(contains(renamed["diagnostics"][0]["message"], "ARA_FORMERLY(\"fuel\")"));
  CHECK(contains(game.output(), "removed field fuel"));

  CHECK(says(game.edit("long gold = 70000", "ARA_FORMERLY(\"gold\") short gold = 0"), "do not fit in short"));
  CHECK(says(game.edit("rank : 8 = 200", "rank : 4 = 0"), "do not fit in the bit-field rank"));
  CHECK(says(game.edit("<int, float>", "<int, char>"), "the alternative float"));
  const Json calmed = game.edit("calm, angry,", "calm,");
  CHECK(says(calmed, "some values: the enumerator Mood::angry"));
  CHECK(says(calmed, "the entries for the enumerator Mood::angry"));

  // No value has either of these.
  CHECK(game.edit("calm, bored", "calm")["diagnostics"].empty());
  CHECK(game.edit("int spare = 0;", "")["diagnostics"].empty());
  CHECK(game.resource("Orc")["kills"] == Json{4, 5});
}

TEST_CASE("an edit to a startup says that it shows after a reset") {
  Game game(R"(
    struct ARA_COMPONENT Ship { int fuel = 0; };
    ARA_STARTUP void populate(ara::World& world) { world.spawn(Ship{.fuel = 5}); })");
  CHECK(says(game.edit(".fuel = 5", ".fuel = 6"), "the startup populate has already run"));
  CHECK(game.edit("int fuel = 0;", "long hull = 0; int fuel = 0;")["diagnostics"].empty());
}

TEST_CASE("a value follows its enumerator, and not a range marker with the same number") {
  Game game(R"(
    enum Weapon { kFirstWeapon = 0, axe = kFirstWeapon, bow, WEAPON_LAST = bow };
    struct ARA_RESOURCE Hands { Weapon left = axe; Weapon right = bow; };)");
  const Json held{{"left", "axe"}, {"right", "bow"}};
  CHECK(game.resource("Hands") == held);
  game.edit("axe = kFirstWeapon, bow, WEAPON_LAST = bow",
            "dart = kFirstWeapon, axe, bow, club, WEAPON_LAST = club");
  CHECK(game.resource("Hands") == held);
}

TEST_CASE("a union keeps its bytes while the enum inside it only grows") {
  Game game(R"(
    enum Kind { none, axe, bow, kind_count };
    union Slot { Kind kind; float weight; };
    struct ARA_RESOURCE Bag { Slot slot{none}; };
    ARA_COMMAND void fill(Bag& bag) { bag.slot.kind = axe; }
    ARA_COMMAND int kind(Bag& bag) { return bag.slot.kind == axe ? 'a' : bag.slot.kind == none ? 'n' : '?'; })");
  game.call("fill");
  game.edit("axe, bow,", "axe, bow, club,");
  CHECK(game.call("kind") == int{'a'});
  CHECK(says(game.edit("axe, bow,", "bow, axe,"), "Bag lost the values of slot"));
  CHECK(game.call("kind") == int{'n'});
}

TEST_CASE("an anonymous union keeps the bytes beyond its first member") {
  Game game(R"(
    struct ARA_RESOURCE Event {
      union { char key = 0; double at[2]; };
      union { struct { float x, y; }; float both[2] = {}; };
    };
    ARA_COMMAND void fill(Event& event) { event.at[0] = 1.1; event.at[1] = 2.5; }
    ARA_COMMAND bool is_whole(Event& event) { return event.at[0] == 1.1 && event.at[1] == 2.5; })");
  game.call("fill");
  game.edit("Event {", "Event { int frame = 0;");
  CHECK(game.call("is_whole") == true);
  for (const auto& [old, with] : {std::pair("double at[2];", "double at[2]; short other;"),
                                  {"short other;", "char larger[40];"},
                                  {"char key", "ARA_FORMERLY(\"key\") char code"}}) {
    CHECK(game.edit(old, with)["diagnostics"].empty());
    CHECK(game.call("is_whole") == true);
  }
  game.act("restart");
  CHECK(game.call("is_whole") == true);
  const Json fields = game.resource("Event");
  CHECK((fields.size() == 5 && fields.contains("code") && fields.contains("code+1")));
}

TEST_CASE("a constant follows the types and defaults that its initializer uses") {
  const auto [code, old, with, value] = GENERATE(table<std::string, std::string, std::string, int>({
      {"struct Stats { int mana; }; const std::vector<int> table{offsetof(Stats, mana)};", "{ int mana",
       "{ int hp, mana", 4},
      {"constexpr int n = 2; std::array<int, n> scores; const std::vector<int> table(1, scores.size());",
       "n = 2", "n = 5", 5},
      {"struct Rules { int lives = 3; }; constexpr Rules rules() { return Rules{}; } const std::vector<int> "
       "table{rules().lives};",
       "= 3", "= 7", 7},
      {"using Id = unsigned char; const std::vector<int> table{std::numeric_limits<Id>::max()};", "char",
       "short", 65535},
      {"using Id = unsigned char; const std::vector<int> table{Id(300)};", "char", "short", 300},
  }));
  INFO(code);
  Game game("#include <array>\n#include <cstddef>\n#include <limits>\n#include <vector>\n" + code +
            "\nARA_COMMAND int get() { return table[0]; }");
  CHECK(game.edit(old, with)["reset"].back() == "table");
  CHECK(game.call("get") == value);
}

}  // namespace
}  // namespace ara::test
