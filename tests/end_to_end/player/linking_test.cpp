// Module code beside native code: what a linker and the C++ runtime promise a clean build.
#include "runtime/base/support/files.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/game.hpp"

namespace ara::test {
namespace {

void start_with_library(Game& game, const std::string& library, const std::string& main,
                        const std::string& file = "libnative.so") {
  game.create(main, {{"game/ara.module.toml", manifest("game", "[build]\nlibraries = ['../" + file + "']")}});
  const bool is_archive = file.ends_with(".a");
  REQUIRE(run({ARA_CLANG, "-std=c++20", is_archive ? "-c" : "-shared", "-fPIC", "-xc++", "-", "-o",
               is_archive ? "native.o" : file},
              library, game.root)
              .status == 0);
  if (is_archive) REQUIRE(run({"ar", "rc", file, "native.o"}, "", game.root).status == 0);
  const Json report = game.start();
  INFO(report);
  REQUIRE(report["applied"] == true);
}

TEST_CASE("inline variables are one with a library's, and are initialized once") {
  const std::string shared = R"(
    inline int made = 0;
    struct Engine { int score = 0; Engine() { ++made; } static Engine& get() { static Engine one; return one; } };
    inline thread_local int depth = 0;
    template <class T> inline constexpr char tag = 0;
  )";
  Game game;
  start_with_library(
      game, shared + "const void* advance() { Engine::get().score = 7; depth = 3; return &tag<int>; }",
      shared + R"(const void* advance();
    ARA_COMMAND int value() { return advance() != &tag<int> ? -1 : Engine::get().score + 10 * depth + 100 * made; })",
      GENERATE("libnative.so", "libnative.a"));
  CHECK(game.call("value") == 137);
  CHECK(says(game.bad_edit("int score", "int lives = 3, score"), "also defined by a native library"));
  CHECK(game.call("value") == 137);
}

TEST_CASE("a library's waiter is woken by the module") {
  Game game;
  start_with_library(game, "#include <atomic>\nvoid await(std::atomic<char>& flag) { flag.wait(0); }", R"(
    #include <atomic>
    #include <thread>
    void await(std::atomic<char>&);
    ARA_COMMAND bool wake() {
      for (int i = 0; i < 200; ++i) {
        std::atomic<char> flag = 0;
        std::jthread waiter(await, std::ref(flag));
        for (int turn = 0; turn < 200; ++turn) std::this_thread::yield();
        flag = 1, flag.notify_all();
      }
      return true;
    })");
  CHECK(game.call("wake") == true);
}

TEST_CASE("a library calls the game, and reads its variables") {
  Game game;
  start_with_library(game, R"(
    extern int bonus;
    int base();
    [[gnu::weak]] int difficulty() { return 0; }
    int ask() { return base() + bonus + difficulty(); })",
                     "int ask(); int bonus = 20; int base() { return 1; } /*more*/\nARA_COMMAND int value() "
                     "{ return ask(); }",
                     GENERATE("libnative.so", "libnative.a"));
  CHECK(game.call("value") == 21);
  CHECK(game.edit("return 1;", "return 2;")["level"] == 1);
  game.edit("bonus = 20", "bonus = 30");
  CHECK(game.call("value") == 32);
  CHECK(game.edit("/*more*/", "int difficulty() { return 100; }")["level"] == 4);
  CHECK(game.call("value") == 132);
  game.edit("int difficulty() { return 100; }", "");
  CHECK(game.call("value") == 32);
}

TEST_CASE("the player's own libraries are invisible") {
  Game game;
  start_with_library(
      game, R"(
    namespace ImGui { const char* GetVersion() { return "own"; } }
    extern "C" int crc32() { return 1; }
    char ask() { return ImGui::GetVersion()[crc32()]; })",
      "char ask();\nextern \"C\" const char* zlibVersion();\nARA_COMMAND int value() { return ask(); }");
  CHECK(game.call("value") == 'w');
  CHECK(says(game.bad_edit("return ask()", "return *zlibVersion()"), "zlibVersion"));
}

