// The session's life, and the supervisor's messages. Patches are in session_patches.cpp.
#include "host/game/driver/game_driver.hpp"

#include <algorithm>

#include "host/game/driver/commit.hpp"
#include "host/game/driver/environment.hpp"
#include "runtime/engine/inspect/actions.hpp"

namespace ara::host {
namespace {

using namespace std::chrono_literals;

constexpr auto state_period = 5ms;
constexpr auto step_slice = 10ms;  // A long `step` leaves room for reloads, frames and other actions.

/// For a call that has not returned to the game, which would know its name.
std::string entry_name(const Fault& fault) {
  if (fault.backtrace.empty()) return "a call";
  const std::string& function = fault.backtrace.back().function;
  return function.substr(0, function.find('(', 1));
}

}  // namespace

GameDriver::GameDriver(Descriptor socket, FaultPolicy faults, DriverHooks hooks)
    : hooks_(std::move(hooks)),
      connection_(std::move(socket)),
      launch_(connection_.receive_launch()),
      guard_(
          linker_, launch_.root, faults, [this] { return !game_ || game_->interruptible(); },
          [this](const Fault& fault) {
            connection_.send(FaultEvent{ticks_, entry_name(fault), fault.message, fault.backtrace});
          }),
      paused_(launch_.paused),
      loader_(
          linker_, retired_code_budget(),
          {.linked = [this](LinkedPatch& linked) { mailbox_.post([this, &linked] { conclude(linked); }); },
           .debugger_changed = [this](bool attached) { connection_.send(DebuggerChanged{attached}); }}) {
  connection_.listen([this](ToPlayer message) { receive(std::move(message)); },
                     [this] { mailbox_.post([this] { end(0); }); });
}

GameDriver::~GameDriver() {
  if (game_) game_->stop();
  game_.reset();
  destroy_all_variables(guard_, fault_reporter());
  connection_.stop_listening();
}

void GameDriver::poll() {
  linker_.claim_tick_thread();
  mailbox_.run_waiting([this] { return !exit_status_; });
  if (exit_status_) return;
  if (game_) game_->poll_assets();
  continue_steps();
  if (game_ && game_->quit_requested()) end(0);
  if (Clock::now() - state_sent_at_ >= state_period) send_state();
}

void GameDriver::wait_until(Clock::time_point deadline) {
  if (steps_.empty() && !exit_status_) mailbox_.wait_until(deadline);
}

void GameDriver::tick(const Controls& controls) {
  last_controls_ = controls;
  game_->tick(controls);
  ticks_ = game_->ticks();
  if (game_->quit_requested()) end(0);
}

void* GameDriver::bind(std::string_view name, std::string_view signature) {
  const std::optional<std::string> symbol = exports_.bind(name, signature);
  return symbol ? linker_.address(*symbol) : nullptr;
}

// On the connection's thread.
void GameDriver::receive(ToPlayer message) {
  std::visit(
      [this]<class Message>(Message& content) {
        if constexpr (std::is_same_v<Message, Patch>) {
          loader_.submit(std::move(content));
        } else if constexpr (!std::is_same_v<Message, Launch>) {
          mailbox_.post([this, content = std::move(content)] { handle(content); });
        }
      },
      message);
}

void GameDriver::handle(const Settings& settings) {
  const bool other_scene = settings.scene != settings_.scene;
  settings_ = settings;
  if (!game_) return;
  game_->set_tick_rate(tick_rate());
  if (other_scene) game_->set_scene(settings.scene);
}

void GameDriver::handle(const Refusal& refusal) {
  if (hooks_.on_reload) hooks_.on_reload(refusal.report);
}

void GameDriver::handle(const AssetChanged& asset) {
  if (has_errors(asset.diagnostics)) {
    report_asset({.path = asset.name, .applied = false, .diagnostics = asset.diagnostics});
  } else if (game_) {
    game_->file_changed(asset.name);
  }
}

void GameDriver::handle(const SceneChanged& scene) {
  if (game_) game_->file_changed(scene.path);
}

void GameDriver::handle(const Action& action) {
  try {
    if (!game_) throw std::runtime_error("the game has not loaded yet");
    if (action.name == "step") {
      steps_.push_back(read_step(action, last_controls_));
      paused_ = true;
    } else {
      answer(Reply{action.id, false, serve(action)});
    }
  } catch (const std::exception& error) {
    answer(Reply{action.id, true, error.what()});
  }
}

void GameDriver::handle(const Cancel& cancel) {
  for (PendingStep& step : steps_) {
    if (step.action == cancel.id) step.ticks_left = 0;
  }
}

void GameDriver::handle(const Flush& flush) {
  if (game_) game_->settle_assets();
  answer(Flushed{flush.token});
}

void GameDriver::handle(const Stop& stop) {
  if (game_ && !stop.snapshot.empty()) {
    try {
      game_->save_snapshot(stop.snapshot);
    } catch (const std::exception& error) {
      return answer(Saved{.error = error.what()});
    }
    save_after_unload_hooks(stop.snapshot);
    answer(Saved{.scene = game_->applied_scene()});
  }
  send_state();
  end(0);
}

// What the hooks write must reach the next player, as it reaches the new code at an L3.
void GameDriver::save_after_unload_hooks(const std::string& file) {
  if (std::ranges::count(game_->schema().functions, FunctionRole::on_unload, &schema::Function::role) == 0)
    return;
  game_->stop();
  try {
    game_->save_snapshot(file);
  } catch (const std::exception& error) {
    notify({.severity = Severity::warning,
            .message = std::string("the snapshot is from before the unload hooks: ") + error.what()});
  }
}

std::string GameDriver::serve(const Action& action) {
  if (action.name == "pause" || action.name == "resume") {
    paused_ = action.name == "pause";
    return write_step_result({ticks(), paused_}, {});
  }
  if (is_world_action(action.name)) return perform_action(*game_, action.name, action.arguments);
  if (hooks_.serve) {
    if (auto result = hooks_.serve(action)) return std::move(*result);
  }
  throw std::runtime_error("this player cannot serve `" + action.name + "`");
}

void GameDriver::continue_steps() {
  if (steps_.empty()) return;
  PendingStep& step = steps_.front();
  const auto deadline = Clock::now() + step_slice;
  for (; step.ticks_left > 0 && !exit_status_; --step.ticks_left) {
    if (Clock::now() > deadline) return;
    tick(step.controls);
  }
  answer(Reply{step.action, false, write_step_result({ticks(), paused_}, step.faults)});
  steps_.pop_front();
}

void GameDriver::report_fault(const Fault& fault) {
  const FaultEvent event{ticks(), fault.name, fault.message, fault.backtrace};
  has_faulted_ = true;
  if (!steps_.empty()) steps_.front().faults.push_back(event);
  connection_.send(event);
  if (hooks_.on_fault) hooks_.on_fault(event);
}

std::function<void(const Fault&)> GameDriver::fault_reporter() {
  return [this](const Fault& fault) { report_fault(fault); };
}

void GameDriver::report_asset(AssetEvent event) {
  event.tick = ticks();
  event.scene = event.path == settings_.scene;
  connection_.send(event);
  if (hooks_.on_asset) hooks_.on_asset(event);
}

void GameDriver::send_state() {
  ticks_ = ticks();
  PlayerState state{ticks_, paused_};
  if (game_) state.disabled = game_->disabled();
  if (state == sent_state_) return;
  connection_.send(state);
  sent_state_ = std::move(state);
  state_sent_at_ = Clock::now();
}

void GameDriver::answer(const FromPlayer& message) {
  send_state();
  connection_.send(message);
}

}  // namespace ara::host
