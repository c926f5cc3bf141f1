// What becomes of globals, statics, thread-locals and addresses.
#include "tests/support/catch.hpp"
#include "tests/support/game.hpp"

using namespace ara::test;

TEST_CASE("variables of every kind keep their values and addresses through a body edit") {
  Game game(R"(
    #include <string>
    int global = 0;
    int* const pointer = &global;
    thread_local int per_thread = 0;
    thread_local std::string trail = "x";
    ARA_COMMAND int bump() {
      static int calls = 0;
      int in_lambda = [] { static int n = 0; return n += 1; }();
      return ++calls + (++global, *pointer) + ++per_thread + int((trail += "x").size()) + in_lambda;
    }
  )");
  CHECK(game.call("bump") == 6);
  const Json report = game.edit("n += 1", "n += 100");
  CHECK(report["level"] == 1);
  CHECK(report["reset"].empty());
  CHECK(game.call("bump") == 110);
}

TEST_CASE("an edited initializer or constant takes effect, and a field's default reaches only new values") {
  Game game(R"(
    #include <string>
    constexpr int base = 10;
    struct Gun { int ammo = 1; };
    const int table[] = {1, 2};
    const int* row = nullptr;
    int gravity = base * 2, kept = 0;
    Gun gun;
    ARA_COMMAND std::string show() {
      static std::string label = "a";
      if (!row) row = &table[1];
      return label + std::to_string(gravity) + std::to_string(++kept) + std::to_string(*row) + std::to_string(gun.ammo);
    }
  )");
  CHECK(game.call("show") == "a20121");
  CHECK(game.edit("base = 10", "base = 20")["reset"] == Json{"gravity"});
  CHECK(game.edit("\"a\"", "\"b\"")["reset"] == Json{"show::label"});
  game.edit("{1, 2}", "{1, 7}");
  CHECK(game.edit("ammo = 1", "ammo = 5")["reset"].empty());
  CHECK(game.call("show") == "b40271");
}

TEST_CASE("new globals are initialized once, in order, and removed ones destroyed") {
  Game game(R"(
    int log = 0;
    struct Mark { int n; Mark(int n) : n(n) { log = log * 10 + n; } ~Mark() { log = log * 10 + 9; } };
    Mark one(1);
    ARA_COMMAND int value() { return log; }
  )");
  CHECK(game.edit("Mark one(1);",
                  "Mark one(1);\nMark second_mark(2);\nstatic Mark third_mark(3);")["level"] == 2);
  game.edit("return log;", "return log + 0;");
  CHECK(game.call("value") == 123);
  CHECK(game.edit("Mark second_mark(2);", "")["level"] == 3);
  CHECK(game.call("value") == 1239);
}

TEST_CASE("a stored function pointer reaches new code, even when nothing else still names the function") {
  Game game(R"(
    static int damage() { return 1; }
    int (*stored)() = nullptr;
    ARA_COMMAND void keep() { stored = damage; }
    ARA_COMMAND int fire() { return stored(); }
    #define UNUSED 1
  )");
  game.call("keep");
  game.edit("stored = damage;", "");
  game.save(main_file, game.read() + "\n#define OTHER 2\n");
  game.applied();
  game.edit("return 1;", "return 2;");
  CHECK(game.call("fire") == 2);
}

TEST_CASE("a live object takes a new virtual body, and is made again when its vtable changes") {
  Game game(R"(
    #include <memory>
    struct Tagged { virtual ~Tagged() = default; int tag = 0; };
    struct Weapon { virtual ~Weapon() = default; virtual int fire() = 0; };
    struct Laser : Tagged, Weapon { int shots = 0; int fire() override; };
    int Laser::fire() { return shots += 1; }
    std::unique_ptr<Weapon> held = std::make_unique<Laser>();
    ARA_COMMAND int fire() { return dynamic_cast<Laser*>(held.get()) ? held->fire() : -1; }
  )");
  game.call("fire");
  CHECK(game.edit("shots += 1", "shots += 10")["level"] == 1);
  CHECK(game.call("fire") == 11);
  CHECK(game.edit("virtual int fire() = 0;",
                  "virtual int aim() { return 0; } virtual int fire() = 0;")["reset"] == Json{"held"});
  CHECK(game.call("fire") == 10);
}

TEST_CASE("statics of one name in two files are two, and follow a renamed file") {
  const std::string counter = "static int n = 0;\nstatic int next() { return ++n; }\n";
  Game game(counter + "ARA_COMMAND int a() { return next(); }",
            {{"game/b.cpp", source(counter + "ARA_COMMAND int b() { return next(); }")}});
  game.call("b");
  std::filesystem::rename(game.root / "game/b.cpp", game.root / "game/c.cpp");
  game.applied();
  CHECK(game.call("a") == 1);
  CHECK(game.call("b") == 2);
}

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

TEST_CASE("a new file's startup runs, though another file has one of that name") {
  const auto adding = [](const std::string& amount) {
    return source("#include \"score.hpp\"\nstatic ARA_STARTUP void init(Score& score) { score.points += " +
                  amount + "; }");
  };
  Game game("", {{"game/score.hpp", header("struct ARA_RESOURCE Score { int points = 0; };")},
                 {"game/b.cpp", adding("1")}});
  game.save("game/a.cpp", adding("10"));
  game.applied();
  game.edit("int points", "int lives = 3; int points", "game/score.hpp");
  CHECK(game.resource("Score")["points"] == 11);
}

TEST_CASE("null picks a variant's empty alternative, and is refused where there is none") {
  Game game(R"(
    #include <variant>
    struct ARA_RESOURCE Hands { std::variant<int, std::monostate> left; std::variant<int, float> right; };
    ARA_COMMAND int which(Hands& hands) { return int(hands.left.index()); }
  )");
  game.act("set", {{"resource", "Hands"}, {"fields", {{"left", nullptr}}}});
  CHECK(game.call("which") == 1);
  CHECK(contains(game.error_of("set", {{"resource", "Hands"}, {"fields", {{"right", nullptr}}}}), "right"));
}
