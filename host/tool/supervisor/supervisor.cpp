#include "host/tool/supervisor/supervisor.hpp"

#include <csignal>

#include "host/tool/supervisor/kept_snapshots.hpp"
#include "runtime/base/support/suggest.hpp"
#include "runtime/base/support/words.hpp"
#include "runtime/base/trace/trace.hpp"

namespace ara::supervisor {
namespace {

/// Long enough for the player's watchdog to end an unload hook that hangs.
constexpr std::chrono::seconds time_to_stop{8};
constexpr std::size_t most_players = 16;

std::string why_nothing_runs(const Synced& synced) {
  std::string message = "the game has not loaded; `sync` lists the errors to fix";
  const Diagnostic* error = first_error(synced.diagnostics);
  return error == nullptr ? message : message + ". The first is: " + error->message;
}

}  // namespace

void wake_waiting(Seat& seat) {
  for (const auto& waiter : std::exchange(seat.waiting, {})) waiter();
}

void tell_window(Seat& seat, const ToPlayer& message) {
  if (seat.link && seat.state().has_window) seat.link->send(message);
}

Supervisor::Supervisor(Loop& loop, SupervisorOptions options, EventLog& events,
                       std::function<void(int)> on_end)
    : loop_(loop),
      options_(std::move(options)),
      events_(events),
      on_end_(std::move(on_end)),
      end_timer_(loop),
      vote_deadline_(loop) {
  options_.launch.root = options_.project.root;
  options_.launch.can_restart = can_replace_player();
  Seat& first = add_seat(options_.names.empty() ? std::string(first_player) : options_.names.front());

  Start start{.root = options_.project.root,
              .once = runs_once(),
              .debugger_attached = options_.player == PlayerKind::under_gdb,
              .engine_flags = options_.engine_flags};
  if (runs_program()) start.program = {.frame = options_.launch.frame};
  ServerLink::Callbacks callbacks{
      [this](FromServer message) { std::visit([this](auto& content) { this->handle(content); }, message); },
      [this](const std::string& cause) { on_server_death(cause); }};
  server_ = std::make_unique<ServerLink>(loop_, std::move(start), std::move(callbacks));
  start_player(first);
  for (std::size_t i = 1; i < options_.names.size(); ++i)
    add_player(options_.names[i], options_.launch.headless, options_.launch.paused);
}

// What clients ask for

Status Supervisor::status(const std::string& player) const {
  const Seat& seat = seat_named(player);
  Status status{.root = options_.project.root,
                .player = player,
                .loaded = seat.phase != Phase::loading,
                .wants_window = !seat.launch.headless && can_replace_player(),
                .state = seat.state(),
                .pid = seat.link ? seat.link->pid() : 0,
                .server_pid = server_->pid(),
                .modules = modules_};
  for (const Seat& each : seats_) status.players.push_back(each.name());
  return status;
}

void Supervisor::restart(const std::optional<std::string>& player, OnSynced on_synced) {
  if (options_.player == PlayerKind::engine)
    throw std::runtime_error("Ara cannot restart an engine that embeds it");
  if (player && has_several_players()) {
    return sync([this, name = *player, on_synced = std::move(on_synced)](const Synced& synced) {
      Seat* seat = find_seat(name);
      if (seat != nullptr && synced.up_to_date && !stopping())
        restart_alone(*seat, "the action `restart` asked for it");
      sync(on_synced);
    });
  }
  is_restart_wanted_ = true;
  sync({.restart = true}, [this, on_synced = std::move(on_synced)](const Synced& synced) {
    is_restart_wanted_ = false;
    on_synced(synced);
  });
}

void Supervisor::sync(Sync request, OnSynced on_synced) {
  server_->sync(request, [this, on_synced = std::move(on_synced)](const Synced& synced) {
    const auto coming = std::ranges::find_if(seats_, &Seat::is_coming);
    if (coming != seats_.end() && has_several_players() && synced.up_to_date && !stopping())
      return coming->waiting.emplace_back([this, on_synced] { sync(on_synced); }), void();
    const auto left = std::make_shared<std::size_t>(1 + std::ranges::count_if(seats_, &Seat::is_playing));
    const auto count_one = [left, on_synced, synced] {
      if (--*left == 0) on_synced(synced);
    };
    for (Seat& seat : seats_) {
      if (seat.is_playing()) seat.link->flush(count_one);
    }
    count_one();
  });
}

void Supervisor::add_player(const std::string& name, bool headless, bool paused) {
  if (!can_replace_player())
    throw std::runtime_error("only a project that `ara play` runs in real time can have more players");
  if (seats_.size() == most_players) throw std::runtime_error("a session can have at most 16 players");
  Seat& seat = add_seat(name);
  seat.launch.headless = headless;
  seat.launch.paused = paused;
  seat.launch.restore.clear();
  seat.deployment = ++last_deployment_;
  start_player(seat);
  announce_deployments();
}

std::uint64_t Supervisor::act(const std::string& player, std::string name, std::string arguments,
                              std::function<void(const Reply&)> on_reply, SnippetRequest snippets) {
  const Action action{++last_action_, std::move(name), std::move(arguments)};
  if (Seat& seat = seat_named(player); seat.is_playing() && snippets.sources.empty()) {
    seat.link->act(action, std::move(on_reply));
    return action.id;
  }
  held_actions_.insert(action.id);
  const auto release = [this, player, on_reply = std::move(on_reply)](const Action& ready,
                                                                      const std::string& error) {
    if (held_actions_.erase(ready.id) == 0) return;
    const Seat* seat = find_seat(player);
    if (seat != nullptr && seat->is_playing() && error.empty()) return seat->link->act(ready, on_reply);
    on_reply({ready.id, true,
              seat != nullptr && seat->phase == Phase::without_player ? halted_message(seat->state().halted)
              : error.empty()                                         ? "the game is not playing"
                                                                      : error});
  };
  sync([this, player, action, release, snippets = std::move(snippets)](const Synced& synced) {
    const bool is_playing = has_player(player) && seat_named(player).is_playing();
    if (!is_playing || snippets.sources.empty())
      return release(action, is_playing ? "" : why_nothing_runs(synced));
    server_->compile(snippets, [action, release](const SnippetReply& reply) {
      release({action.id, action.name, action.arguments, reply.snippets}, reply.error);
    });
  });
  return action.id;
}

void Supervisor::cancel(std::uint64_t id) {
  held_actions_.erase(id);
  for (const Seat& seat : seats_) {
    if (seat.link) seat.link->cancel(id);
  }
}

void Supervisor::stop() {
  if (std::exchange(is_stopping_, true)) return end(runs_once() ? 1 : 0);
  for (auto next = seats_.begin(); next != seats_.end();) stop_player(*next++);
}

void Supervisor::stop_player(const std::string& player, std::function<void()> on_gone) {
  Seat& seat = seat_named(player);
  wake_waiting(seat);
  seat.waiting.push_back(std::move(on_gone));
  stop_player(seat);
}

void Supervisor::stop_player(Seat& seat) {
  const bool has_hooks_to_run =
      (seat.is_playing() && !seat.link->is_stuck()) || options_.player == PlayerKind::engine;
  if (!has_hooks_to_run) return remove_seat(seat, runs_once() ? 1 : 0);
  seat.phase = Phase::stopping;
  seat.link->send(Stop{});
  if (runs_program()) seat.link->signal(SIGTERM);
  seat.stop_deadline.start(time_to_stop, [this, &seat] {
    notify(seat, Severity::warning, "the player did not stop when it was asked to");
    remove_seat(seat, 0);
  });
}

// From the compile server

void Supervisor::handle(Settings& settings) {
  settings_ = settings;
  tell_players(settings);
}

void Supervisor::handle(ModulesStatus& status) { modules_ = std::move(status.modules); }

void Supervisor::handle(Progress& progress) {
  events_.say("[" + std::to_string(progress.done) + "/" + std::to_string(progress.total) + "] " +
              progress.file);
}

void Supervisor::handle(Notice& notice) { publish(seats_.front(), std::move(notice.diagnostic)); }

void Supervisor::handle(Refusal& refusal) {
  tell_players(refusal);
  for (Seat& seat : seats_) {
    events_.publish(seat.name(), seat.state().tick, refusal.report,
                    &seat == &seats_.front() ? EventLog::Shown::yes : EventLog::Shown::no);
    if (seat.is_coming()) wake_waiting(seat);
  }
  if (seats_.front().phase != Phase::loading || options_.player == PlayerKind::engine) return;
  if (runs_once()) return end(1);
  events_.say("waiting for a fix");
}

void Supervisor::handle(Compiling& compiling) {
  for (Seat& seat : seats_) tell_window(seat, compiling);
}

void Supervisor::on_server_death(const std::string& cause) {
  const bool is_loading = seats_.front().phase == Phase::loading;
  if (stopping() || (runs_once() && !is_loading)) return;
  const bool hopeless = server_->keeps_dying() && is_loading;
  notify(seats_.front(), hopeless ? Severity::error : Severity::warning,
         cause + (hopeless ? "" : "; starting it again"));
  if (hopeless) end(1);
}

// From a player

void Supervisor::handle(Seat& seat, FaultEvent& fault) {
  events_.publish(seat.name(), fault.tick, fault);
  // The patch that the player has would never get its verdict.
  if (fault.is_stuck && round_ && round_->awaited.contains(&seat) && can_replace_player())
    lose_player(seat, std::string(seat.state().halted));
}

void Supervisor::handle(Seat& seat, AssetEvent& asset) {
  std::map<std::string, std::string>& last_good = seat.launch.last_good_assets;
  if (asset.applied) last_good.erase(asset.path);
  if (asset.last_good) last_good[asset.path] = *std::exchange(asset.last_good, {});
  events_.publish(seat.name(), asset.tick, asset);
}

void Supervisor::handle(Seat& seat, PlayerNotice& notice) { publish(seat, std::move(notice.diagnostic)); }
void Supervisor::handle(Seat& /*seat*/, DebuggerChanged& debugger) {
  server_->set_debugger(debugger.attached);
}

// Shared helpers

Seat* Supervisor::find_seat(const std::string& name) const {
  const auto found = std::ranges::find(seats_, name, &Seat::name);
  return found == seats_.end() ? nullptr : const_cast<Seat*>(&*found);
}

Seat& Supervisor::seat_named(const std::string& name) const {
  if (Seat* seat = find_seat(name)) return *seat;
  throw std::runtime_error(unknown_name("player", name, status(default_player()).players));
}

Seat& Supervisor::add_seat(const std::string& name) {
  if (name.size() > 32 || !is_word(name, "_-") || has_player(name))
    throw std::runtime_error("each player needs a name of its own, of up to 32 letters, digits, _ and -");
  const bool is_first = seats_.empty();
  const bool relays = can_replace_player() && (options_.player == PlayerKind::child || !is_first);
  Seat& seat =
      seats_.emplace_back(loop_, ProjectPaths{options_.project.root, is_first ? "" : name}, options_.launch,
                          relays ? GameOutput::Streams::relayed : GameOutput::Streams::inherited);
  seat.launch.player = name;
  if (runs_once() || runs_program()) return seat;
  seat.launch.autosave = seat.paths.autosave();
  keep_newest_snapshot(seat.paths, std::filesystem::file_time_type::min());
  return seat;
}

void Supervisor::start_player(Seat& seat) {
  const trace::Span span("start player");
  PlayerLink::Callbacks callbacks{[this, &seat](FromPlayer message) {
                                    std::visit([&](auto& content) { this->handle(seat, content); }, message);
                                  },
                                  [this, &seat](ExitStatus status) { on_player_exit(seat, status); }};
  // Only the first runs in the debugger.
  seat.link =
      std::make_unique<PlayerLink>(loop_, seat.paths.player.empty() ? options_.player : PlayerKind::child,
                                   seat.launch, std::move(callbacks), options_.program, &seat.output);
  introduce_project(*seat.link);
}

void Supervisor::announce_deployments() {
  LateDeployments late;
  for (const Seat& seat : seats_) {
    if (seat.deployment != first_deployment && seat.phase != Phase::without_player)
      late.ids.insert(seat.deployment);
  }
  server_->set_late_deployments(std::move(late));
}

void Supervisor::introduce_project(PlayerLink& player) const {
  if (settings_) player.send(*settings_);
}

void Supervisor::tell_players(const ToPlayer& message) {
  for (const Seat& seat : seats_) {
    if (seat.link) seat.link->send(message);
  }
}

void Supervisor::notify(const Seat& seat, Severity severity, std::string message) {
  publish(seat, Diagnostic{.severity = severity, .message = std::move(message)});
}

void Supervisor::end(int exit_status) {
  if (std::exchange(has_ended_, true)) return;
  is_stopping_ = true;
  for (Seat& seat : seats_) seat.phase = Phase::stopping;
  // Deferred to the loop's next turn, since this may be inside a callback of a link that it destroys.
  end_timer_.start({}, [this, exit_status] {
    round_.reset();
    trial_player_.reset();
    for (Seat& seat : seats_) seat.link.reset();
    server_->close([this, exit_status] { on_end_(exit_status); });
  });
}

}  // namespace ara::supervisor
