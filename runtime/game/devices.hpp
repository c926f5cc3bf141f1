// What stands behind ara::Input and ara::Canvas.
#pragma once

#include <ara/canvas.hpp>
#include <ara/input.hpp>

#include "runtime/game/game.hpp"

namespace ara {

class HeldInput final : public Input {
 public:
  std::set<std::string, std::less<>> keys;
  std::set<std::string, std::less<>> previous_keys;

  void advance(const Controls& controls);
};

class RecordingCanvas final : public Canvas {
 public:
  explicit RecordingCanvas(const Assets& assets) : assets_(assets) {}

  DrawList list;
  bool adds = false;

  void begin_frame(float frame_width, float frame_height);
  DrawCommand& record(Shape shape, Color color, std::array<float, 6> numbers);
  const Assets& assets() const { return assets_; }

 private:
  const Assets& assets_;
};

}  // namespace ara
