// The real window on a virtual display, and pictures without one.
#include <stb_image.h>

#include "runtime/base/support/files.hpp"
#include "tests/end_to_end/window/display.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/game.hpp"

namespace ara::test {
namespace {

constexpr Rgb red = 0xFF0000;
constexpr Rgb green = 0x00FF00;
constexpr Rgb blue = 0x0000FF;

const std::string walker = R"(
  struct ARA_RESOURCE Hero { bool lucky = false; int steps = 0; float where = 0; };
  ARA_SYSTEM void walk(Hero& hero, const ara::Input& input) {
    hero.steps += input.pressed("left");
    if (input.down("mouse_left")) hero.where = input.mouse.x;
  }
  ARA_DRAW void draw(ara::Canvas& canvas) { canvas.clear({1, 0, 0}); }
)";

/// The walker, playing in a window that has shown its first frame.
struct Windowed {
  Windowed() {
    game.create(walker);
    REQUIRE(game.start({})["applied"] == true);
    REQUIRE(shows(640, 360, red));
  }

  bool shows(int x, int y, Rgb color) const {
    return eventually([&] { return display.pixel(x, y) == color; });
  }

  bool covers(int x, int y, Rgb background) const {
    return eventually([&] { return display.pixel(x, y) != background; });
  }

  Display display;
  Game game;
};

class Screenshot {
 public:
  explicit Screenshot(Game& game) {
    game.act("screenshot", {{"path", "shots/now.png"}});
    int height = 0;
    pixels_.reset(stbi_load((game.root / "shots/now.png").c_str(), &width_, &height, nullptr, 3));
    REQUIRE(pixels_ != nullptr);
  }

  Rgb pixel(int x, int y) const {
    const stbi_uc* at = pixels_.get() + std::ptrdiff_t(y * width_ + x) * 3;
    return at[0] << 16 | at[1] << 8 | at[2];
  }

 private:
  int width_ = 0;
  std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels_{nullptr, stbi_image_free};
};

}  // namespace

TEST_CASE_METHOD(Windowed, "the window shows an edit, and a problem until it is fixed") {
  game.edit("{1, 0, 0}", "{0, 1, 0}");
  CHECK(shows(640, 360, green));

  game.bad_edit("hero.steps +=", "hero.stops +=");
  CHECK(covers(40, 690, green));
  game.edit("hero.stops +=", "hero.steps +=");
  CHECK(shows(40, 690, green));

  game.edit("hero.steps +=", "throw 1; hero.steps +=");
  CHECK(covers(40, 690, green));
  game.edit("throw 1; ", "");
  CHECK(shows(40, 690, green));
}

TEST_CASE_METHOD(Windowed, "the keyboard and the mouse reach the game") {
  display.click(300, 200);
  CHECK(eventually([&] { return game.resource("Hero")["where"] == 300; }));
  display.send({"key", "Left"});
  CHECK(eventually([&] { return game.resource("Hero")["steps"] == 1; }));
}

TEST_CASE_METHOD(Windowed, "F1 opens a panel that pauses and steps") {
  display.send({"key", "F1"});
  REQUIRE(covers(1200, 600, red));

  display.click(925, 20);
  REQUIRE(eventually([&] { return game.act("status")["paused"] == true; }));
  const int tick = game.act("status")["tick"];
  display.click(1005, 20);
  CHECK(eventually([&] { return game.act("status")["tick"] == tick + 1; }));
  CHECK(game.resource("Hero")["where"] == 0);  // The clicks were not the game's.
}

TEST_CASE_METHOD(Windowed, "the inspector edits a resource") {
  display.send({"key", "F1"});
  REQUIRE(covers(1200, 600, red));
  const auto click_until_painted = [&](int x, int y, int probe_x, int probe_y) {
    const Rgb before = display.pixel(probe_x, probe_y);
    display.click(x, y);
    REQUIRE(covers(probe_x, probe_y, before));
  };
  click_until_painted(990, 45, 1200, 70);  // The tab Resources lists Hero,
  click_until_painted(990, 70, 922, 95);   // whose first field is a check box.
  display.click(922, 95);
  CHECK(eventually([&] { return game.resource("Hero")["lucky"] == true; }));
}

TEST_CASE("with no display the game says so and plays headless") {
  forget_display();
  Game game;
  game.create(walker);
  REQUIRE(game.start({"--paused"})["applied"] == true);
  CHECK(game.step(2) == 2);
  CHECK(contains(game.output(), "no display"));
}

TEST_CASE("a screenshot shows every shape, in order") {
  Game game(R"(
    #include <cmath>
    ARA_DRAW void draw(ara::Canvas& canvas, ara::Assets& assets) {
      canvas.clear({0, 0, 1});
      canvas.rect(-1e9, 0, 2e9, 100, {1, 0, 0});
      canvas.circle(200, 100, 50, {0, 1, 0});
      canvas.ring(400, 300, 50, {1, 0, 0}, 10);
      canvas.line(0, 500, 100, 500, {0, 1, 0}, 6);
      canvas.triangle(600, 600, 600, 700, 700, 600, {1, 0, 0});
      canvas.text(800, 200, "|", {0, 1, 0}, 130);
      canvas.texture(assets.load<ara::Texture>("assets/glow.png"), 1000, 500, 100, 100, {0, 1, 0});
      canvas.texture(assets.load<ara::Texture>("assets/missing.png"), 0, 0, 1280, 720);
      canvas.rect(0, 0, NAN, 720, {1, 1, 1});
      canvas.additive(true);
      canvas.rect(1200, 0, 80, 50, {0, 1, 0});
    })",
            {{"assets/glow.png", read_file(source_tree / "modules/assets/glow.png").value()}});
  const Screenshot picture(game);
  CHECK(picture.pixel(20, 20) == red);
  CHECK(picture.pixel(200, 80) == green);
  CHECK(picture.pixel(450, 300) == red);
  CHECK(picture.pixel(400, 300) == blue);
  CHECK(picture.pixel(50, 500) == green);
  CHECK(picture.pixel(620, 620) == red);
  CHECK(picture.pixel(835, 260) == green);
  CHECK((picture.pixel(1050, 550) & green) > 0xE000);
  CHECK(picture.pixel(1240, 20) == (red | green));
}

}  // namespace ara::test
