#include "view.hpp"

namespace core {

View::View(ara::Canvas& canvas)
    : canvas_(canvas),
      centre_{canvas.width() / 2, canvas.height() / 2},
      scale_(std::fmin(canvas.width() / 1280, canvas.height() / 720)) {}

void View::line(Vec2 from, Vec2 to, ara::Color color, float thickness) const {
  const Vec2 a = on_canvas(from);
  const Vec2 b = on_canvas(to);
  canvas_.line(a.x, a.y, b.x, b.y, color, thickness * scale_);
}

void View::ring(Vec2 centre, float radius, ara::Color color, float thickness) const {
  const Vec2 at = on_canvas(centre);
  canvas_.ring(at.x, at.y, radius * scale_, color, thickness * scale_);
}

void View::dart(Vec2 centre, Vec2 heading, float size, ara::Color color) const {
  const Vec2 ahead = unit(heading) * size;
  const Vec2 tip = on_canvas(centre + ahead);
  const Vec2 left = on_canvas(centre - ahead * 0.7F - sideways(ahead) * 0.55F);
  const Vec2 right = on_canvas(centre - ahead * 0.7F + sideways(ahead) * 0.55F);
  canvas_.triangle(tip.x, tip.y, left.x, left.y, right.x, right.y, color);
}

void View::sprite(ara::Handle<ara::Texture> image, Vec2 centre, float radius, ara::Color tint) const {
  const Vec2 corner = on_canvas(centre - Vec2{radius, radius});
  canvas_.texture(image, corner.x, corner.y, 2 * radius * scale_, 2 * radius * scale_, tint);
}

void View::text(Vec2 corner, std::string_view text, ara::Color color, float size) const {
  const Vec2 at = on_canvas(corner);
  canvas_.text(at.x, at.y, text, color, size * scale_);
}

}  // namespace core
