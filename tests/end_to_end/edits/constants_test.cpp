// How far an edited constant reaches.
#include "tests/support/catch.hpp"
#include "tests/support/game.hpp"

using namespace ara::test;

TEST_CASE("a default argument or a constexpr constructor counts as a constant in an initializer") {
  Game game(R"(
    constexpr int scaled(int n = 3) { return n * 2; }
    struct Gun { int ammo; constexpr Gun() : ammo(10) {} };
    int speed = scaled();
    Gun gun;
    ARA_COMMAND int total() { return speed + gun.ammo; }
  )");
  game.edit("n = 3", "n = 4");
  CHECK(game.call("total") == 18);
  game.edit("ammo(10)", "ammo(20)");
  CHECK(game.call("total") == 28);
}

TEST_CASE("a constant reaches initializers through defaults, library traits and other files") {
  Game game(R"(
    #include <array>
    #include <string>
    #include <vector>
    constexpr int lanes = 2;
    struct Road { std::string name; int width = lanes; };
    const std::vector<Road> roads{{"high"}};
    const Road narrow{"low", 1};
    Road built = narrow;
    using Row = std::array<int, lanes>;
    std::vector<int> cars(std::tuple_size_v<Row>);
    extern const int limit;
    const int twice = limit * 2;
    ARA_COMMAND std::vector<int> all() { return {roads[0].width, built.width, int(cars.size()), twice}; }
  )",
            {{"game/a.cpp", "extern const int limit = 10;"}});
  CHECK(game.edit("lanes = 2", "lanes = 3")["reset"] == Json{"cars", "roads"});
  CHECK(game.edit("10", "30", "game/a.cpp")["reset"] == Json{"twice"});
  CHECK(game.call("all") == Json{3, 1, 3, 60});
}

