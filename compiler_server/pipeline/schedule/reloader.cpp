#include "compiler_server/pipeline/schedule/reloader.hpp"

#include <algorithm>
#include <utility>

#include "compiler_server/pipeline/schedule/diagnostics.hpp"
#include "runtime/base/project_paths/project_layout.hpp"
#include "runtime/base/support/append.hpp"
#include "runtime/base/trace/trace.hpp"

namespace ara::server {
namespace {

// Tools that save several files write them within a few milliseconds. A longer run of saves may still go on.
constexpr std::chrono::milliseconds one_save_span{10};
constexpr std::size_t one_save_files = 3;
constexpr std::chrono::milliseconds quiet_after_one_save{30};

bool changes_nothing(const Plan& plan) { return plan.empty || plan.patch.silent; }

ReloadReport plain_report(Origin origin, std::string reason) {
  return {.level = Level::bodies, .origin = origin, .reason = std::move(reason)};
}

}  // namespace

void Reloader::note_change(Origin origin, const std::string& file, Instant now) {
  if (!pending_) pending_ = Change{.origin = origin, .began = now};
  if (origin == Origin::save) pending_->origin = origin;
  if (!file.empty()) pending_->files.insert(shown_path(build_.project.root, file));
  // An agent's batch has had its quiet already, and a start has no writer to wait for.
  if (origin == Origin::save) pending_->latest = now;
  pending_->compiled.reset();
  pending_->plan.reset();
  pending_->player_errors.clear();
}

void Reloader::add_waiter(RequestId request) {
  if (pending_) pending_->waiting.push_back(request);
}

void Reloader::conclude(const std::vector<Diagnostic>& errors, Instant now) {
  if (offer_) return;
  if (pending_) {
    conclude(*pending_, errors, now);
  } else if (std::exchange(chore_result_, false) && takes_chores()) {
    offer_chore_result(now);
  }
}

void Reloader::conclude(Change& change, const std::vector<Diagnostic>& errors, Instant now) {
  if (!change.compiled) change.compiled = now;
  const bool quiet = now >= quiet_at(change);
  std::vector<Diagnostic> found = has_errors(errors) ? errors : change.player_errors;
  if (found.empty()) found = compile_errors(build_);
  if (found.empty() && !change.plan) {
    change.options.debugger = build_.debugger;
    const trace::Span span("plan the patch");
    change.plan = build_.planner.plan(change.options);
    if (!change.plan->errors.empty() && recheck(change)) return;
  }
  if (found.empty() && change.plan) found = change.plan->errors;
  if (!found.empty() || !change.plan) {
    if (quiet) refuse(take_pending(), std::move(found), now);
    return;
  }
  if (!changes_nothing(*change.plan) && change.plan->patch.report.level >= Level::swap && !quiet) return;

  Plan plan = std::move(*std::exchange(change.plan, std::nullopt));
  if (!changes_nothing(plan)) {
    offer(std::move(plan), take_pending());
  } else if (refusal_) {
    plan.patch.silent = false;
    plan.patch.report = plain_report(change.origin, "the saved code is again the code that runs");
    plan.patch.report.files.assign(change.files.begin(), change.files.end());
    offer(std::move(plan), take_pending());
  } else {
    ReloadReport report = plain_report(change.origin, "unchanged: this code was already running");
    report.applied = true;
    build_.sources.unconfirmed().clear();
    end(take_pending(), report);
    if (!plan.empty) offer(std::move(plan), std::nullopt);
  }
}

Instant Reloader::quiet_at(const Change& change) {
  const bool is_one_save =
      change.files.size() <= one_save_files && change.latest - change.began <= one_save_span;
  return change.latest + (is_one_save ? quiet_after_one_save : quiet_period);
}

// What a linker would refuse is only believed of whole parses.
bool Reloader::recheck(Change& change) {
  if (std::exchange(change.rechecked, true)) return false;
  for (const std::string& path : build_.sources.unconfirmed()) {
    FileState& source = build_.sources.all().at(path);
    if (!source.chores.checked && source.compiled >= change.began)
      build_.sources.start_afresh(source, "its code did not link");
  }
  if (build_.sources.stale().empty()) return false;
  change.plan.reset();
  change.compiled.reset();
  return true;
}

void Reloader::offer_chore_result(Instant now) {
  Plan plan = build_.planner.plan({.debugger = build_.debugger});
  if (plan.empty) return;
  if (plan.errors.empty() && plan.patch.silent) {
    offer(std::move(plan), std::nullopt);
  } else {
    note_change(Origin::save, "", now);
    // Else something that nobody watches, such as a system header, has changed.
    if (plan.errors.empty() && plan.patch.report.level != Level::restart && plan.patch.report.files.empty() &&
        !plan.reads_clock)
      pending_->notes.push_back(shortcut_corrected_warning(plan.patch.report.reason));
  }
}

void Reloader::offer(Plan plan, std::optional<Change> change) {
  if (change) {
    complete_report(plan.patch.report, *change);
    plan.patch.started_ns = std::chrono::nanoseconds(change->began.time_since_epoch()).count();
  }
  offer_ = Offer{std::move(change), plan.patch.report.level, plan.journal};
  events_.send(PatchOffer{std::move(plan.patch), std::move(plan.journal), plan.restarts_journal});
}

void Reloader::complete_report(ReloadReport& report, const Change& change) {
  report.work = build_.work;
  report.origin = report.level == Level::load ? Origin::load : change.origin;
  report.ms.compile = milliseconds(change.compiled.value_or(change.began) - change.began);
  if (report.level == Level::load || std::ranges::any_of(change.files, is_manifest)) {
    append(report.diagnostics, build_.project.diagnostics);
  }
  append(report.diagnostics, new_warnings(build_));
  append(report.diagnostics, change.notes);
  add_size_findings(report);
  if (report.level == Level::restart) report.diagnostics.push_back(restarted_note(report.reason));
}

// Said when it is news or when it costs time, and not at every save.
void Reloader::add_size_findings(ReloadReport& report) {
  for (const Module& module : build_.project.modules) {
    if (std::ranges::count(report.modules, module.name, &ModuleChange::name) == 0) continue;
    const std::optional<Diagnostic> finding = size_finding(build_, module);
    const Code code = finding ? finding->code : Code::none;
    const bool is_news = std::exchange(size_codes_[module.name], code) != code;
    if (finding && (is_news || report.level >= Level::swap)) report.diagnostics.push_back(*finding);
  }
}

void Reloader::refuse(Change change, std::vector<Diagnostic> diagnostics, Instant now) {
  const bool loaded = build_.planner.is_loaded();
  const Diagnostic* error = first_error(diagnostics);
  ReloadReport report =
      plain_report(loaded ? change.origin : Origin::load, error != nullptr ? error->message : "");
  if (!loaded) report.level = Level::load;
  report.files.assign(change.files.begin(), change.files.end());
  report.ms = {.compile = milliseconds(change.compiled.value_or(now) - change.began),
               .total = milliseconds(now - change.began)};
  report.work = build_.work;
  report.diagnostics = std::move(diagnostics);
  report.diagnostics.push_back(edit_failed_note(loaded));
  if (!change.files.empty() || refusal_ != report.diagnostics) events_.send(Refusal{report});
  refusal_ = report.diagnostics;
  end(change, report);
}

void Reloader::take_verdict(Verdict verdict) {
  if (!offer_) return;
  Offer offer = std::move(*offer_);
  offer_.reset();
  if (pending_) pending_->plan.reset();
  if (verdict.outcome != Outcome::applied) {
    chores_refused_ = chores_refused_ || !offer.change;
    if (offer.change) take_failure(std::move(*offer.change), offer.level, verdict);
    return;
  }
  if (!offer.journal.empty()) build_.planner.confirm(offer.journal);
  if (!offer.change) return;
  refusal_.reset();
  if (offer.level >= Level::swap) chores_refused_ = false;
  build_.sources.unconfirmed().clear();
  verdict.report.applied = true;
  end(*offer.change, verdict.report);
}

void Reloader::take_failure(Change change, Level level, const Verdict& verdict) {
  const bool was_cheap = level == Level::bodies || level == Level::additions;
  if (verdict.outcome == Outcome::over_budget && !change.options.restart) {
    change.options.restart = true;
  } else if (verdict.outcome == Outcome::link_failed && was_cheap && !change.options.swap) {
    change.options.swap = true;
    change.notes.push_back(rebuilt_as_l3_note(verdict.report));
    for (const std::string& path : build_.sources.unconfirmed())
      build_.sources.start_afresh(build_.sources.all().at(path), "its code did not link");
  } else if (verdict.outcome != Outcome::undefined_symbols || !recheck(change)) {
    if (verdict.outcome == Outcome::undefined_symbols)
      change.player_errors = build_.planner.explain_undefined(verdict.undefined);
    if (change.player_errors.empty()) change.player_errors = verdict.report.diagnostics;
    std::erase_if(change.player_errors, [](const Diagnostic& each) { return each.code == Code::restarted; });
    if (!has_errors(change.player_errors))
      change.player_errors.push_back({.message = "the player refused the edit"});
  }
  resume(std::move(change));
}

// A change that was saved while the patch was away may mend it, and so becomes part of it.
void Reloader::resume(Change change) {
  if (pending_) {
    change.files.merge(pending_->files);
    append(change.waiting, pending_->waiting);
    if (pending_->origin == Origin::save) change.origin = Origin::save;
    change.latest = std::max(change.latest, pending_->latest);
    change.player_errors.clear();
  }
  if (change.player_errors.empty()) change.compiled.reset();
  pending_ = std::move(change);
}

void Reloader::end(const Change& change, const ReloadReport& report) {
  trace::span_since(change.began, report.applied ? "reload" : "refusal", report.reason);
  build_.work = {};
  for (const RequestId request : change.waiting) events_.reported(request, report);
}

Reloader::Change Reloader::take_pending() { return std::exchange(pending_, std::nullopt).value_or(Change()); }

Deadline Reloader::deadline() const {
  if (!pending_ || offer_) return std::nullopt;
  return quiet_at(*pending_);
}

}  // namespace ara::server
