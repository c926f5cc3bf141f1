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
