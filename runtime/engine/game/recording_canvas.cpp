#include "runtime/engine/game/recording_canvas.hpp"

#include <stdexcept>

namespace ara {
namespace {

/// Stops a runaway loop before it takes all memory.
constexpr std::size_t most_draw_commands = 4'000'000;

RecordingCanvas& recording(Canvas* canvas) { return *static_cast<RecordingCanvas*>(canvas); }

}  // namespace

void RecordingCanvas::begin_frame(float frame_width, float frame_height) {
  list.width = frame_width;
  list.height = frame_height;
  clear({});
}

DrawCommand& RecordingCanvas::record(Shape shape, Color color, std::array<float, 6> numbers) {
  if (list.commands.size() == most_draw_commands) {
    throw std::length_error("a frame can hold at most " + std::to_string(most_draw_commands) + " shapes");
  }
  return list.commands.emplace_back(DrawCommand{shape, adds, color, numbers});
}

float Canvas::width() const { return static_cast<const RecordingCanvas*>(this)->list.width; }
float Canvas::height() const { return static_cast<const RecordingCanvas*>(this)->list.height; }
void Canvas::additive(bool on) { recording(this).adds = on; }

void Canvas::clear(Color color) {
  DrawList& list = recording(this).list;
  list.background = color;
  list.commands.clear();
  list.texts.clear();
}

void Canvas::rect(float x, float y, float width, float height, Color color) {
  recording(this).record(Shape::rect, color, {x, y, width, height});
}

void Canvas::circle(float x, float y, float radius, Color color) {
  recording(this).record(Shape::circle, color, {x, y, radius});
}

void Canvas::ring(float x, float y, float radius, Color color, float thickness) {
  recording(this).record(Shape::ring, color, {x, y, radius, thickness});
}

void Canvas::line(float x1, float y1, float x2, float y2, Color color, float thickness) {
  recording(this).record(Shape::line, color, {x1, y1, x2, y2, thickness});
}

void Canvas::triangle(float x1, float y1, float x2, float y2, float x3, float y3, Color color) {
  recording(this).record(Shape::triangle, color, {x1, y1, x2, y2, x3, y3});
}

void Canvas::text(float x, float y, std::string_view text, Color color, float size) {
  std::vector<std::string>& texts = recording(this).list.texts;
  texts.emplace_back(text);
  recording(this).record(Shape::text, color, {x, y, size}).text = texts.size() - 1;
}

void Canvas::texture(Handle<Texture> image, float x, float y, float width, float height, Color tint,
                     float angle) {
  if (const Texture* loaded = recording(this).assets().get(image)) {
    recording(this).record(Shape::texture, tint, {x, y, width, height, angle}).texture = loaded;
  }
}

}  // namespace ara
