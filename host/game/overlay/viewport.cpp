#include "host/game/overlay/viewport.hpp"

#include <imgui_internal.h>

#include <ara/hierarchy.hpp>
#include <cmath>

#include "host/game/overlay/palette.hpp"
#include "runtime/engine/editing/value_paths.hpp"

namespace ara {
namespace {

constexpr float slack = 3;  // In pixels.
constexpr float finest_grid = 4;

ImRect bounds_of(const DrawCommand& command, const DrawList& list, const Canvas& canvas) {
  const auto& n = command.numbers;
  ImRect box(n[0], n[1], n[0], n[1]);
  if (command.shape == Shape::circle || command.shape == Shape::ring) box.Expand(std::abs(n[2]));
  if (command.shape == Shape::rect || command.shape == Shape::texture)
    box.Add(ImVec2(n[0] + n[2], n[1] + n[3]));
  if (command.shape == Shape::line || command.shape == Shape::triangle) box.Add(ImVec2(n[2], n[3]));
  if (command.shape == Shape::triangle) box.Add(ImVec2(n[4], n[5]));
  if (command.shape == Shape::text)
    box.Add(ImVec2(n[0] + canvas.text_width(list.texts[command.text], n[2]), n[1] + n[2]));
  box.Expand(slack);
  return box;
}

/// The smallest shape there, so that a glow or a floor does not hide what is on it.
Entity entity_at(ImVec2 point, const DrawList& list, const Canvas& canvas) {
  Entity found;
  float least = FLT_MAX;
  for (const DrawCommand& command : list.commands) {
    const ImRect box = command.entity ? bounds_of(command, list, canvas) : ImRect();
    if (!box.Contains(point) || box.GetWidth() * box.GetHeight() > least) continue;
    least = box.GetWidth() * box.GetHeight();
    found = command.entity;
  }
  return found;
}

bool is_point(const Layout* layout) {
  const auto is_number = [&](const char* name) {
    return layout_below(*layout, name) != nullptr && layout_below(*layout, name)->is_number();
  };
  return layout != nullptr && layout->kind == TypeKind::record && is_number("x") && is_number("y");
}

}  // namespace

void Viewport::press(ImVec2 mouse) {
  pressed_at_ = mouse_ = mouse;
  must_pick_ = is_held_ = true;
  must_drag_ = false;
}

void Viewport::move(ImVec2 mouse) {
  if (!is_held_ || (!grip_ && std::hypot(mouse.x - pressed_at_.x, mouse.y - pressed_at_.y) < slack)) return;
  mouse_ = mouse;
  must_drag_ = true;
}

/// Its Transform; or else a field `position` or `pos`, or fields `x` and `y`, of its first component with
/// any.
std::optional<Viewport::Grip> Viewport::grip_of(Entity entity) const {
  LiveWorld& world = session_.simulation().world;
  std::optional<Grip> found;
  for (const ComponentType* type : world.commands().types_of(entity)) {
    const bool is_transform = type->name == "ara::Transform";
    for (const std::string field : {"position", "pos", ""}) {
      const Layout* layout =
          !type->layout || field.empty() ? type->layout.get() : layout_below(*type->layout, field);
      if (!is_point(layout) || (found && !is_transform)) continue;
      const auto number = [&](const char* name) {
        const Json value = *read_at(*type->layout, world.object_of(entity, *type),
                                    field.empty() ? JsonPath{name} : JsonPath{field, name});
        return value.is_number() ? value.get<float>() : 0;
      };
      found = {{{"entity", entity.id}, {"component", type->name}, {"at", field.empty() ? "" : "/" + field}},
               {number("x"), number("y")},
               layout_below(*layout, "x")->kind != TypeKind::floating,
               is_transform};
    }
  }
  return found;
}

void Viewport::drag() {
  Simulation& simulation = session_.simulation();
  if (!grip_) grip_ = grip_of(session_.selected);
  if (!grip_)
    return void(session_.message = "To be dragged, an entity needs a Transform, a position, or x and y");
  Transform outer;
  const Entity parent =
      grip_->is_transform ? simulation.world.children().parent_of(session_.selected) : Entity();
  if (parent) simulation.caller.attempt("", [&] { outer = world_transform(simulation.world, parent); });
  const float scale = camera_.zoom * outer.scale;
  const ImVec2 way = ImRotate({mouse_.x - pressed_at_.x, mouse_.y - pressed_at_.y}, std::cos(outer.rotation),
                              -std::sin(outer.rotation));
  const auto rounded = [&](double number) {
    if (snaps_) number = std::round(number / grid_) * grid_;
    return grip_->is_whole ? std::round(number) : std::round(number * 1000) / 1000;
  };
  Json arguments = grip_->target;
  arguments["value"] = {{"x", rounded(grip_->start.x + way.x / scale)},
                        {"y", rounded(grip_->start.y + way.y / scale)}};
  session_.set(std::move(arguments));
}

void Viewport::draw_settings() {
  ImGui::Checkbox("Grid", &shows_grid_);
  ImGui::SameLine();
  ImGui::Checkbox("Snap", &snaps_);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(90);
  ImGui::DragFloat("##grid", &grid_, 0.25F, 0.01F, 1024, "every %g", ImGuiSliderFlags_AlwaysClamp);
}

void Viewport::draw_grid(const DrawList& list) const {
  const float step = grid_ * camera_.zoom;
  if (!(step >= finest_grid)) return;
  ImDrawList& lines = *ImGui::GetBackgroundDrawList();
  const ImU32 colour = IM_COL32(255, 255, 255, 36);
  for (int i = 0; float(i - 1) * step < std::max(list.width, list.height); ++i) {
    const float x = std::round((float(i) * grid_ - std::fmod(camera_.x, grid_)) * camera_.zoom);
    const float y = std::round((float(i) * grid_ - std::fmod(camera_.y, grid_)) * camera_.zoom);
    lines.AddRectFilled({x, 0}, {x + 1, list.height}, colour);
    lines.AddRectFilled({0, y}, {list.width, y + 1}, colour);
  }
}

void Viewport::draw(const DrawList& list) {
  const Canvas& canvas = session_.simulation().canvas;
  if (std::exchange(must_pick_, false)) {
    session_.selected = entity_at(pressed_at_, list, canvas);
    session_.end_gesture();
    grip_.reset();
  }
  std::optional<ImRect> highlight;
  bool has_camera = false;
  for (const DrawCommand& command : list.commands) {
    const bool is_selected = command.entity && command.entity == session_.selected;
    if (command.entity && (!std::exchange(has_camera, true) || (is_selected && !highlight)))
      camera_ = command.camera;
    if (!is_selected) continue;
    const ImRect box = bounds_of(command, list, canvas);
    if (highlight) {
      highlight->Add(box);
    } else {
      highlight = box;
    }
  }
  // The game may be moving it, so it is held under the mouse in every frame.
  if ((std::exchange(must_drag_, false) || (is_held_ && grip_ && !session_.hooks.paused())) &&
      session_.selected)
    drag();
  if (!is_held_) grip_.reset();

  if (shows_grid_) draw_grid(list);
  if (!highlight) return;
  highlight->ClipWithFull({-slack, -slack, list.width + slack, list.height + slack});
  ImGui::GetBackgroundDrawList()->AddRect(highlight->Min, highlight->Max,
                                          ImGui::GetColorU32(palette::warning), 0, 0, 2);
}

}  // namespace ara
