// An offer goes to all of its players at once. If there are several, each takes its patch as far as it can
// still go back, and none goes further until all have got there.
#include <algorithm>

#include "host/tool/supervisor/supervisor.hpp"
#include "runtime/base/trace/trace.hpp"

namespace ara::supervisor {
namespace {

/// Less than the hang limit, since one player's tick may be waiting for another's.
constexpr std::chrono::seconds time_to_prepare{4};

void note_restart(Verdict& verdict) {
  std::vector<Diagnostic>& diagnostics = verdict.report.diagnostics;
  if (std::ranges::count(diagnostics, Code::restarted, &Diagnostic::code) != 0) return;
  diagnostics.push_back(
      {.severity = Severity::note,
       .code = Code::restarted,
       .message = "the player restarted from a snapshot of tick " + std::to_string(verdict.tick)});
}

}  // namespace

std::vector<Seat*> Supervisor::takers_of(const PatchOffer& offer) {
  const Patch& any = offer.patches.begin()->second;
  const bool is_load = any.report.level == Level::load && !any.silent;
  const auto is_well = [](const Seat& seat) { return seat.is_playing() && seat.state().halted.empty(); };
  std::vector<Seat*> takers;
  for (Seat& seat : seats_) {
    if (!offer.patches.contains(seat.deployment)) continue;
    // Or its need for an L4 would restart the others too.
    if (!is_load && !any.silent && seat.is_playing() && !is_well(seat) &&
        std::ranges::any_of(seats_, is_well))
      restart_alone(seat, "the game had halted");
    const bool takes = is_load ? seat.awaits_code() : seat.is_playing() && !seat.link->is_stuck();
    if (takes) {
      takers.push_back(&seat);
    } else {
      seat.has_missed_patch = true;
    }
  }
  return takers;
}

void Supervisor::handle(PatchOffer& offer) {
  if (stopping()) return;
  const trace::Span span("forward patch");
  patch_offered_at_ = Clock::now();
  Patch& any = offer.patches.begin()->second;
  for (Seat& seat : seats_) {
    if (seat.link && seat.link->is_stuck() && can_replace_player() && (!any.silent || has_several_players()))
      lose_player(seat, std::string(seat.state().halted));
  }
  if (any.report.level == Level::restart) return try_restart(std::move(any));
  const std::vector<Seat*> takers = takers_of(offer);
  if (takers.empty()) {
    const bool is_edit = !any.silent && offer.patches.contains(first_deployment);
    Verdict verdict{.outcome = is_edit ? Outcome::needs_restart : Outcome::refused, .report = any.report};
    verdict.report.reason = "the game had halted";
    return server_->give_verdict(verdict);
  }

  round_ = {.is_silent = any.silent};
  const bool is_shared = takers.size() > 1 && takers.front()->is_playing();
  for (Seat* seat : takers) {
    Patch& patch = offer.patches.at(seat->deployment);
    patch.is_shared = is_shared;
    if (seat->phase == Phase::resuming) {
      patch.report.level = Level::restart;
      patch.report.reason = std::exchange(seat->why_restarted, {});
    }
    if (!seat->link) start_player(*seat);
    round_->awaited[seat] = patch.report;
    seat->link->send(takers.size() == 1 ? std::move(patch) : patch);
  }
  if (is_shared) vote_deadline_.start(time_to_prepare, [this] { call_off_slow_round(); });
}

void Supervisor::handle(Seat& seat, Prepared& /*prepared*/) {
  if (!round_ || round_->decision) return seat.link->send(Decision{round_ && *round_->decision});
  round_->prepared.insert(&seat);
  go_on_with_round();
}

void Supervisor::decide(bool applies) {
  vote_deadline_.cancel();
  round_->decision = applies;
  for (const Seat* seat : std::exchange(round_->prepared, {})) seat->link->send(Decision{applies});
}

void Supervisor::call_off_slow_round() {
  if (!round_) return;
  for (const auto& [seat, report] : round_->awaited) {
    if (round_->prepared.contains(seat)) continue;
    round_->failure = {.outcome = Outcome::refused, .report = report};
    round_->failure->report.diagnostics.push_back(
        {.message =
             "the player " + seat->name() + " was not ready for the edit in 4 s. Save again once it runs"});
  }
  decide(false);
}

void Supervisor::note_failure(Seat& seat, Verdict verdict) {
  round_->behind.push_back(seat.name());
  if (round_->failure || verdict.outcome == Outcome::called_off) return;
  for (Diagnostic& each : verdict.report.diagnostics) {
    if (has_several_players() && each.severity == Severity::error)
      each.message += " (in the player " + seat.name() + ")";
  }
  round_->failure = std::move(verdict);
}

void Supervisor::handle(Seat& seat, Verdict& verdict) {
  if (!round_ || round_->awaited.erase(&seat) == 0) return;
  trace::span_since(patch_offered_at_, seat.phase == Phase::resuming ? "restart" : "wait for verdict",
                    verdict.report.reason);
  const bool applied = verdict.outcome == Outcome::applied;
  if (applied && seat.phase == Phase::resuming) note_restart(verdict);
  if (applied && seat.awaits_code()) seat.phase = Phase::playing;
  if (applied && !round_->is_silent) events_.publish(seat.name(), verdict.tick, verdict.report);
  round_->has_failed_to_load |= seat.awaits_code();
  if (applied) {
    round_->applied = verdict;
  } else {
    note_failure(seat, verdict);
  }
  if (seat.phase == Phase::loading && !seat.state().halted.empty()) seat.link.reset();
  go_on_with_round();
  if (seat.is_playing()) wake_waiting(seat);

  if (!options_.launch.check_only) return;
  seat.link.reset();
  if (applied) end(has_errors(verdict.report.diagnostics) ? 1 : 0);
}

void Supervisor::leave_round(Seat& seat, const std::string& cause) {
  if (!round_ || !round_->awaited.contains(&seat)) return;
  Verdict verdict{
      .outcome = Outcome::refused, .report = round_->awaited.at(&seat), .tick = seat.state().tick};
  verdict.report.applied = false;
  verdict.report.diagnostics.push_back(
      {.message = "this edit ended in " + (cause.empty() ? "the player's exit" : cause)});
  round_->awaited.erase(&seat);
  round_->prepared.erase(&seat);
  if (!cause.empty() || round_->awaited.empty()) note_failure(seat, std::move(verdict));
  go_on_with_round();
}

void Supervisor::go_on_with_round() {
  if (!round_->decision && (round_->failure || round_->prepared.size() == round_->awaited.size()))
    decide(!round_->failure);
  if (!round_->awaited.empty() || stopping()) return;
  Round round = *std::exchange(round_, {});
  restart_patch_.reset();
  if (!round.applied && round.is_restart && round.has_failed_to_load)
    return start_over(std::move(*round.failure));

  const Level level = round.applied ? round.applied->report.level : Level::load;
  const bool is_edit = !round.is_silent && level != Level::load && level != Level::restart;
  for (Seat& seat : seats_) {
    if (is_edit && seat.phase == Phase::without_player && std::ranges::count(round.behind, seat.name()) == 0)
      restart_alone(seat, "the game had halted");
  }
  for (const std::string& name : round.behind) {
    Seat* seat = find_seat(name);
    if (seat == nullptr) continue;
    if (seat->is_playing() && round.applied)
      restart_alone(*seat, "it could not take an edit that the others have");
    if (!seat->awaits_code() || (!round.applied && seat->deployment == first_deployment)) continue;
    publish(*seat, round.failure->report);
    const Diagnostic* error = first_error(round.failure->report.diagnostics);
    lose_player(*seat, "a failed load" + (error != nullptr ? ": " + error->message : ""));
  }
  server_->give_verdict(round.applied ? *round.applied : *round.failure);
}

}  // namespace ara::supervisor
