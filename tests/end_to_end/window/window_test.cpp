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
    hero.steps += input.pressed("left") + input.pressed("escape") * 100 + int(input.mouse.wheel) * 10;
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
  display.send({"click", "4"});
  CHECK(eventually([&] { return game.resource("Hero")["steps"] == 11; }));
}

TEST_CASE_METHOD(Windowed, "F1 opens a panel that pauses and steps") {
  display.send({"key", "F1"});
  REQUIRE(covers(1200, 600, red));

  display.click(925, 20);
  REQUIRE(eventually([&] { return game.act("status")["paused"] == true; }));
  const int tick = game.act("status")["tick"];
  display.click(970, 20);
  CHECK(eventually([&] { return game.act("status")["tick"] == tick + 1; }));
  CHECK(game.resource("Hero")["where"] == 0);  // The clicks were not the game's.
}

TEST_CASE_METHOD(Windowed, "the inspector takes a typed number whole, and keeps Escape from the game") {
  display.send({"key", "F1"});
  REQUIRE(covers(1200, 600, red));
  const auto click_until_painted = [&](int x, int y, int probe_x, int probe_y) {
    const Rgb before = display.pixel(probe_x, probe_y);
    display.click(x, y);
    REQUIRE(covers(probe_x, probe_y, before));
  };
  // Newer versions of Dear ImGui take a click on a tab only after a frame with the mouse over it.
  const Rgb tab = display.pixel(990, 112);
  display.send({"mousemove", "990", "112"});
  REQUIRE(covers(990, 112, tab));
  click_until_painted(990, 112, 1200, 143);  // The tab Resources lists Hero,
  click_until_painted(990, 143, 1070, 169);  // whose first field is a check box.
  display.click(1070, 169);
  REQUIRE(eventually([&] { return game.resource("Hero")["lucky"] == true; }));

  display.send({"key", "Escape"});
  display.click(1100, 192);
  // A field that takes text shows its value selected, from the left.
  REQUIRE(covers(1067, 187, display.pixel(1070, 210)));
  display.send({"type", "--delay", "60", "2400"});
  display.send({"key", "Return"});
  REQUIRE(eventually([&] { return game.resource("Hero")["steps"] == 2400; }));
  game.act("undo");
  CHECK(game.resource("Hero") == Json{{"lucky", true}, {"steps", 0}, {"where", 0}});
}

TEST_CASE("the editor picks, drags, undoes and saves") {
  const Display display;
  Game game;
  game.create(R"(
    #include <ara/hierarchy.hpp>
    ARA_DRAW void draw(ara::Canvas& canvas, ara::Query<const ara::Transform> boxes) {
      canvas.clear({1, 0, 0});
      canvas.camera({-50, -50, 2});
      boxes.each([&](const ara::Transform& box) { canvas.rect(box.x, box.y, 20, 20, {0, 1, 0}); });
    })",
              {{"ara.project.toml", "[project]\nscene = 'main.json'\n"},
               {"main.json", R"({"entities": [{"id": 1, "components": {"Transform": {}}}]})"}});
  REQUIRE(game.start({})["applied"] == true);
  const auto shows = [&](int x, int y, Rgb color) {
    return eventually([&] { return display.pixel(x, y) == color; });
  };
  REQUIRE(shows(120, 120, green));
  display.send({"key", "F1"});
  REQUIRE(eventually([&] { return display.pixel(1200, 600) != red; }));

  display.send({"mousemove", "120", "120", "mousedown", "1"});
  REQUIRE(eventually([&] { return display.pixel(120, 97) != red; }));  // The highlight.
  for (const int x : {220, 320}) {
    display.send({"mousemove", std::to_string(x), "120"});
    REQUIRE(shows(x, 120, green));
  }
  display.send({"mouseup", "1", "key", "ctrl+z"});
  REQUIRE(shows(120, 120, green));
  display.send({"key", "ctrl+y", "ctrl+s"});
  CHECK(eventually([&] { return contains(game.read("main.json"), R"({"x": 100.0, "y": 0.0})"); }));
}

TEST_CASE("a sound is heard, and so is its next version") {
  const auto wave_of = [](char level) {
    return std::string(
               "RIFF\x24\x10\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\xbb\0\0\x80\xbb\0\0\1\0\x08\0data\0\x10\0\0",
               44) +
           std::string(4096, level);
  };
  const Display display;
  Game game;
  const std::string heard = game.scratch.path() / "heard.raw";
  const ScopedVariable driver("SDL_AUDIODRIVER", "disk");
  const ScopedVariable file("SDL_DISKAUDIOFILE", heard.c_str());
  game.create(R"(
    #include <ara/sound.hpp>
    ARA_SYSTEM void hum(ara::Assets& assets) { ara::loop_sound(assets, assets.load<ara::Sound>("assets/hum.wav"), 0.5); })",
              {{"assets/hum.wav", wave_of('\xc0')}});
  REQUIRE(game.start({})["applied"] == true);
  const auto plays = [&](float sample) {
    const std::string bytes(reinterpret_cast<const char*>(&sample), sizeof sample);
    return eventually([&] { return read_file(heard).value_or("").ends_with(bytes); });
  };
  CHECK(plays(0.25F));
  game.save("assets/hum.wav", wave_of('\x40'));
  CHECK(plays(-0.25F));
  game.save("assets/hum.wav", wave_of('\x40').substr(0, 100));
  CHECK(game.events("asset").back()["applied"] == false);
}

TEST_CASE("with no display the game says so and plays headless") {
  forget_display();
  Game game;
  game.create(walker);
  REQUIRE(game.start({"--paused"})["applied"] == true);
  CHECK(game.step(2) == 2);
  CHECK(contains(game.output(), "no display"));
}

TEST_CASE("a sprite is a sharp part of its sheet, and long lines and texts are drawn whole") {
  Game game(
      R"(
    ARA_DRAW void draw(ara::Canvas& canvas, ara::Assets& assets) {
      canvas.line(0, 0, 2e6, 1e6, {0, 1, 0}, 4);
      canvas.text(0, 200, std::string(70, ' ') + std::string(20000, '.') + "\n|", {0, 0, 1}, 130);
      canvas.rect(canvas.text_width("ab\n|", 130), 0, 10, 10, {1, 0, 0});
      canvas.sharp(true);
      canvas.camera(canvas.centred_on(0, 0, 10));
      canvas.sprite(assets.load<ara::Texture>("assets/sheet.png"), {24, 0, 8, 8}, {10, -20, 8, 8});
    })",
      {{"ara.project.toml", "[window]\nwidth = 640\nheight = 480\n"},
       {"assets/sheet.png", read_file(source_tree / "docs/examples/starter/assets/sheet.png").value()}});
  CHECK(game.act("screenshot")["width"] == 640);
  const Screenshot picture(game);
  CHECK(picture.pixel(600, 300) == green);
  CHECK(picture.pixel(35, 390) == blue);
  CHECK(picture.pixel(142, 5) == red);
  CHECK(picture.pixel(448, 55) == 0);
  CHECK(picture.pixel(451, 55) == 0xEB5050);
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
