#include "host/agent/ticker.hpp"

#include <algorithm>

#include "runtime/base/project_paths/project_layout.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/support/paths.hpp"

namespace ara::host {

void Ticker::arrive(std::string_view present, void* target) {
  present_ = present;
  target_ = target;
  is_at_frame_ = true;
  if (const auto mark = output_.take(state_.tick)) send_(*mark);
  if (std::exchange(has_arrived_, true)) ++state_.tick;
  if (std::exchange(is_stepping_, false)) steps_.front().advance(state_.tick);
  if (Clock::now() - sent_at_ > std::chrono::milliseconds(5)) send_state();
}

bool Ticker::stays() {
  for (; !steps_.empty() && steps_.front().next(state_.tick) == nullptr; steps_.pop_front())
    reply(steps_.front().reply(state_));
  if (state_.paused && steps_.empty()) {
    send_state();
    if (present_.starts_with("SDL_")) sdl_.pump_events();
    return true;
  }
  is_stepping_ = !steps_.empty();
  std::vector<std::string> keys;
  if (is_stepping_) {
    std::ranges::copy_if(steps_.front().next(state_.tick)->keys, std::back_inserter(keys),
                         [&](const std::string& key) { return sdl_.has_key(key); });
  }
  sdl_.hold_keys(keys);
  is_at_frame_ = false;
  return false;
}

void Ticker::serve(const Action& action, bool has_frames, const FindProbe& find_probe) {
  try {
    const bool needs_ticks = action.name == "step" || action.name == "pause" || action.name == "screenshot";
    if (needs_ticks && !has_frames && !has_arrived_)
      throw std::runtime_error(
          "the program has no ticks. Name the function that it calls once a frame: ara run --frame FUNCTION");
    if (action.name == "step") {
      PendingStep step(action, {}, find_probe);
      if (step.uses_mouse()) throw std::runtime_error("`step` cannot move or click a program's mouse");
      if (step.holds_keys()) sdl_.check_key("space");
      steps_.push_back(std::move(step));
      state_.paused = true;
    } else if (action.name == "pause" || action.name == "resume") {
      state_.paused = action.name == "pause";
      reply({action.id, false, to_text(state_result(state_))});
    } else if (action.name == "eval") {
      reply({action.id, false, to_text({{"result", find_probe("code")->value()}})});
    } else if (action.name == "screenshot") {
      take_screenshot(action);
    } else {
      throw std::runtime_error(action.name + " needs a world, and a program that `ara run` runs has none");
    }
  } catch (const std::exception& error) {
    reply({action.id, true, error.what()});
  }
}

void Ticker::cancel(std::uint64_t action) {
  for (PendingStep& step : steps_) {
    if (step.action() == action) step.cancel();
  }
}

void Ticker::release() {
  state_.paused = false;
  for (PendingStep& step : steps_) step.cancel();
}

void Ticker::outdate_probes() {
  for (PendingStep& step : steps_) step.outdate_probes();
}

void Ticker::send_state() {
  sent_at_ = Clock::now();
  if (state_ != sent_) send_(sent_ = state_);
}

void Ticker::reply(const Reply& reply) {
  send_state();
  send_(reply);
}

void Ticker::take_screenshot(const Action& action) {
  if (!is_at_frame_) throw std::runtime_error("the program has shown no frame for a second");
  const Json arguments = from_text(action.arguments);
  const auto path = arguments.at("path").get<std::string>();
  const std::string file = resolve(root_, path);
  const std::string real = real_path(file);
  if (is_code(real) && file_stamp(real) != 0 && !arguments.value("overwrite", false))
    throw std::runtime_error(path + R"( is a source; to replace it, pass "overwrite": true)");
  const SdlProgram::Screenshot shot = sdl_.screenshot(present_, target_);
  write_file_atomically(file, shot.png);
  reply({action.id, false, to_text({{"path", path}, {"width", shot.width}, {"height", shot.height}})});
}

}  // namespace ara::host
