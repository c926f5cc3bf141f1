#include "host/game/player/player.hpp"

#include "host/process/patching/environment.hpp"

namespace ara::host {
namespace {

using namespace std::chrono_literals;

constexpr auto idle_period = 50ms;
constexpr auto counted_slice = 10ms;

}  // namespace

Player::Player(Descriptor supervisor)
    : driver_(std::move(supervisor), {.hang_seconds = hang_seconds()}, hooks()),
      autosave_(driver_.launch().autosave, [this](const std::string& message) {
        driver_.notify({.severity = Severity::warning, .message = message});
      }) {
  screen_.emplace(driver_);
}

DriverHooks Player::hooks() {
  const auto announce = [this](const auto& event) { screen_->announce(event); };
  const auto before_swap = [this](const Patch& patch) -> std::optional<std::string> {
    if (patch.schema) autosave_.save(*driver_.game());
    return std::nullopt;
  };
  const auto serve = [this](const Action& action) -> std::optional<std::string> {
    if (action.name != "screenshot") return std::nullopt;
    return screen_->screenshot(action.arguments);
  };
  return {.before_swap = before_swap,
          .on_reload = announce,
          .on_fault = announce,
          .on_asset = announce,
          .serve = serve};
}

int Player::run(const std::atomic<bool>& terminated) {
  while (!driver_.exit_status() && !terminated) {
    driver_.poll();
    Game* game = driver_.game();
    if (driver_.exit_status()) break;
    if (game == nullptr) {
      show_and_wait(Clock::now() + idle_period);
    } else if (driver_.launch().ticks) {
      run_counted_ticks(*game);
    } else {
      play_frame(*game);
    }
  }
  const int status = driver_.exit_status().value_or(0);
  Game* game = driver_.game();
  if (status != 0 || game == nullptr || !driver_.launch().ticks) return status;
  // A run that was cut short must not pass for the whole one.
  if (counted_ticks_ < *driver_.launch().ticks && !game->quit_requested()) return terminated ? 1 : 0;
  return finish_counted_ticks(*game);
}

void Player::play_frame(Game& game) {
  autosave_.save_if_due(game);
  const auto now = Clock::now();
  if (driver_.paused()) {
    pacer_.pause();
  } else if (pacer_.take_tick(now, driver_.tick_rate())) {
    driver_.tick(screen_->begin_tick());
  }
  show_and_wait(std::min(pacer_.next_tick(), now + idle_period));
}

void Player::show_and_wait(Clock::time_point until) {
  screen_->refresh(until <= Clock::now());
  driver_.wait_until(std::min(until, screen_->next_frame()));
}

void Player::run_counted_ticks(Game& game) {
  const auto deadline = Clock::now() + counted_slice;
  for (; counted_ticks_ < *driver_.launch().ticks && !game.quit_requested(); ++counted_ticks_) {
    if (Clock::now() > deadline) return;
    driver_.tick();
  }
  driver_.end(0);
}

int Player::finish_counted_ticks(Game& game) {
  try {
    if (const std::string& file = driver_.launch().snapshot; !file.empty()) game.save_snapshot(file);
  } catch (const std::exception& error) {
    driver_.notify({.message = error.what()});
    return 1;
  }
  game.stop();
  const bool lacks_its_scene = driver_.launch().restore.empty() && game.scene_is_refused();
  return driver_.has_faulted() || lacks_its_scene ? 1 : 0;
}

}  // namespace ara::host
