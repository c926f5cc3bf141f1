#include "host/player/player.hpp"

#include "host/live/environment.hpp"

namespace ara::host {
namespace {

using namespace std::chrono_literals;

constexpr auto idle_period = 50ms;
constexpr auto counted_slice = 10ms;

}  // namespace

Player::Player(Descriptor supervisor)
    : session_(std::move(supervisor), {.hang_seconds = hang_seconds()}, hooks()),
      autosave_(session_.launch().autosave, [this](const std::string& message) {
        session_.notify({.severity = Severity::warning, .message = message});
      }) {}

SessionHooks Player::hooks() {
  return {.before_swap = [this](const Patch& patch) -> std::optional<std::string> {
    if (patch.schema) autosave_.save(*session_.game());
    return std::nullopt;
  }};
}

int Player::run(const std::atomic<bool>& terminated) {
  while (!session_.exit_status() && !terminated) {
    session_.poll();
    Game* game = session_.game();
    if (game == nullptr || session_.exit_status()) {
      session_.wait_until(Clock::now() + idle_period);
    } else if (session_.launch().ticks) {
      run_counted_ticks(*game);
    } else {
      play_frame(*game);
    }
  }
  const int status = session_.exit_status().value_or(0);
  Game* game = session_.game();
  return status == 0 && game != nullptr && session_.launch().ticks ? finish_counted_ticks(*game) : status;
}

void Player::play_frame(Game& game) {
  autosave_.save_if_due(game);
  const auto now = Clock::now();
  if (session_.paused()) {
    pacer_.pause();
  } else if (pacer_.take_tick(now, session_.tick_rate())) {
    session_.tick();
  }
  session_.wait_until(std::min(pacer_.next_tick(), now + idle_period));
}

void Player::run_counted_ticks(Game& game) {
  const auto deadline = Clock::now() + counted_slice;
  for (; counted_ticks_ < *session_.launch().ticks && !game.quit_requested(); ++counted_ticks_) {
    if (Clock::now() > deadline) return;
    session_.tick();
  }
  session_.end(0);
}

int Player::finish_counted_ticks(Game& game) {
  try {
    if (const std::string& file = session_.launch().snapshot; !file.empty()) game.save_snapshot(file);
  } catch (const std::exception& error) {
    session_.notify({.message = error.what()});
    return 1;
  }
  game.stop();
  return session_.has_faulted() ? 1 : 0;
}

}  // namespace ara::host
