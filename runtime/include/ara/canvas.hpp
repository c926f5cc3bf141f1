// 2D drawing, in pixels from the top left. Later calls paint over earlier ones.
#pragma once

#include <ara/assets.hpp>
#include <string_view>

namespace ara {

/// Channels run from 0 to 1.
struct Color {
  float r = 0;
  float g = 0;
  float b = 0;
  float a = 1;
};

class Canvas {
 public:
  float width() const;
  float height() const;

  void clear(Color color);
  /// While on, colours add to what is below them, as light does. Off at the start of each draw function.
  void additive(bool on);

  void rect(float x, float y, float width, float height, Color color);
  void circle(float x, float y, float radius, Color color);
  void ring(float x, float y, float radius, Color color, float thickness = 1);
  void line(float x1, float y1, float x2, float y2, Color color, float thickness = 1);
  void triangle(float x1, float y1, float x2, float y2, float x3, float y3, Color color);
  /// (x, y) is the top left corner, and `size` the height of a line.
  void text(float x, float y, std::string_view text, Color color = {1, 1, 1}, float size = 16);
  /// (x, y) is the top left corner. The image turns clockwise about its centre, by `angle` radians.
  void texture(Handle<Texture> image, float x, float y, float width, float height, Color tint = {1, 1, 1},
               float angle = 0);

  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

 protected:
  Canvas() = default;
  ~Canvas() = default;
};

}  // namespace ara
