// One live game, as its tick thread sees it: the modules' code, the world, and the supervisor's messages.
// ara-player and ara::Host each wrap one in a loop of their own.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "host/game/driver/connection.hpp"
#include "host/game/driver/exported_functions.hpp"
#include "host/game/driver/module_guard.hpp"
#include "host/game/driver/stepping.hpp"
#include "host/linker/loader.hpp"
#include "runtime/base/support/mailbox.hpp"

namespace ara::host {

/// Each is optional, and is called on the tick thread.
struct DriverHooks {
  /// Before each reload but the first load. An answer refuses the reload, and says why.
  std::function<std::optional<std::string>(const Patch&)> before_swap;
  /// Follows each before_swap that gave no answer.
  std::function<void(const ReloadReport&)> after_swap;
  /// Every reload, applied or refused, whether by the compiler or here.
  std::function<void(const ReloadReport&)> on_reload;
  std::function<void(const FaultEvent&)> on_fault;
  std::function<void(const AssetEvent&)> on_asset;
  /// Serves an action that needs more than the game, or gives nothing. It takes and gives JSON, and throws.
  std::function<std::optional<std::string>(const Action&)> serve;
};

class GameDriver {
 public:
  /// Waits for the supervisor's Launch, and throws if there is none.
  GameDriver(Descriptor socket, FaultPolicy faults, DriverHooks hooks);
  /// Runs the unload hooks, and destroys the world and the modules' variables.
  ~GameDriver();

  /// The boundary between ticks: commits a linked patch, serves actions, and gets on with a `step`.
  void poll();
  /// Sleeps, but only until poll has something to do.
  void wait_until(Clock::time_point deadline);
  /// One tick, paused or not. The game must have started.
  void tick(const Controls& controls = {});

  /// Null until the first load has been applied.
  Game* game() { return game_.get(); }
  const Launch& launch() const { return launch_; }
  const Settings& settings() const { return settings_; }
  double tick_rate() const { return launch_.tick_rate.value_or(settings_.tick_rate); }
  bool paused() const { return paused_; }
  void set_paused(bool paused) { paused_ = paused; }
  bool has_faulted() const { return has_faulted_; }

  /// Set once the session is over.
  std::optional<int> exit_status() const { return exit_status_; }
  void end(int status) { exit_status_ = exit_status_.value_or(status); }
  /// For the terminal and the log.
  void notify(Diagnostic diagnostic) { connection_.send(PlayerNotice{std::move(diagnostic)}); }

  /// A module function's lasting address, or null. Patches that would take it away are refused from now on.
  void* bind(std::string_view name, std::string_view signature);

 private:
  void receive(ToPlayer message);
  void handle(const Settings& settings);
  void handle(const Refusal& refusal);
  void handle(const AssetChanged& asset);
  void handle(const SceneChanged& scene);
  void handle(const Action& action);
  void handle(const Cancel& cancel);
  void handle(const Flush& flush);
  void handle(const Stop& stop);
  void save_after_unload_hooks(const std::string& file);

  void conclude(LinkedPatch& linked);
  void check(LinkedPatch& linked);
  void load(LinkedPatch& linked);
  void reload(LinkedPatch& linked);
  std::vector<std::string> objections_to(const Patch& patch) const;
  void start_game(Schema schema);
  void restore_game(Game& game, Schema schema);

  std::string serve(const Action& action);
  void continue_steps();

  void report_fault(const Fault& fault);
  void report_asset(AssetEvent event);
  std::function<void(const Fault&)> fault_reporter();
  std::uint64_t ticks() const { return game_ ? game_->ticks() : 0; }
  void send_state();
  /// Sends the state first, so that `status` is never behind an answer.
  void answer(const FromPlayer& message);

  DriverHooks hooks_;
  Connection connection_;
  Launch launch_;
  Settings settings_;
  std::atomic<std::uint64_t> ticks_ = 0;  // A copy for the watchdog's thread.
  Mailbox mailbox_;
  Linker linker_;
  ModuleGuard guard_;
  std::unique_ptr<Game> game_;
  ExportedFunctions exports_;

  bool paused_ = false;
  bool has_faulted_ = false;
  std::optional<int> exit_status_;
  std::deque<PendingStep> steps_;
  Controls last_controls_;
  PlayerState sent_state_;
  Clock::time_point state_sent_at_;

  Loader loader_;  // Last: its thread uses the linker, the mailbox and the connection.
};

}  // namespace ara::host
