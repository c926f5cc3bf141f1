// One run of a project. Carries patches from the compile server to the players and verdicts back, publishes
// what happens, and replaces a player for an L4.
#pragma once

#include <list>
#include <set>

#include "host/tool/supervisor/event_log.hpp"
#include "host/tool/supervisor/seat.hpp"
#include "host/tool/supervisor/server_link.hpp"
#include "runtime/base/trace/session.hpp"

namespace ara::supervisor {

struct SupervisorOptions {
  ProjectPaths project;
  Launch launch;  // The Supervisor fills in `root`, `player` and `autosave`.
  PlayerKind player = PlayerKind::child;
  std::vector<std::string> names;  // Of the players to start, if they have any.
  std::vector<std::string> engine_flags;
  std::vector<std::string> program;  // For `ara run`: the program and its arguments, in place of ara-player.
  trace::Options trace;
};

struct Status {
  std::string root;
  std::string player;
  std::vector<std::string> players;
  bool loaded = false;
  bool wants_window = false;
  PlayerState state;
  int pid = 0;
  int server_pid = 0;  // 0 while the server is being restarted.
  std::vector<ModuleStatus> modules;
};

/// A function that takes a player's name throws if there is no such player.
class Supervisor {
 public:
  using OnSynced = std::function<void(const Synced&)>;

  /// `on_end` is called once, with the exit status for `ara`, when all children have exited. A
  /// negative status is the signal that has ended a program.
  Supervisor(Loop& loop, SupervisorOptions options, EventLog& events, std::function<void(int)> on_end);

  /// The one that an action means if it names none.
  const std::string& default_player() const { return seats_.front().name(); }
  bool has_player(const std::string& name) const { return find_seat(name) != nullptr; }
  bool has_several_players() const { return seats_.size() > 1; }
  Status status(const std::string& player) const;
  /// Like ServerLink::sync, but also waits for the players to load, and to handle asset and scene changes.
  void sync(OnSynced on_synced) { sync({}, std::move(on_synced)); }
  /// As sync(), after an L4 with the newest code: of one player, or of all. Throws if the player is an
  /// engine.
  void restart(const std::optional<std::string>& player, OnSynced on_synced);
  void add_player(const std::string& name, bool headless, bool paused);
  ServerLink& server() { return *server_; }
  /// Sends an action to the player, once any first load or L4 has finished and its snippets are compiled.
  /// Returns an id for cancel().
  std::uint64_t act(const std::string& player, std::string name, std::string arguments,
                    std::function<void(const Reply&)> on_reply, SnippetRequest snippets = {});
  void cancel(std::uint64_t id);
  /// With all that has been printed so far.
  const GameOutput& output(const std::string& player);
  /// Lets the players run their unload hooks, and ends them if that takes too long. A second call ends them
  /// at once.
  void stop();
  /// The same, for one of several.
  void stop_player(const std::string& player, std::function<void()> on_gone);
  /// For `ara run`. A paused program goes on if the signal asks it to end, so that it can. 0 sends none.
  void signal_program(int signal);
  bool stopping() const { return is_stopping_; }

 private:
  using Phase = Seat::Phase;

  /// One offer, until each of its players has answered.
  struct Round {
    bool is_silent = false;
    bool is_restart = false;
    std::map<Seat*, ReloadReport> awaited;
    std::set<Seat*> prepared;
    std::optional<bool> decision;
    std::optional<Verdict> applied;
    std::optional<Verdict> failure;
    bool has_failed_to_load = false;
    std::vector<std::string> behind;  // The players that have not applied it.
  };

  void handle(Settings& settings);
  void handle(ModulesStatus& status);
  void handle(Progress& progress);
  void handle(Notice& notice);
  void handle(Refusal& refusal);
  void handle(AssetChanged& change) { tell_players(change); }
  void handle(SceneChanged& change) { tell_players(change); }
  void handle(Compiling& compiling);
  void on_server_death(const std::string& cause);

