#include "host/player/player.hpp"

#include "host/live/environment.hpp"

namespace ara::host {
namespace {

using namespace std::chrono_literals;

constexpr auto idle_period = 50ms;
constexpr auto most_catching_up = 250ms;  // Beyond it the game slows down, and does not race afterwards.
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
  const bool was_ticking = std::exchange(ticking_, !session_.paused());
  if (!ticking_) return session_.wait_until(now + idle_period);

  next_tick_ = was_ticking ? std::max(next_tick_, now - most_catching_up) : now;
  if (now < next_tick_) return session_.wait_until(std::min(next_tick_, now + idle_period));
  session_.tick();
  const std::chrono::duration<double> period(1 / session_.tick_rate());
  next_tick_ += std::chrono::duration_cast<Clock::duration>(period);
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
