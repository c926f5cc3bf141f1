// A virtual X display for one test: the programs that the test starts open their windows on it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/event_loop/process.hpp"
#include "tests/support/scratch.hpp"

namespace ara::test {

/// 0xRRGGBB.
using Rgb = std::uint32_t;

/// Leaves this process and its children with no display.
void forget_display();

/// It is just the size of the game's window.
class Display {
 public:
  Display();
  ~Display();

  Rgb pixel(int x, int y) const;
  /// As the user would, by xdotool's commands: {"keydown", "Left"}.
  void send(std::vector<std::string> command) const;
  void click(int x, int y) const;

 private:
  Scratch folder_;
  Loop loop_;
  std::optional<Process> server_;
};

}  // namespace ara::test
