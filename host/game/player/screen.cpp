#include "host/game/player/screen.hpp"

#include "host/game/window/screenshot.hpp"
#include "runtime/base/json_text/json_text.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/engine/inspect/output_paths.hpp"

namespace ara::host {

Screen::Screen(GameDriver& driver) : driver_(driver) {
  const Launch& launch = driver.launch();
  if (launch.headless || launch.check_only || (launch.ticks && launch.replay.empty())) return;
  try {
    window_.emplace("Ara");
  } catch (const std::runtime_error& error) {
    driver.notify(
        {.severity = Severity::note,
         .message = std::string("there is no display (") + error.what() + "), so playing headless"});
    return;
  }
  overlay_.emplace(*window_, overlay_hooks());
  driver.note_window();
}

OverlayHooks Screen::overlay_hooks() {
  return {
      .game = [this] { return driver_.game(); },
      .editor = [this]() -> Editor& { return driver_.control()->editor(); },
      .speed = [this] { return speed_; },
      .set_speed = [this](double speed) { speed_ = speed; },
      .paused = [this] { return driver_.paused(); },
      .set_paused = [this](bool paused) { driver_.set_paused(paused); },
      .step =
          [this] {
            driver_.set_paused(true);
            driver_.tick(window_->take_controls());
          },
      .perform = [this](const std::string& name,
                        const std::string& arguments) { return driver_.control()->perform(name, arguments); },
      .evaluate = [this](const std::string& code) { driver_.evaluate(code); },
      .recorded = [this] { return driver_.control()->recorded(); },
      .rewind = [this](std::uint64_t tick) { return rewind(tick); },
      .is_looping = [this] { return driver_.control()->loop().has_value(); },
      .set_loop =
          [this](std::optional<TickRange> loop) {
            driver_.control()->set_loop(loop);
            driver_.set_paused(!loop);
          }};
}

std::string Screen::rewind(std::uint64_t tick) {
  try {
    if (driver_.is_halted() || driver_.control()->is_busy())
      return "the game is halted, or an action is running it";
    driver_.set_paused(true);
    const std::vector<std::string> problems = driver_.control()->rewind(tick);
    return problems.empty() ? "" : problems.front();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

void Screen::update_window() {
  const Settings& settings = driver_.settings();
  if (!window_ || settings.name.empty()) return;
  const bool has_unsaved = driver_.control() != nullptr && driver_.control()->editor().unsaved_count() != 0;
  const std::string& player = driver_.launch().player;
  const std::string title =
      (has_unsaved ? "*" : "") + settings.name + (player == first_player ? "" : ", " + player);
  if (std::exchange(title_, title) != title) window_->set_title(title + " - Ara");
  const std::pair size(settings.width, settings.height);
  if (std::exchange(size_, size) != size) window_->set_size(size.first, size.second);
}

std::string Screen::screenshot(const std::string& arguments) {
  const Json given = from_text(arguments);
  const auto path = given.at("path").get<std::string>();
  const float width = window_ ? window_->width() : float(driver_.settings().width);
  const float height = window_ ? window_->height() : float(driver_.settings().height);
  write_file_atomically(output_path(*driver_.game(), path, given.value("overwrite", false)),
                        render_png(driver_.game()->draw(width, height)));
  return to_text({{"path", path}, {"width", int(width)}, {"height", int(height)}});
}

}  // namespace ara::host
