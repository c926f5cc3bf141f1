// Edits that change the meaning of code far from the edited text. Each must give what a clean build gives,
// straight after it is applied.
#include <csignal>

#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/game.hpp"

using namespace ara::test;

namespace {

const std::string rules_file = "game/rules.hpp";

/// A main file that includes the rules.
std::string with_rules(const std::string& text) { return "#include \"rules.hpp\"\n" + text; }
Files rules(const std::string& text) { return {{rules_file, header(text)}}; }

}  // namespace

TEST_CASE("a function that starts to throw is caught through callers that could not throw before") {
  const std::string callee = GENERATE("template <class T> T pay(T coins) { return coins; }",
                                      "inline auto pay(int coins) { return coins; }",
                                      "static constexpr int pay(int coins) { return coins; }");
  CAPTURE(callee);
  Game game(with_rules(R"(
    int closed = 0;
    struct Till { ~Till() { ++closed; } };
    void wrap() {}
    void buy(int coins) { pay(coins); Till till; wrap(); }
    ARA_COMMAND int shop() {
      try { Till outer; buy(0); } catch (const char*) { return -closed; }
      return closed;
    }
  )"),
            rules(callee));
  CHECK(game.call("shop") == 2);
  game.edit("return coins;", "return coins > 0 ? coins : throw \"poor\";", rules_file);
  CHECK(game.call("shop") == -3);
}