TEST_CASE("what a running process cannot take is refused, with its place") {
  Game game("/*here*/");
  const auto [code, words] = GENERATE(
      table<std::string, std::string>({{"void* operator new(unsigned long) { throw 1; }", "operator new"},
                                       {R"(asm(".globl answer\nanswer: ret");)", "`answer`"}}));
  const Json report = game.bad_edit("/*here*/", code);
  CHECK(says(report, words));
  CHECK(report["diagnostics"][0]["line"] == 2);
}

TEST_CASE("sections, .init_array, computed goto and function versions work, and take edits") {
  Game game(R"(
    [[gnu::used, gnu::section("cheats")]] static int first = 1, second = 2;
    extern "C" int __start_cheats[], __stop_cheats[];
    ARA_COMMAND int cheats() { int all = 0; for (int* at = __start_cheats; at != __stop_cheats; ++at) all = all * 10 + *at; return all; }
    int early = 0;
    static void prepare() { ++early; }
    [[gnu::used, gnu::section(".init_array")]] static void (*const entry)() = prepare;
    [[gnu::target_clones("sse4.2", "default")]] int twice(int x) { return x * 2; }
    ARA_COMMAND int run(int op) { static void* table[] = {&&a, &&b}; goto *table[op]; a: return early; b: return twice(10); }
    ARA_COMMAND bool sse() { return __builtin_cpu_supports("sse2"); })");
  CHECK(game.call("cheats") == 12);
  CHECK(game.call("sse") == true);
  game.edit("a: return early;", "a: op += 4; return early + op;");
  CHECK(game.call("run", {{"op", 0}}) == 5);
  game.edit("x * 2", "x * 3");
  CHECK(game.call("run", {{"op", 1}}) == 30);
  CHECK(game.edit("second = 2", "second = 5")["level"] < 4);
  CHECK(game.call("cheats") == 15);
  CHECK(game.edit("second = 5", "added = 3, second = 5")["level"] == 4);
  CHECK(game.call("cheats") == 135);
}

TEST_CASE("exit runs the destructors of globals") {
  Game game;
  game.create(R"(
    #include <cstdlib>
    #include <fstream>
    std::ofstream scores("scores");
    ARA_SYSTEM void leave() { scores << "900"; std::exit(0); })");
  CHECK(run({game.program, "play", "--headless", "--ticks", "2"}, "", game.root).status == 0);
  CHECK(read_file(game.root / "scores") == "900");
}

TEST_CASE("a thread's thread-locals outlast its keys, and are destroyed after a reset too") {
  Game game(R"(
    #include <pthread.h>
    #include <semaphore>
    #include <thread>
    int seen, destroyed;
    struct Counted { int n; ~Counted() { ++destroyed; } };
    thread_local int mark = 0;
    thread_local Counted counted{1};
    std::binary_semaphore ready(0), may_end(0);
    std::thread worker;
    ARA_STARTUP void start() {
      worker = std::thread([] {
        pthread_key_t key;
        mark = 41 + counted.n;
        pthread_key_create(&key, [](void* place) { seen = *static_cast<int*>(place) + mark; });
        pthread_setspecific(key, &mark);
        ready.release(), may_end.acquire();
      });
      ready.acquire();
    }
    ARA_COMMAND int end() { may_end.release(), worker.join(); return seen * 10 + destroyed; })");
  game.edit("counted{1}", "counted{2}");
  CHECK(game.call("end") == 841);
}

TEST_CASE("optimized code faults on a division by a known zero") {
  Game game(R"(
    ARA_COMMAND bool optimized() { int n = 1; return __builtin_constant_p(n); }
    ARA_COMMAND int divide(int n) { int zero = 0; return n / zero; })",
            {{"game/ara.module.toml", "[module]\nname = 'game'"}});
  REQUIRE(eventually([&] { return game.call("optimized") == true; }));
  CHECK(contains(game.error_of("call", {{"command", "divide"}, {"args", {{"n", 1}}}}), "division by zero"));
}

}  // namespace
}  // namespace ara::test
