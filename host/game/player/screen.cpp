#include "host/game/player/screen.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "host/game/window/screenshot.hpp"
#include "runtime/base/support/files.hpp"

namespace ara::host {
namespace {

using namespace std::chrono_literals;

// From the end of one frame to the start of the next.
constexpr auto gap_after_a_tick = 4ms;
constexpr auto gap_without_ticks = 25ms;
constexpr auto gap_when_behind = 50ms;

DrawList waiting_picture(float width, float height) {
  const DrawCommand text{.shape = Shape::text, .color = {0.6F, 0.65F, 0.8F}, .numbers = {24, 24, 26}};
  return {width, height, {0.02F, 0.025F, 0.06F}, {text}, {"Waiting for the first load..."}};
}

}  // namespace

Screen::Screen(GameDriver& driver) : driver_(driver) {
  const Launch& launch = driver.launch();
  if (launch.headless || launch.check_only || launch.ticks) return;
  try {
    window_.emplace("Ara");
  } catch (const std::runtime_error& error) {
    driver.notify(
        {.severity = Severity::note,
         .message = std::string("there is no display (") + error.what() + "), so playing headless"});
    return;
  }
  overlay_.emplace(*window_, overlay_hooks());
}

OverlayHooks Screen::overlay_hooks() {
  return {.game = [this] { return driver_.game(); },
          .paused = [this] { return driver_.paused(); },
          .set_paused = [this](bool paused) { driver_.set_paused(paused); },
          .step =
              [this] {
                driver_.set_paused(true);
                driver_.tick(window_->take_controls());
              }};
}

Controls Screen::begin_tick() {
  if (!window_) return {};
  poll_window();
  ticked_since_frame_ = true;
  return window_->take_controls();
}

void Screen::refresh(bool ticks_overdue) {
  if (!window_ || Clock::now() < (ticks_overdue ? last_frame_ + gap_when_behind : next_frame())) return;
  poll_window();
  if (driver_.paused()) window_->take_controls();  // Or the first tick after the pause would see every key.
  draw_frame();
  last_frame_ = Clock::now();
  ticked_since_frame_ = false;
}

Clock::time_point Screen::next_frame() const {
  if (!window_) return Clock::time_point::max();
  return last_frame_ + (ticked_since_frame_ ? gap_after_a_tick : gap_without_ticks);
}

void Screen::poll_window() {
  if (!window_->poll(&*overlay_)) driver_.end(0);
}

void Screen::draw_frame() {
  if (const std::string& name = driver_.settings().name; name != title_) {
    title_ = name;
    window_->set_title(name + " - Ara");
  }
  if (Game* game = driver_.game()) {
    window_->show(game->draw(window_->width(), window_->height()), &*overlay_);
  } else {
    window_->show(waiting_picture(window_->width(), window_->height()), &*overlay_);
  }
}

std::string Screen::screenshot(const std::string& arguments) {
  const auto path = nlohmann::json::parse(arguments).at("path").get<std::string>();
  const float width = window_ ? window_->width() : default_canvas_width;
  const float height = window_ ? window_->height() : default_canvas_height;
  write_file_atomically(std::filesystem::path(driver_.launch().root) / path,
                        render_png(driver_.game()->draw(width, height)));
  return nlohmann::json{{"path", path}, {"width", int(width)}, {"height", int(height)}}.dump();
}

}  // namespace ara::host
