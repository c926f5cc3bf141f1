#include "host/game/driver/game_driver.hpp"

#include <algorithm>
#include <cstdio>

#include "runtime/base/support/files.hpp"
#include "runtime/engine/scene/check.hpp"

namespace ara::host {
namespace {

using namespace std::chrono_literals;

constexpr auto state_period = 5ms;

bool runs_the_game(std::string_view action) {
  return action == "step" || action == "resume" || action == "call" || action == "reset" ||
         action == "restore" || action == "screenshot" || action == "eval" || action == "rewind" ||
         action == "replay";
}

}  // namespace

GameDriver::GameDriver(Descriptor socket, FaultPolicy faults, DriverHooks hooks, std::size_t record_bytes)
    : hooks_(std::move(hooks)), patches_(std::move(socket), linker_, faults, *this) {
  paused_ = launch().paused;
  if (!launch().ticks) recording_.memory_limit = record_bytes;
}

void GameDriver::note_window() {
  has_window_ = true;
  recording_.other_threads = game_threads();
}

GameDriver::~GameDriver() {
  control_.reset();
  if (game_) game_->stop();
  game_.reset();
}

void GameDriver::poll(std::optional<Address> engine_stack) {
  engine_stack_ = engine_stack;
  patches_.poll();
  if (exit_status()) return;
  if (game_) game_->poll_assets();
  if (control_) control_->go_on();
  answer_flushes();
  if (game_ && game_->quit_requested()) end(0);
  if (Clock::now() - state_sent_at_ >= state_period) send_state();
}

void GameDriver::wait_until(Clock::time_point deadline) {
  if (!(control_ && control_->is_busy()) && !exit_status()) patches_.wait_until(deadline);
}

void GameDriver::tick(const Controls& controls) { control_->tick(controls); }

std::vector<Diagnostic> GameDriver::check(const Patch& first) {
  if (settings_.scene.empty()) return {};
  return check_scene(*first.schema, project_files(launch().root), settings_.scene);
}

void GameDriver::start(Patch& first) {
  GameOptions options{.root = launch().root,
                      .scene = settings_.scene,
                      .tick_rate = tick_rate(),
                      .on_fault = [this](const Fault& fault) { on_fault(fault); },
                      .on_asset =
                          [this](const AssetReport& asset) {
                            report_asset({.path = asset.path,
                                          .applied = asset.applied,
                                          .diagnostics = asset.diagnostics,
                                          .last_good = asset.last_good});
                          },
                      .wake = [this] { patches_.wake(); },
                      .last_good_assets = launch().last_good_assets};
  auto game = std::make_unique<Game>(std::move(options), patches_.guard(),
                                     [this](const std::string& name) { return linker_.address(name); });
  if (!launch().replay.empty()) file_ = read_recording(launch().replay, read_needed_file(launch().replay));
  if (!launch().restore.empty()) {
    recording_.first_snapshot = restore_game(*game, std::move(*first.schema));
  } else {
    game->start(std::move(*first.schema),
                file_ && !file_->snapshot.empty() ? std::optional(file_->snapshot) : std::nullopt);
  }
  game_ = std::move(game);
  world_migrator_.emplace(*game_);
  if (launch().restored_scene) game_->catch_up_scene(*launch().restored_scene);
}

/// Not in start(): the variables of the first patch are not known until that has returned.
void GameDriver::take_control() {
  const auto after_tick = [this] {
    patches_.report_lost_threads();
    ticks_ = game_->ticks();
    if (game_->quit_requested()) end(0);
  };
  control_.emplace(*game_, patches_, linker_,
                   PlayControl::Owner{[this] { return state(); },
                                      [this](const Reply& reply) { answer(reply); }, after_tick},
                   std::move(recording_), std::move(file_));
  if (!launch().restored_edits.empty()) control_->editor().take_over(launch().restored_edits);
}

std::string GameDriver::restore_game(Game& game, Schema schema) {
  try {
    std::string text = read_needed_file(launch().restore);
    game.start(std::move(schema), text, launch().restore);
    return text;
  } catch (const std::runtime_error& error) {
    // No source edit can fix the snapshot, so exit instead of waiting for one.
    const std::string message = std::string("cannot restore: ") + error.what();
    notify({.message = message});
    end(1);
    throw std::runtime_error(message);
  }
}

std::optional<Diagnostic> GameDriver::objection_to(const Patch& patch) {
  const std::optional<std::string> why = hooks_.before_swap ? hooks_.before_swap(patch) : std::nullopt;
  return why ? std::optional(Diagnostic{.message = *why}) : std::nullopt;
}

void GameDriver::after_commit(const Patch& patch, ReloadReport& report) {
  if (report.applied && patch.changes_decoders) game_->decode_assets_again();
  // Re-enable what faults have disabled. An L3 has already done so before its load hooks, and repeating it
  // would re-enable a hook that has just faulted.
  if (report.applied && report.level < Level::swap) game_->enable_all();
  if (report.applied) game_->simulation().assets.doubt_failures();
  control_->note_edit(report.level >= Level::swap);
  if (hooks_.after_swap) hooks_.after_swap(report);
}

void GameDriver::complete(Verdict& verdict) {
  if (game_ && !control_) take_control();
  verdict.tick = ticks();
  if (control_) control_->mark_output(ticks());
  send_state();
}

void GameDriver::on_applied(const ReloadReport& report) {
  if (hooks_.on_reload) hooks_.on_reload(report);
}

void GameDriver::on_message(const ToPlayer& message) {
  std::visit(
      [this]<class Message>(const Message& content) {
        // PatchRuntime takes the others itself.
        if constexpr (requires { this->handle(content); }) handle(content);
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
  const bool was_paused = paused_;
  try {
    if (!game_) throw std::runtime_error("the game has not loaded yet");
    if (is_halted() && runs_the_game(action.name))
      throw std::runtime_error(halted_message(patches_.halt_cause()));
    paused_ |= action.name == "step" || action.name == "rewind" || action.name == "replay";
    if (!control_->serve(action)) answer(Reply{action.id, false, serve(action)});
  } catch (const std::exception& error) {
    paused_ = was_paused;
    answer(Reply{action.id, true, error.what()});
  }
}

void GameDriver::handle(const Cancel& cancel) {
  if (control_) control_->cancel(cancel.id);
}

void GameDriver::handle(const Compiling& compiling) {
  if (hooks_.on_compiling) hooks_.on_compiling(compiling);
}

void GameDriver::handle(const ConsoleOutput& line) {
  if (hooks_.on_console) hooks_.on_console(line);
}

void GameDriver::handle(const Flush& flush) { flushes_.push_back(flush.token); }

void GameDriver::answer_flushes() {
  if (flushes_.empty() || (game_ && game_->is_reading_scene())) return;
  if (game_) game_->settle_assets();
  for (const std::uint64_t token : std::exchange(flushes_, {})) answer(Flushed{token});
}

void GameDriver::handle(const Stop& stop) {
  if (game_ && !stop.snapshot.empty()) {
    try {
      game_->save_snapshot(stop.snapshot, UndoValues::kept);
    } catch (const std::exception& error) {
      return answer(Saved{.error = error.what()});
    }
    if (!is_halted()) save_after_unload_hooks(stop.snapshot);
    answer(Saved{.scene = *game_->applied_scene(), .edits = control_->editor().hand_over()});
  }
  send_state();
  end(0);
  if (!is_halted()) return;
  // Unload hooks and destructors could wait for a thread that is gone, or a lock that it holds.
  fflush_unlocked(stdout);
  std::_Exit(0);
}

// Saves again after the unload hooks, so that their changes survive an L4 as they survive an L3.
void GameDriver::save_after_unload_hooks(const std::string& file) {
  if (std::ranges::count(game_->schema().functions, FunctionRole::on_unload, &schema::Function::role) == 0)
    return;
  game_->stop();
  try {
    game_->save_snapshot(file, UndoValues::kept);
  } catch (const std::exception& error) {
    notify({.severity = Severity::warning,
            .message = std::string("the snapshot is from before the unload hooks: ") + error.what()});
  }
}

std::string GameDriver::serve(const Action& action) {
  if (action.name == "pause" || action.name == "resume") {
    paused_ = action.name == "pause";
    return to_text(state_result(state()));
  }
  if (hooks_.serve) {
    if (auto result = hooks_.serve(action)) return std::move(*result);
  }
  throw std::runtime_error("this player cannot serve `" + action.name + "`");
}

void GameDriver::on_fault(const Fault& fault) {
  const FaultEvent event{ticks(), fault.name, fault.message, fault.backtrace};
  has_faulted_ = true;
  if (control_) control_->note_fault(event);
  patches_.send(event);
  if (hooks_.on_fault) hooks_.on_fault(event);
}

void GameDriver::on_stuck(const Fault& fault) {
  patches_.send(FaultEvent{ticks_, entry_name(fault), fault.message, fault.backtrace, true});
}

void GameDriver::report_asset(AssetEvent event) {
  event.tick = ticks();
  event.scene = event.path == (game_ ? game_->simulation().scene_path() : settings_.scene);
  if (control_ && event.applied) control_->note_edit(false);
  patches_.send(event);
  if (hooks_.on_asset) hooks_.on_asset(event);
}

PlayerState GameDriver::state() const {
  PlayerState now{
      .tick = ticks(), .paused = paused_, .halted = patches_.halt_cause(), .has_window = has_window_};
  if (!game_) return now;
  now.disabled = game_->disabled();
  now.unused_assets = game_->simulation().assets.unused_failures();
  now.unsaved = control_ ? control_->editor().unsaved_count() : 0;
  return now;
}

void GameDriver::send_state() {
  ticks_ = ticks();
  PlayerState now = state();
  if (now == sent_state_) return;
  patches_.send(now);
  sent_state_ = std::move(now);
  state_sent_at_ = Clock::now();
}

void GameDriver::answer(const FromPlayer& message) {
  if (control_) control_->mark_output(ticks());
  send_state();
  patches_.send(message);
}

}  // namespace ara::host
