// Implements ara::Canvas by recording each call in a DrawList.
#pragma once

#include <ara/canvas.hpp>

#include "runtime/engine/game/draw_list.hpp"

namespace ara {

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
