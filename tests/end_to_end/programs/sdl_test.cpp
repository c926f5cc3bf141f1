// The manual's example, and programs from Debian's packages, edited as they run.
#include "runtime/data/images/image.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace ara::test {
namespace {

namespace fs = std::filesystem;
using Colour = std::array<int, 3>;

const fs::path imgui_examples = "/usr/share/doc/libimgui-dev/examples";

/// Steps first, since the frame that waits was drawn before the edit.
images::Image next_picture(Program& program) {
  program.step();
  program.act("screenshot", {{"path", "shot.png"}});
  return images::decode(program.read("shot.png"));
}

Colour colour_at(images::Image picture, std::size_t x, std::size_t y) {
  const unsigned char* pixel = picture.row(y) + x * 4;
  return {pixel[0], pixel[1], pixel[2]};
}

std::size_t area_of(Colour colour, images::Image picture) {
  std::size_t area = 0;
  for (const unsigned char* pixel = picture.row(0); pixel != picture.row(picture.height); pixel += 4)
    area += Colour{pixel[0], pixel[1], pixel[2]} == colour ? 1 : 0;
  return area;
}

TEST_CASE("the manual's SDL example takes the edits that the manual makes") {
  Program program(Files{});
  fs::copy(source_tree / "docs/examples/bounce", program.root);
  program.build({"cmake", "-B", "build"});
  program.build({"cmake", "--build", "build"});
  program.run({"--paused", "build/bounce"});
  program.act("step", {{"keys", {"space"}}});
  CHECK(area_of({255, 160, 0}, next_picture(program)) == 2 * 40 * 40);

  CHECK(program.edit("255, 160, 0", "0, 200, 255", "bounce.cpp")["level"] == 1);
  CHECK(program.edit("20, 20, 40", "60, 0, 60", "bounce.cpp")["running"].empty());
  program.replace_all(
      {{"  float x = 0;", "  float size = 20;\n  float x = 0;"}, {"40, 40}", "box.size, box.size}"}},
      "bounce.cpp");
  CHECK(program.applied()["level"] == 3);
  const images::Image picture = next_picture(program);
  CHECK(area_of({0, 200, 255}, picture) == 2 * 20 * 20);
  CHECK(colour_at(picture, 600, 300) == Colour{60, 0, 60});
}

TEST_CASE("Dear ImGui's SDL example takes edits") {
  Program program(Files{});
  // Since version 1.89.6, the names have SDL's version in them.
  const std::string two = fs::exists(imgui_examples / "example_sdl2_sdlrenderer2") ? "2" : "";
  const std::string platform = "imgui_impl_sdl" + two;
  const std::string renderer = "imgui_impl_sdlrenderer" + two;
  const std::string prefix = "ImGui_ImplSDLRenderer" + two;
  fs::copy(imgui_examples / ("example_sdl" + two + "_sdlrenderer" + two) / "main.cpp", program.root);
  for (const std::string& name : {platform, renderer}) {
    fs::copy(imgui_examples / "backends" / (name + ".cpp"), program.root);
    fs::copy("/usr/include/imgui/backends/" + name + ".h", program.root);
  }
  program.build({ara_cxx, "-g", "-isystem/usr/include/imgui", "-isystem/usr/include/SDL2", "main.cpp",
                 platform + ".cpp", renderer + ".cpp", "-limgui", "-lstb", "-lSDL2", "-o", "program"});
  // The dummy display has neither OpenGL nor an accelerated renderer.
  if (two.empty()) program.replace("SDL_WINDOW_OPENGL | ", "", "main.cpp");
  program.replace("SDL_RENDERER_PRESENTVSYNC | SDL_RENDERER_ACCELERATED", "0", "main.cpp");
  program.run({"--paused", "./program"});
  const auto background = [&] { return colour_at(next_picture(program), 1270, 710); };
  CHECK(background() == Colour{114, 140, 153});

  CHECK(
      program.edit("ImGui::Render();", "clear_color.x = 1; ImGui::Render();", "main.cpp")["running"].empty());
  CHECK(background() == Colour{255, 140, 153});

  const std::string backend = renderer + ".cpp";
  const std::string start = "void " + prefix + "_RenderDrawData(ImDrawData* draw_data)\n{";
  program.edit(start, "#define SHADE 1\n" + start + "auto* data = " + prefix + R"(_GetBackendData();
    SDL_SetRenderDrawColor(data->SDLRenderer, SHADE, 2, 3, 255);
    SDL_RenderClear(data->SDLRenderer);)",
               backend);
  CHECK(background() == Colour{1, 2, 3});
  program.replace("#define SHADE 1\n", "", backend);
  program.edit("struct SDL_Renderer;", "struct SDL_Renderer;\n#define SHADE 9", renderer + ".h");
  CHECK(background() == Colour{9, 2, 3});