TEST_CASE("a constant's new value reaches every kind of use") {
  const std::string linkage = GENERATE("constexpr", "inline constexpr", "const");
  Game game(R"(
    #include <algorithm>
    #include <array>
    #include <vector>
    #include "tuning.hpp"
    int read() { return size + Limits::most; }
    int in_type() { int cells[size]; return size + sizeof cells; }
    int in_argument() { return size + std::array<char, size>().size(); }
    int in_case(int n) { switch (n) { case size: return 1; default: return size; } }
    int in_branch() { if constexpr (size > 3) return size; return size > 3 ? 0 : -1; }
    int in_local() { const int twice = size * 2; return std::array<char, twice>().size(); }
    int in_list() { int cells[] = {std::min(9, size), size}; return cells[0] + cells[1]; }
    int by_reference(int n) { return std::min(n, size); }
    int in_lambda() { int all[] = {1}; std::for_each(all, all + 1, [](int& n) { n = size; }); return all[0]; }
    int in_generic() { return [](auto n) { return n + size; }(0); }
    int in_static() { static int kept = size; return kept; }
    ARA_COMMAND std::vector<int> all() {
      return {read(), in_type(), in_argument(), in_case(4), in_branch(), in_local(), in_list(), by_reference(9),
              in_lambda(), in_generic(), in_static(), in_header()};
    }
  )",
            {{"game/tuning.hpp", linkage + R"( int size = 3;
               struct Limits { static constexpr int most = size * 10; };
               inline int in_header() { return size; })"}});
  CHECK(game.call("all") == Json{33, 15, 6, 3, -1, 6, 6, 3, 3, 3, 3, 3});
  CHECK(game.edit("size = 3", "size = 4", "game/tuning.hpp")["work"]["route"] == "partial");
  CHECK(game.call("all") == Json{44, 20, 8, 1, 4, 8, 8, 4, 4, 4, 4, 4});
}

TEST_CASE("a constant that makes its reader wrong is refused") {
  Game game(R"(
    #include <compare>
    #include "tuning.hpp"
    int missing();
    ARA_COMMAND int narrowed() { return char{small}; }
    ARA_COMMAND bool compared(unsigned n) { return (level <=> n) < 0; }
    ARA_COMMAND int guarded() { if (cheats) return missing(); return 0; }
  )",
            {{"game/tuning.hpp", R"(inline constexpr int small = 3;
               inline constexpr int level = 7;
               inline constexpr bool cheats = false;
               inline constexpr int first = 1; inline int second() { return first; })"}});
  const auto [old, with, words] = GENERATE(table<std::string, std::string, std::string>(
      {{"small = 3", "small = 300", "narrow"},
       {"level = 7", "level = -7", "narrow"},
       {"cheats = false", "cheats = true", "missing"},
       {"inline constexpr int first = 1; inline int second() { return first; }",
        "inline int second() { return first; } inline constexpr int first = 2;", "first"}}));
  CHECK(says(game.bad_edit(old, with, "game/tuning.hpp"), words));
}

TEST_CASE("with -Werror, a constant that gives its reader a warning is refused") {
  Game game("#include \"tuning.hpp\"\nARA_COMMAND int share(int n) { return n / players; }",
            {{"game/ara.module.toml", manifest("game", "[build]\nflags = ['-Werror']")},
             {"game/tuning.hpp", "inline constexpr int players = 3;"}});
  CHECK(says(game.bad_edit("3", "0", "game/tuning.hpp"), "division by zero"));
}

TEST_CASE("a constant's new value can make its reader a constant expression") {
  Game game(R"(
    inline constexpr int mode = 0;
    constexpr int pick(int n) { return n == 0 ? throw 1 : __builtin_is_constant_evaluated() ? 1 : 2; }
    ARA_COMMAND int picked() { const int result = pick(mode); return result; }
  )");
  game.edit("mode = 0", "mode = 1");
  CHECK(game.call("picked") == 1);
}

TEST_CASE("a body reads a constant at run time after any number of edits") {
  Game game(R"(
    #include "tuning.hpp"
    ARA_COMMAND int height() { return jump + 100; }
  )",
            {{"game/tuning.hpp", "inline constexpr int jump = 1;"}});
  game.edit("100", "200");
  game.edit("1", "2", "game/tuning.hpp");
  CHECK(game.edit("200", "300")["work"]["route"] == "body");
  CHECK(game.edit("2", "3", "game/tuning.hpp")["work"]["functions"] == 0);
  CHECK(game.call("height") == 303);
}

TEST_CASE("the reason tells a constant's new type or linkage from a new value") {
  Game game("inline constexpr int jump = 1;\nARA_COMMAND double height() { return jump; }");
  CHECK(game.edit("int jump", "double jump")["reason"] == "the type of jump changed");
  CHECK(game.edit("inline constexpr", "constexpr")["reason"] == "the declaration of jump changed");
}

TEST_CASE("the reason leaves the template arguments out of a long name") {
  Game game(R"(
    #include <map>
    template <class T> struct Bag {
      template <class U, std::enable_if_t<std::is_integral<U>::value, int> = 0> int count(U) { return 100; }
      int operator<<(const T&) { return 200; }
    };
    using Names = std::map<std::string, int>;
    ARA_COMMAND int all() { return Bag<Names>().count(0) + (Bag<Names>() << Names()); })");
  CHECK(game.edit("100", "101")["reason"] == "the body of int Bag<...>::count<...>(int) changed");
  CHECK(game.edit("200", "201")["reason"] ==
        "the body of Bag<...>::operator<<(std::map<...> const&) changed");
}

TEST_CASE("a constant's new type reaches the code that reads it") {
  Game game("#include \"tuning.hpp\"\nARA_COMMAND double half() { return speed / 2; }",
            {{"game/tuning.hpp", "using Speed = int;\ninline constexpr Speed speed = 5;"}});
  CHECK(game.call("half") == 2.0);
  game.edit("= int", "= float", "game/tuning.hpp");
  CHECK(game.call("half") == 2.5);
}
