#include "compiler_server/pipeline/schedule/reloader.hpp"

#include <algorithm>
#include <utility>

#include "compiler_server/pipeline/schedule/reload_steps.hpp"
#include "runtime/base/project_paths/project_layout.hpp"
#include "runtime/base/support/append.hpp"
#include "runtime/base/trace/trace.hpp"

namespace ara::server {
namespace {

ReloadReport plain_report(Origin origin, std::string reason) {
  return {.level = Level::bodies, .origin = origin, .reason = std::move(reason)};
}

}  // namespace

Reloader::Change& Reloader::open_change(Origin origin, Instant now) {
  const Change fresh{.origin = origin, .began = now};
  if (auto* offered = std::get_if<Offered>(&phase_))
    return offered->next ? *offered->next : offered->next.emplace(fresh);
  if (std::holds_alternative<Idle>(phase_)) phase_ = Compiling{fresh};
  if (auto* waiting = std::get_if<Waiting>(&phase_)) phase_ = Compiling{std::move(waiting->change)};
  return std::get<Compiling>(phase_).change;
}

const Reloader::Change* Reloader::unoffered_change() const {
  if (const auto* compiling = std::get_if<Compiling>(&phase_)) return &compiling->change;
  if (const auto* waiting = std::get_if<Waiting>(&phase_)) return &waiting->change;
  const auto* offered = std::get_if<Offered>(&phase_);
  return offered != nullptr && offered->next ? &*offered->next : nullptr;
}

bool Reloader::has_change() const { return unoffered_change() != nullptr || is_applying(); }

bool Reloader::is_applying() const { return has_offer() && std::get<Offered>(phase_).change; }

void Reloader::note_change(Origin origin, const std::string& file, Instant now) {
  Change& change = open_change(origin, now);
  if (!file.empty()) change.files.insert(shown_path(uses_.project.root, file));
  // Only a save waits for quiet. An agent's batch has waited already, and a start has no writer to wait for.
  if (origin != Origin::save) return;
  change.origin = origin;
  change.latest = now;
}

void Reloader::add_waiter(RequestId request) {
  open_change(Origin::agent, Clock::now()).waiting.push_back(request);
}

void Reloader::request_restart(Instant now) {
  open_change(Origin::agent, now).options.restart = "the action `restart` asked for it";
}

void Reloader::note_idle_task() {
  if (silent_patch_ == SilentPatch::none) silent_patch_ = SilentPatch::due;
}

void Reloader::conclude(const std::vector<Diagnostic>& errors, Instant now) {
  if (std::holds_alternative<Idle>(phase_)) {
    if (!offer_join()) offer_silent_patch(now);
    return;
  }
  if (auto* compiling = std::get_if<Compiling>(&phase_))
    plan_change(std::move(compiling->change), errors, now);
  if (std::holds_alternative<Waiting>(phase_)) end_wait(now);
}

void Reloader::plan_change(Change change, const std::vector<Diagnostic>& errors, Instant now) {
  change.compiled = now;
  Plan plan{.errors = has_errors(errors) ? errors : compile_errors(view())};
  if (plan.errors.empty()) {
    const trace::Span span("plan the patch");
    plan = uses_.planner.plan(change.options);
    if (!plan.errors.empty() && recheck(change)) {
      phase_ = Compiling{std::move(change)};
      return;
    }
  }
  phase_ = Waiting{std::move(change), std::move(plan)};
}

void Reloader::end_wait(Instant now) {
  const Conclusion conclusion =
      conclusion_for(std::get<Waiting>(phase_).plan, !deadline(now), refusal_.has_value());
  if (conclusion == Conclusion::wait) return;
  auto [change, plan] = std::get<Waiting>(std::exchange(phase_, Idle()));
  if (conclusion == Conclusion::refuse) return refuse(change, std::move(plan.errors), now);
  if (conclusion == Conclusion::report_unchanged) {
    ReloadReport report = plain_report(change.origin, "unchanged: this code was already running");
    report.applied = true;
    uses_.sources.unconfirmed().clear();
    end(change, report);
    if (!plan.empty) offer(std::move(plan), std::nullopt);
    return;
  }
  if (conclusion == Conclusion::offer_revert) {
    plan.patch.silent = false;
    plan.patch.report = plain_report(change.origin, "the saved code is again the code that runs");
    plan.patch.report.files.assign(change.files.begin(), change.files.end());
  }
  offer(std::move(plan), std::move(change));
}

/// A fast route could cause a false link error, so confirm it with whole parses, once for each change. True
/// if some source has to be parsed again.
bool Reloader::recheck(Change& change) {
  if (std::exchange(change.rechecked, true)) return false;
  for (const std::string& path : uses_.sources.unconfirmed()) {
    FileState& source = uses_.sources.all().at(path);
    if (source.stage == BuildStage::unchecked && source.compiled >= change.began)
      uses_.sources.start_afresh(source, "its code did not link");
  }
  return !uses_.sources.in(Queue::stale).empty();
}

bool Reloader::offer_join() {
  std::optional<Plan> plan = is_up_to_date() ? uses_.planner.plan_join() : std::nullopt;
  if (!plan) return false;
  Patch& patch = plan->late_patches.begin()->second;
  patch.report.origin = Origin::load;
  patch.started_ns = std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
  patch.missed_shifts = uses_.workspace.line_history().missed_by(patch.objects);
  phase_ = Offered{.journal = plan->journal, .is_join = true};
  events_.send(PatchOffer{std::move(plan->late_patches), std::move(plan->journal)});
  return true;
}

void Reloader::offer_silent_patch(Instant now) {
  if (silent_patch_ != SilentPatch::due) return;
  silent_patch_ = SilentPatch::none;
  if (!is_up_to_date()) return;
  Plan plan = uses_.planner.plan({});
  if (plan.empty) return;
  if (plan.errors.empty() && plan.patch.silent) return offer(std::move(plan), std::nullopt);

  // The behaviour differs, so this is a reload after all. Either a fast route was wrong, or something that
  // nobody watches has changed, such as a system header or __TIME__.
  note_change(Origin::save, "", now);
  const ReloadReport& report = plan.patch.report;
  if (plan.errors.empty() && report.level != Level::restart && report.files.empty() && !plan.reads_clock)
    open_change(Origin::save, now).notes.push_back(fast_route_corrected_warning(report.reason));
}

void Reloader::offer(Plan plan, std::optional<Change> change) {
  plan.patch.images = uses_.project.images;
  if (change) {
    complete_report(plan.patch.report, *change);
    plan.patch.started_ns = std::chrono::nanoseconds(change->began.time_since_epoch()).count();
  }
  auto [shifts, texts] = uses_.workspace.moved_lines();
  plan.patch.line_shifts = std::move(shifts);
  phase_ = Offered{std::move(change), plan.patch.report.level, plan.journal, {}, false, std::move(texts)};
  for (auto& [id, patch] : plan.late_patches) {
    const ReloadReport own = std::exchange(patch.report, plan.patch.report);
    if (!patch.silent)
      std::tie(patch.report.level, patch.report.modules, patch.report.reset) =
          std::tie(own.level, own.modules, own.reset);
    patch.silent &= plan.patch.silent;
    patch.started_ns = plan.patch.started_ns;
    patch.line_shifts = plan.patch.line_shifts;
  }
  plan.late_patches[first_deployment] = std::move(plan.patch);
  for (auto& [id, patch] : plan.late_patches)
    patch.missed_shifts = uses_.workspace.line_history().missed_by(patch.objects);
  events_.send(PatchOffer{std::move(plan.late_patches), std::move(plan.journal), plan.restarts_journal});
}

void Reloader::complete_report(ReloadReport& report, const Change& change) {
  report.work = uses_.work;
  report.origin = report.level == Level::load ? Origin::load : change.origin;
  report.ms.compile = milliseconds(change.compiled - change.began);
  if (report.origin == Origin::load || std::ranges::any_of(change.files, is_manifest)) {
    append(report.diagnostics, uses_.project.diagnostics);
  }
  append(report.diagnostics, new_warnings(view()));
  append(report.diagnostics, change.notes);
  add_size_findings(report);
  if (report.level == Level::restart) report.diagnostics.push_back(restarted_note(report.reason));
}

// Reports a large module only when the finding is new or the reload is an L3 or L4, not on every save.
void Reloader::add_size_findings(ReloadReport& report) {
  for (const Module& module : uses_.project.modules) {
    if (std::ranges::count(report.modules, module.name, &ModuleChange::name) == 0) continue;
    const std::optional<Diagnostic> finding = size_finding(view(), module);
    const Code code = finding ? finding->code : Code::none;
    const bool is_news = std::exchange(size_codes_[module.name], code) != code;
    if (finding && (is_news || report.level >= Level::swap)) report.diagnostics.push_back(*finding);
  }
}

void Reloader::refuse(const Change& change, std::vector<Diagnostic> diagnostics, Instant now) {
  const bool loaded = uses_.planner.is_loaded();
  const Diagnostic* error = first_error(diagnostics);
  ReloadReport report =
      plain_report(loaded ? change.origin : Origin::load, error != nullptr ? error->message : "");
  if (!loaded) report.level = Level::load;
  if (error != nullptr && error->code == Code::cannot_move) report.level = Level::restart;
  report.files.assign(change.files.begin(), change.files.end());
  report.ms = {.compile = milliseconds(change.compiled - change.began),
               .total = milliseconds(now - change.began)};
  report.work = uses_.work;
  report.diagnostics = std::move(diagnostics);
  report.diagnostics.push_back(edit_failed_note(loaded));
  if (!change.files.empty() || refusal_ != report.diagnostics) events_.send(Refusal{report});
  refusal_ = report.diagnostics;
  end(change, report);
}

void Reloader::take_verdict(Verdict verdict) {
  if (!has_offer()) return;
  auto offered = std::get<Offered>(std::exchange(phase_, Idle()));
  const bool applied = verdict.outcome == Outcome::applied;
  if (!applied && offered.change) return take_failure(std::move(offered), verdict);
  if (offered.next) phase_ = Compiling{std::move(*offered.next)};
  if (!applied) {
    if (!offered.is_join) silent_patch_ = SilentPatch::refused;
    return;
  }
  uses_.workspace.note_applied(std::move(offered.texts));
  if (!offered.journal.empty()) uses_.planner.confirm(offered.journal);
  if (!offered.change) return;
  refusal_.reset();
  if (offered.level >= Level::swap && silent_patch_ == SilentPatch::refused)
    silent_patch_ = SilentPatch::none;
  uses_.sources.unconfirmed().clear();
  verdict.report.applied = true;
  end(*offered.change, verdict.report);
}

void Reloader::take_failure(Offered offered, const Verdict& verdict) {
  Change& change = *offered.change;
  const Recovery recovery = recovery_from(verdict.outcome, offered.level, change.options);
  if (recovery == Recovery::restart) change.options.restart = verdict.report.reason;
  if (recovery == Recovery::rebuild_as_l3) {
    change.options.swap = true;
    change.notes.push_back(rebuilt_as_l3_note(verdict.report));
    for (const std::string& path : uses_.sources.unconfirmed())
      uses_.sources.start_afresh(uses_.sources.all().at(path), "its code did not link");
  }
  const bool is_final = recovery == Recovery::refuse || (recovery == Recovery::recheck && !recheck(change));
  if (is_final && !offered.next) {
    phase_ = Waiting{std::move(change), {.errors = errors_in(verdict)}};
    return;
  }
  // A change that was saved while the player had the patch may fix it, so the two become one.
  if (std::optional<Change>& next = offered.next) {
    change.files.merge(next->files);
    append(change.waiting, next->waiting);
    if (change.options.restart.empty()) change.options.restart = next->options.restart;
    if (next->origin == Origin::save) change.origin = Origin::save;
    change.latest = std::max(change.latest, next->latest);
  }
  phase_ = Compiling{std::move(change)};
}

std::vector<Diagnostic> Reloader::errors_in(const Verdict& verdict) const {
  std::vector<Diagnostic> errors;
  if (verdict.outcome == Outcome::undefined_symbols)
    errors = uses_.planner.explain_undefined(verdict.undefined);
  if (errors.empty()) errors = verdict.report.diagnostics;
  std::erase_if(errors, [](const Diagnostic& each) { return each.code == Code::restarted; });
  if (!has_errors(errors)) errors.push_back({.message = "the player refused the edit"});
  return errors;
}

void Reloader::end(const Change& change, const ReloadReport& report) {
  trace::span_since(change.began, report.applied ? "reload" : "refusal", report.reason);
  uses_.work = {};
  for (const RequestId request : change.waiting) events_.reported(request, report);
}

Deadline Reloader::deadline(Instant now) const {
  const Change* change = has_offer() ? nullptr : unoffered_change();
  if (change == nullptr) return std::nullopt;
  const Instant quiet = quiet_at(change->began, change->latest, change->files.size());
  return quiet > now ? Deadline(quiet) : std::nullopt;
}

}  // namespace ara::server
