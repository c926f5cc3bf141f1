// A stored lambda takes an edit to its body, with its captures, wherever it is held.
#include "tests/support/catch.hpp"
#include "tests/support/game.hpp"

namespace ara::test {
namespace {

const std::string buttons = R"(
  #include <functional>
  #include <future>
  #include <string>
  #include <vector>
  std::vector<std::function<int()>> buttons;
  int (*plain)() = nullptr;
  std::packaged_task<int()> task;
  ARA_COMMAND void build() {
    std::string name = "a name that is too long to be stored in place";
    buttons.push_back([clicks = 0]() mutable { return clicks += 1; });
    buttons.push_back([name] { return int(name.size()) + 100; });
    buttons.push_back([] { return [] { return 200; }; }());
    buttons.push_back([](auto...) { return 300; });
    plain = [] { return 400; };
    task = std::packaged_task<int()>([] { return 500; });
  }
  ARA_COMMAND int click(int n) { return n < 0 ? plain() : buttons.at(n)(); }
  ARA_COMMAND int run_task() { task(); return task.get_future().get(); }
  ARA_COMMAND int clear() { buttons.clear(); return 0; })";

struct Buttons {
  Buttons() { game.call("build"); }

  int click(int n) { return game.call("click", {{"n", n}}); }

  void edit_body(const std::string& old, const std::string& with) {
    const Json report = game.edit(old, with);
    INFO(report);
    CHECK((report["level"] == 1 && report["reset"].empty()));
  }

  Game game{buttons};
};

TEST_CASE_METHOD(Buttons, "each kind of stored lambda runs its edited body") {
  CHECK(click(0) == 1);
  edit_body("clicks += 1", "clicks += 10");
  CHECK(click(0) == 11);
  edit_body("+ 100", "+ 1000");
  CHECK(click(1) == 1045);
  edit_body("return 200", "return 201");
  CHECK(click(2) == 201);
  edit_body("return 300", "return 301");
  CHECK(click(3) == 301);
  edit_body("return 400", "return 401");
  CHECK(click(-1) == 401);
  edit_body("return 500", "return 501");
  CHECK(game.call("run_task") == 501);
  CHECK(game.call("clear") == 0);
}

TEST_CASE_METHOD(Buttons, "a stored lambda follows several edits, and their undoing") {
  for (const auto& [old, with] : {std::pair(400, 401), {401, 402}, {402, 400}, {400, 402}, {402, 401}}) {
    edit_body(std::to_string(old), std::to_string(with));
    CHECK(click(-1) == with);
  }
}

TEST_CASE_METHOD(Buttons, "a stored lambda whose captures change is not run on the old ones") {
  const Json report =
      game.edit("[clicks = 0]() mutable { return clicks", "[clicks = 0L]() mutable -> int { return clicks");
  CHECK(report["level"] == 3);
  CHECK(contains(report["reset"].dump(), "buttons"));
}

TEST_CASE("an object of a lambda's local type is not read in that type's next layout") {
  Game game(R"(
    #include <functional>
    std::function<int()> kept;
    ARA_COMMAND void build() {
      [] {
        struct Counter { int n = 7; int operator()() const { return n; } };
        kept = Counter();
      }();
    }
    ARA_COMMAND int get() { return kept ? kept() : 7; })");
  game.call("build");
  game.edit("int n = 7;", "int before = 1, n = 7;");
  CHECK(game.call("get") == 7);
}

TEST_CASE("two stored lambdas that trade places and bodies are not taken for each other") {
  Game game(R"(
    int (*a)() = nullptr;
    int (*b)() = nullptr;
    ARA_COMMAND void build() { a = [] { return 1; }; b = [] { return 2; }; }
    ARA_COMMAND int get() { return a ? a() : 4; })");
  game.call("build");
  game.edit("a = [] { return 1; }; b = [] { return 2; };", "b = [] { return 3; }; a = [] { return 4; };");
  CHECK(game.call("get") == 4);
}

}  // namespace
}  // namespace ara::test