  // Only Dear ImGui's context points to this struct, and that library is prebuilt.
  const Json report = program.bad_edit("    SDL_Renderer*   SDLRenderer;",
                                       "    int frames;\n    SDL_Renderer*   SDLRenderer;", backend);
  CHECK(says(report, prefix + "_Data"));
  CHECK(background() == Colour{9, 2, 3});
}

TEST_CASE("SDL's testsprite2 takes edits") {
  Program program(Files{});
  program.build({"tar", "xf", "/usr/share/doc/libsdl2-doc/examples/examples.tar.gz", "--strip-components=1",
                 "test/icon.bmp", "test/testsprite2.c", "test/testutils.c", "test/testutils.h"});
  program.build({ara_cc, "-O2", "-I/usr/include/SDL2", "testsprite2.c", "testutils.c", "-lSDL2_test",
                 "-lSDL2", "-o", "program"});
  program.run({"--paused", "./program", "--iterations", "1000", "3"});
  const std::string file = "testsprite2.c";
  const std::size_t grey = area_of({0xA0, 0xA0, 0xA0}, next_picture(program));
  CHECK(grey > 250'000);

  program.edit("background */\n    SDL_SetRenderDrawColor(renderer, 0xA0",
               "background */\n    SDL_SetRenderDrawColor(renderer, 0x10", file);
  CHECK(area_of({0x10, 0xA0, 0xA0}, next_picture(program)) > 250'000);
  program.edit("#include \"SDL.h\"", "#include \"SDL.h\"\n#define FEWER 1", "testutils.h");
  CHECK(program
            .edit("        loop();",
                  "        printf(\"%d\\n\", num_sprites -= FEWER); fflush(stdout);\n        loop();",
                  file)["running"]
            .empty());
  CHECK(program.frame() == "2");
  program.edit("FEWER 1", "FEWER 2", "testutils.h");
  CHECK(program.frame() == "0");
}

TEST_CASE("Duktape takes edits while a script runs") {
  Program program(Files{{"main.c", R"c(#include <stdio.h>
#include "duktape.h"
void frame(void) {}
int main(void) {
  duk_context* script = duk_create_heap_default();
  duk_eval_string_noresult(script, "var turns = 0; function turn() { return ++turns + ' ' + Math.max(1, 2); }");
  for (;; duk_pop(script)) {
    frame();
    duk_eval_string(script, "turn()");
    printf("%s\n", duk_to_string(script, -1));
    fflush(stdout);
  }
})c"}});
  for (const char* name : {"duktape.c", "duktape.h", "duk_config.h"})
    fs::copy(fs::path("/usr/share/duktape") / name, program.root);
  program.build({ara_cc, "-g", "main.c", "duktape.c", "-lm", "-o", "program"});
  program.run();
  CHECK(program.frame() == "1 2");

  program.edit("(thr, -DUK_DOUBLE_INFINITY, duk__fmax_fixed)", "(thr, 7, duk__fmax_fixed)", "duktape.c");
  CHECK(program.frame() == "2 7");
  CHECK(program.edit(R"("%s\n", )", R"("%ld %s\n", DUK_VERSION, )", "main.c")["running"].empty());
  program.edit("20700L", "1L", "duktape.h");
  CHECK(program.frame() == "1 3 7");
  CHECK(program.edit("struct duk_heap {\n", "struct duk_heap {\n\tdouble spare[3];\n",
                     "duktape.c")["level"] == 3);
  program.step(1000);
  CHECK(program.frame() == "1 1004 7");
}

}  // namespace
}  // namespace ara::test