TEST_CASE("an edited operator that only a concept ties to a type reaches its users") {
  Game game(with_rules(R"(
    struct Metres { int amount; };
    ARA_COMMAND int gap() { return (Metres{9} - Metres{4}).amount; }
  )"),
            rules(R"(
    template <class T> concept Quantity = requires(T t) { t.amount; };
    template <Quantity T> constexpr T operator-(T left, T right) { return {left.amount + right.amount}; }
  )"));
  CHECK(game.call("gap") == 13);
  game.edit("amount + right", "amount - right", rules_file);
  CHECK(game.call("gap") == 5);
}

TEST_CASE("an edited function behind a user-defined literal reaches every use of the literal") {
  Game game(with_rules("ARA_COMMAND int cooldown() { return 3_seconds; }"), rules(R"(
    constexpr int to_ticks(int seconds) { return seconds * 60; }
    consteval int operator""_seconds(unsigned long long n) { return to_ticks(int(n)); }
  )"));
  CHECK(game.call("cooldown") == 180);
  game.edit("* 60", "* 50", rules_file);
  CHECK(game.call("cooldown") == 150);
}

TEST_CASE("an edited operator on library types reaches users that spell the types another way") {
  Game game(with_rules(R"(
    ARA_COMMAND int row() { return (std::pair{1, 2} + std::pair{10, 20}).second; }
  )"),
            rules(R"(
    #include <utility>
    using Tile = std::pair<int, int>;
    constexpr Tile operator+(Tile a, Tile b) { return {a.first + b.first, a.second + b.first}; }
  )"));
  CHECK(game.call("row") == 12);
  game.edit("a.second + b.first", "a.second + b.second", rules_file);
  CHECK(game.call("row") == 22);
}

TEST_CASE("a new specialization of a member takes the place of its instantiation") {
  Game game(with_rules("ARA_COMMAND int total() { return Bag().weight<int>() + Price<int>::of(); }"),
            rules(R"(
    struct Bag { template <class T> int weight() { return 1; } };
    template <class T> struct Price { static int of() { return 10; } };
    // More
  )"));
  game.edit("// More", "template <> inline int Bag::weight<int>() { return 2; }\n// More", rules_file);
  CHECK(game.call("total") == 12);
  game.edit("// More", "template <> int Price<int>::of() { return 20; }", rules_file);
  CHECK(game.call("total") == 22);
}

TEST_CASE("every includer follows a header that takes one more __COUNTER__") {
  Files files = rules("inline constexpr int first = __COUNTER__;");
  for (const std::string name : {"a", "b"})
    files["game/" + name + ".cpp"] = with_rules("ARA_COMMAND int " + name + "() { return __COUNTER__; }");
  Game game("", files);
  game.edit("inline", "inline constexpr int earlier = __COUNTER__;\ninline", rules_file);
  CHECK(game.call("a") == 2);
  CHECK(game.call("b") == 2);
}

TEST_CASE("each copy of a file that includes itself follows an edit") {
  const std::string again = GENERATE("game.cpp", "again.hpp");
  CAPTURE(again);
  Game game(R"(
    #ifndef NAME
    #define NAME second
    #include ")" +
                again + R"("
    #undef NAME
    #define NAME first
    #endif
    ARA_COMMAND int NAME() { return 1; }
  )",
            {{"game/again.hpp", "#include \"game.cpp\"\n"}});
  for (int value = 2; value <= 4; ++value) {
    game.edit("return " + std::to_string(value - 1), "return " + std::to_string(value));
    CHECK(game.call("first") == value);
    CHECK(game.call("second") == value);
  }
}

TEST_CASE("a file that is edited to include itself without end is an error, until that is taken back") {
  Game game("ARA_COMMAND int value() { return 1; }\n// end");
  game.edit("return 1", "return 2");
  CHECK(says(game.bad_edit("// end", "#include \"game.cpp\""), "#include nested too deeply"));
  game.edit("#include \"game.cpp\"", "ARA_COMMAND int other() { return 3; }");
  CHECK(game.call("value") == 2);
  CHECK(game.call("other") == 3);
}

TEST_CASE("a file that its leading header includes follows an edit") {
  Game game("", {{"game/twice.hpp",
                  "#ifndef NAME\n#define NAME second\n#include \"twice.cpp\"\n"
                  "#undef NAME\n#define NAME first\n#endif\n"},
                 {"game/twice.cpp", source("#include \"twice.hpp\"\nARA_COMMAND int NAME() { return 1; }")}});
  for (int value = 2; value <= 4; ++value) {
    game.edit("return " + std::to_string(value - 1), "return " + std::to_string(value), "game/twice.cpp");
    CHECK(game.call("first") == value);
    CHECK(game.call("second") == value);
  }
}

TEST_CASE("a destructor that is only declared does not link to the implicit one of an earlier edit") {
  Game game(R"(
    struct Rope { ~Rope() {} };
    struct Hook { Rope rope; };
    ARA_COMMAND int size() { Hook hook; return sizeof hook; }
  )");
  game.edit("Rope rope;", "int reach;");
  CHECK(says(game.bad_edit("int reach;", "int reach; ~Hook();"), "undefined symbol Hook::~Hook()"));
  game.edit("~Hook();", "~Hook() {}");
  CHECK(game.call("size") == 4);
}

TEST_CASE("bodies follow a layout that changes through a macro in #pragma pack") {
  Game game(with_rules(R"(
    ARA_COMMAND long long stamp(const Packet& packet) { return packet.stamp; }
    ARA_COMMAND int size() { return sizeof(Packet); }
  )"),
            rules(R"(
    #define WIRE_ALIGNMENT 8
    #pragma pack(push, WIRE_ALIGNMENT)
    struct ARA_RESOURCE Packet { bool urgent = true; long long stamp = 123456789; };
    #pragma pack(pop)
  )"));
  CHECK(game.call("size") == 16);
  CHECK(game.edit("ALIGNMENT 8", "ALIGNMENT 2", rules_file)["level"] == 3);
  CHECK(game.call("size") == 10);
  CHECK(game.call("stamp") == 123456789);
}

TEST_CASE("a constant that only a live pointer reaches still takes edits") {
  Game game(R"(
    constexpr int easy_waves[] = {2, 4};
    const int* waves = nullptr;
    ARA_COMMAND void choose() { waves = easy_waves; }
    ARA_COMMAND int second_wave() { return waves[1]; }
  )");
  game.call("choose");
  game.edit("waves = easy_waves;", "");
  CHECK(game.call("second_wave") == 4);
  game.edit("{2, 4}", "{2, 6}");
  CHECK(game.call("second_wave") == 6);
}

TEST_CASE("a template's instance that only a live pointer reaches still takes edits") {
  Game game(R"(
    template <class T> int slots() { return 64 / sizeof(T); }
    int (*capacity)() = nullptr;
    ARA_COMMAND void choose() { capacity = slots<short>; }
    ARA_COMMAND int room() { return capacity(); }
  )");
  game.call("choose");
  game.edit("capacity = slots<short>;", "");
  CHECK(game.call("room") == 32);
  game.edit("64 /", "128 /");
  CHECK(game.call("room") == 64);
}

TEST_CASE("a function that only a live pointer reaches keeps its static and takes edits with a new server") {
  Game game(R"(
    static int next_ticket() { static int last = 100; return ++last; }
    int (*dispenser)() = nullptr;
    ARA_COMMAND void install() { dispenser = next_ticket; }
    ARA_COMMAND int ticket() { return dispenser(); }
  )");
  game.call("install");
  game.edit("dispenser = next_ticket;", "");
  CHECK(game.call("ticket") == 101);

  const int server = game.act("status").at("server_pid");
  REQUIRE(server > 1);
  ::kill(server, SIGKILL);
  game.act("sync");
  CHECK(game.call("ticket") == 102);
  game.edit("++last", "last *= 2");
  CHECK(game.call("ticket") == 204);
}

TEST_CASE("a std::function never calls a function by the return type that it used to have") {
  Game game(R"(
    #include <functional>
    long gravity() { return 10; }
    std::function<float()> pull;
    ARA_COMMAND void connect() { pull = gravity; }
    ARA_COMMAND float fall() { return pull ? pull() : gravity(); }
  )");
  game.call("connect");
  game.edit("long gravity() { return 10; }", "float gravity() { return 9.75f; }");

  Json fall;
  try {
    fall = game.call("fall");
  } catch (const std::runtime_error& fault) {  // A call to a removed function may fault, and name it.
    CHECK(contains(fault.what(), "gravity"));
    game.call("connect");
    fall = game.call("fall");
  }
  CHECK(fall == 9.75);
}

TEST_CASE("an edited body does not see what is declared below it") {
  Game game(R"(
    struct Chest;
    struct Key {};
    template <class T> concept Negatable = requires(T t) { !t; };
    template <class T> concept Complete = requires { sizeof(T); };
    ARA_COMMAND int seen() { return 7; }
    bool operator!(Key) { return false; }
    struct Chest { int gold; };
  )");
  const std::string question = GENERATE("Negatable<Key>", "Complete<Chest>");
  CAPTURE(question);
  game.edit("return 7;", "return " + question + ";");
  CHECK(game.call("seen") == 0);
}

TEST_CASE("an edited body stringizes a macro as it is defined at that place") {
  Game game(R"(
    #include <string>
    #define QUOTE(words) #words
    #define EXPANDED(words) QUOTE(words)
    #define REGION north
    ARA_COMMAND std::string sign() { return "to the " EXPANDED(REGION); }
    #undef REGION
  )");
  game.edit("to the ", "from the ");
  CHECK(game.call("sign") == "from the north");
}

TEST_CASE("a comment that is left open at the end of a file is refused") {
  Game game("ARA_COMMAND int lives() { return 3; }\n// The end.");
  CHECK(says(game.bad_edit("// The end.", "/* The end."), "unterminated"));
  CHECK(game.call("lives") == 3);
}

TEST_CASE("a line number that a library's default argument takes follows the call when it moves") {
  Game game;
  game.save("../vendor/trace.h",
            "#pragma once\nstruct Mark { int line; Mark(int at = __builtin_LINE()) : line(at) {} };\n");
  game.create(
      "#include <trace.h>\nvoid above() { /* Empty. */ }\nARA_COMMAND int marked() { return Mark().line; }",
      {{"game/ara.module.toml", manifest("game", "[build]\ninclude_dirs = ['../../vendor']")}});
  REQUIRE(game.start()["applied"] == true);
  CHECK(game.call("marked") == 4);
  game.edit("/* Empty. */", "\n\n\n");
  CHECK(game.call("marked") == 7);
}

TEST_CASE("an edited body has the right line numbers whatever ends the file's lines") {
  const std::string end = GENERATE("\r", "\r\n");
  CAPTURE(end.size());
  Game game("",
            {{main_file, "#include <ara/ara.hpp>" + end + "// Se\u00f1al" + end + "ARA_COMMAND int row() {" +
                             end + end + "  return +__LINE__;" + end + "}" + end}});
  CHECK(game.call("row") == 5);
  game.edit("+__LINE__", "-__LINE__");
  CHECK(game.call("row") == -5);
}

TEST_CASE("a file that comes and goes counts for a __has_include that names it through a macro") {
  Game game(R"(
    #define CHEATS_FILE "cheats.hpp"
    ARA_COMMAND bool cheating() {
    #if __has_include(CHEATS_FILE)
      return true;
    #endif
      return false;
    }
  )");
  CHECK(game.call("cheating") == false);
  game.save("game/cheats.hpp", "#pragma once\n");
  game.act("sync");
  CHECK(game.call("cheating") == true);
  std::filesystem::remove(game.root / "game/cheats.hpp");
  game.act("sync");
  CHECK(game.call("cheating") == false);
}

TEST_CASE("a module's own definition of a C library function serves only while its file exists") {
  Game game(R"(
    #include <unistd.h>
    ARA_COMMAND int page() { return getpagesize(); }
    ARA_COMMAND bool optimized() { int one = 1; return __builtin_constant_p(one); }
  )");
  const Json real = game.call("page");
  game.save("game/fake.cpp", "extern \"C\" int getpagesize() noexcept { return 3; }\n");
  game.applied();
  CHECK(game.call("page") == 3);

  // Optimized code may have bound the call directly.
  REQUIRE(eventually([&] { return game.call("optimized") == true; }));
  CHECK(game.call("page") == 3);
  std::filesystem::remove(game.root / "game/fake.cpp");
  game.applied();
  CHECK(game.call("page") == real);
}

TEST_CASE("the reason names the edited function, not those whose line numbers it moved") {
  Game game(R"(
    int middle() { return 0; }
    int alpha() { return __LINE__; }
    int omega() { return __LINE__; }
    ARA_COMMAND int sum() { return alpha() + middle() + omega(); }
  )");
  const int before = game.call("sum");
  const std::string reason = game.edit("return 0;", "\nreturn 10;")["reason"];
  CAPTURE(reason);
  CHECK(contains(reason, "middle"));
  CHECK(game.call("sum") == before + 12);
}