  void handle(Seat& seat, FaultEvent& fault);
  void handle(Seat& seat, AssetEvent& asset);
  void handle(Seat& seat, PlayerNotice& notice);
  void handle(Seat& seat, DebuggerChanged& debugger);

  /// Never called: ServerLink and PlayerLink consume the replies.
  template <class Message>
  void handle(Message& /*reply*/) {}
  template <class Message>
  void handle(Seat& /*seat*/, Message& /*reply*/) {}

  // In console.cpp.
  void handle(Seat& seat, OutputMark& mark);
  void handle(Seat& seat, ConsoleInput& input);

  // A patch on its way through the players, in rounds.cpp.
  void handle(PatchOffer& offer);
  void handle(Seat& seat, Prepared& prepared);
  void handle(Seat& seat, Verdict& verdict);
  std::vector<Seat*> takers_of(const PatchOffer& offer);
  void decide(bool applies);
  void call_off_slow_round();
  void note_failure(Seat& seat, Verdict verdict);
  /// For a player that will never answer. With a cause, the edit is to blame.
  void leave_round(Seat& seat, const std::string& cause);
  void go_on_with_round();

  // The steps of an L4, in restart.cpp.
  void try_restart(Patch patch);
  void on_trial_verdict(const Verdict& verdict);
  void handle(Seat& seat, Saved& saved);
  void restart_alone(Seat& seat, std::string why);
  void resume_in_new_player(Seat& seat);
  void start_over(Verdict failure);
  void refuse_restart(const std::string& why);

  // In recovery.cpp.
  void on_player_exit(Seat& seat, ExitStatus status);
  void lose_player(Seat& seat, const std::string& cause);
  void remove_seat(Seat& seat, int exit_status);

  // In program.cpp.
  void handle(Seat& seat, ImagesLoaded& images);
  void on_program_exit(ExitStatus status);
  void restart_program();

  bool runs_program() const { return !options_.program.empty(); }
  bool can_replace_player() const {
    return options_.player != PlayerKind::engine && !runs_once() && !runs_program();
  }
  bool runs_once() const { return options_.launch.check_only || options_.launch.ticks; }
  Seat* find_seat(const std::string& name) const;
  Seat& seat_named(const std::string& name) const;
  Seat& add_seat(const std::string& name);
  void sync(Sync request, OnSynced on_synced);
  void start_player(Seat& seat);
  void stop_player(Seat& seat);
  void announce_deployments();
  void introduce_project(PlayerLink& player) const;
  void tell_players(const ToPlayer& message);
  void publish(const Seat& seat, Happening what) {
    events_.publish(seat.name(), seat.state().tick, std::move(what));
  }
  void notify(const Seat& seat, Severity severity, std::string message);
  void end(int exit_status);

  Loop& loop_;
  SupervisorOptions options_;
  EventLog& events_;
  std::function<void(int)> on_end_;
  bool is_stopping_ = false;
  bool has_ended_ = false;
  std::filesystem::file_time_type began_ = std::filesystem::file_time_type::clock::now();
  Timer end_timer_;
  Timer vote_deadline_;

  std::unique_ptr<ServerLink> server_;
  std::list<Seat> seats_;  // Never empty.
  DeploymentId last_deployment_ = first_deployment;
  std::optional<Round> round_;
  std::unique_ptr<PlayerLink> trial_player_;  // Proves that an L4 links, while the old players play on.
  std::optional<Patch> restart_patch_;
  Instant patch_offered_at_;
  bool is_restart_wanted_ = false;  // By the action. No edit restarts a program, which would lose its state.
  bool has_images_ = false;

  std::optional<Settings> settings_;  // Kept to send to each new player.

  std::vector<ModuleStatus> modules_;
  std::uint64_t last_action_ = 0;
  std::set<std::uint64_t> held_actions_;
};

/// Calls what waits for the player, whose phase has changed.
void wake_waiting(Seat& seat);
void tell_window(Seat& seat, const ToPlayer& message);

}  // namespace ara::supervisor
