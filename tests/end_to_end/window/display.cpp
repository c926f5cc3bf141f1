#include "tests/end_to_end/window/display.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "runtime/base/event_loop/pipe.hpp"

namespace ara::test {
namespace {

constexpr int width = 1280;
constexpr int height = 720;

std::string read_line(const Descriptor& from) {
  std::string line;
  for (char next = 0; ::read(from.get(), &next, 1) == 1 && next != '\n';) line += next;
  return line;
}

}  // namespace

void forget_display() {
  for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"}) ::unsetenv(variable);
}

Display::Display() {
  const std::string size = std::to_string(width) + "x" + std::to_string(height) + "x24";
  SocketPair ready = make_socket_pair();
  server_.emplace(loop_,
                  ProcessOptions{.arguments = {"Xvfb", "-displayfd", "3", "-nolisten", "tcp", "-noreset",
                                               "-screen", "0", size, "-fbdir", folder_.path()},
                                 .descriptors = {-1, -1, -1, ready.theirs.get()}},
                  [this](ExitStatus /*status*/) { loop_.stop(); });
  ready.theirs = {};
  const std::string number = read_line(ready.ours);
  if (number.empty()) throw std::runtime_error("Xvfb did not start");
  forget_display();
  ::setenv("DISPLAY", (":" + number).c_str(), 1);
}

Display::~Display() {
  forget_display();
  server_->kill(SIGTERM);  // So that it removes its socket.
  loop_.run();
}

/// The server keeps its screen in a file, which ends with the pixels.
Rgb Display::pixel(int x, int y) const {
  Rgb pixel = 0;
  std::ifstream screen(folder_.path() / "Xvfb_screen0", std::ios::binary);
  screen.seekg(std::streamoff(sizeof pixel) * ((y - height) * width + x), std::ios::end);
  screen.read(reinterpret_cast<char*>(&pixel), sizeof pixel);
  return pixel & 0xFFFFFF;
}

void Display::send(std::vector<std::string> command) const {
  command.insert(command.begin(), "xdotool");
  if (const Finished done = run(command); done.status != 0) throw std::runtime_error("xdotool: " + done.err);
}

void Display::click(int x, int y) const {
  send({"mousemove", std::to_string(x), std::to_string(y), "click", "1"});
}

}  // namespace ara::test
