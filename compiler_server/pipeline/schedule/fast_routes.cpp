// The fast routes (body and partial), which avoid a whole parse. Each takes two jobs: the first gives the new
// outline, and the second generates the code that the edit affects.

#include <algorithm>
#include <utility>

#include "compiler_server/pipeline/plan/symbol_names.hpp"
#include "compiler_server/pipeline/schedule/jobs.hpp"
#include "runtime/base/support/append.hpp"
#include "runtime/base/trace/trace.hpp"

namespace ara::server {
namespace {

constexpr const char* unused_is_an_error = "warnings are errors, and the edit may leave something unused";

bool makes_warnings_errors(const CompileSetup& setup) {
  return std::ranges::any_of(setup.arguments,
                             [](const std::string& flag) { return flag.starts_with("-Werror"); });
}

/// Only a whole parse gives the warnings about what a file never uses.
bool may_fail_as_a_whole(const CompileSetup& setup, const OutlineDiff& difference, const Outline& after) {
  return makes_warnings_errors(setup) && may_leave_unused(difference, after);
}

}  // namespace

void Jobs::edit(FileState& source) {
  run(source, {TaskKind::edit}, BodyParseJob{uses_.workspace.contents(source.path()).text});
}

void Jobs::parse_part(FileState& source, const Checkpoints::Start& start, std::string why) {
  const Unit& unit = *uses_.planner.unit(source.path());
  const RetryState& retry = source.retry;
  PartialParseJob job{.setup = setup_with(source, unit.precompiled),
                      .text = uses_.workspace.contents(source.path()).text,
                      .preamble_size = start.preamble_size};
  // The bodies that a header edit affects are known already. Those that the file's own edit affects are known
  // only once it has a new outline.
  std::unordered_set<NodeId> needed = retry.needed;
  if (source.projection) {
    ensure_stale_are_generated(unit, source.projection->rebuild);
    needed.insert(source.projection->rebuild.fresh.begin(), source.projection->rebuild.fresh.end());
  }
  job.skippable = skippable_bodies(unit, retry.outline ? *retry.outline : unit.outline, needed);
  for (const SectionPtr& section : unit.outline.sections) job.known_sections.push_back(section->id);
  run(source,
      {.kind = TaskKind::partial,
       .worker = start.checkpoint->take_fork(),
       .why = std::move(why),
       .sections = start.checkpoint->sections,
       .warnings = start.checkpoint->warnings},
      job);
}

bool Jobs::follow(FileState& source, const Rebuild& rebuild) {
  const Unit& unit = *uses_.planner.unit(source.path());
  if (makes_warnings_errors(source.setup) &&
      may_fail_as_a_whole(source.setup, diff(unit.outline, rebuild.outline), rebuild.outline)) {
    source.retry.fall_back(Route::whole, unused_is_an_error);
    return false;
  }
  std::optional<UnitChange> change = uses_.header_edits.follow(unit, rebuild);
  if (!change) return false;
  change->inputs = unit.inputs;
  for (auto& [path, hash] : change->inputs) hash = uses_.workspace.contents(path).hash;
  uses_.workers.retire(std::move(source.resident));
  accept(source, std::move(*change), {}, false);
  if (work_.route < Route::partial) count(Route::partial, "a header changed", nullptr);
  return true;
}

// If the file was saved again during the job, the source is already in the stale queue.
void Jobs::finish_fast_route(FileState& source, Task task, JobOutcome outcome) {
  if (task.worker) task.worker->use_cores(Cores::all);
  JobResult* result = std::get_if<JobResult>(&outcome);
  source.retry.misordered |= result_with(JobStatus::misordered, outcome) != nullptr;
  if (result == nullptr || result->status == JobStatus::declined || result->status == JobStatus::misordered) {
    const std::string why = result != nullptr ? result->why_declined : std::get<Loss>(outcome).message;
    return give_up(source, task, why.empty() ? "the compiler crashed on a fast route" : why);
  }
  if (result->status == JobStatus::failed) {
    count(Route::partial, task.why, &result->generated);
    append(task.warnings, result->diagnostics);
    uses_.workers.retire(std::move(task.worker));
    return fail(source, result->survey, std::move(task.warnings));
  }
  task.rebuild ? take_generated(source, std::move(task), std::move(*result))
               : generate(source, std::move(task), std::move(*result));
}

void Jobs::give_up(FileState& source, const Task& task, std::string why) {
  trace::note(task.kind == TaskKind::edit ? "body route declined" : "partial route declined", why);
  source.retry.fall_back(task.kind == TaskKind::edit ? Route::partial : Route::whole, std::move(why));
  uses_.sources.enqueue(source, Queue::stale);
}

void Jobs::generate(FileState& source, Task task, JobResult surveyed) {
  const trace::Span span("find what is affected", source.path());
  const Unit& unit = *uses_.planner.unit(source.path());
  const bool is_edit = task.kind == TaskKind::edit;
  Survey& survey = task.survey = std::move(surveyed.survey);
  append(task.warnings, surveyed.diagnostics);
  Outline outline{unit.outline.environment, uses_.planner.take_sections(survey)};
  if (!is_edit) {
    watch_inputs(source, survey.inputs);
    if (!read_newest(survey.inputs)) return;
    uses_.header_edits.learn(unit, outline, survey.inputs);
  }
  const OutlineDiff difference = diff(unit.outline, outline);
  Rebuild rebuild = plan_rebuild(unit, outline, difference);
  ensure_stale_are_generated(unit, rebuild);
  if (may_fail_as_a_whole(source.setup, difference, outline))
    rebuild.impact.whole_because = unused_is_an_error;

  const bool skipped_too_much =
      std::ranges::any_of(survey.skipped, [&](NodeId body) { return rebuild.fresh.contains(body); });
  if (rebuild.impact.whole_because.empty() && !skipped_too_much) {
    // Do not delegate if the source's own declarations changed: an instantiation may differ in this file.
    if (source.projection && !difference.redeclares_in_source() && !source.retry.delegation_failed) {
      delegate(unit, rebuild, uses_.planner.symbols(),
               [&](SymbolId id) { return uses_.header_edits.lender_of(id) || is_being_generated(id); });
      // The other includers all wait for the file that generates the shared code, so leave it a free core.
      const bool cores_are_shared = running().size() >= uses_.workers.job_limit();
      if (!is_edit && cores_are_shared && awaits_delegated(rebuild))
        task.worker->use_cores(Cores::all_but_one);
    }
    const GenerateJob job =
        job_for(unit, rebuild, uses_.planner.symbols(), uses_.planner.known_fields(unit, rebuild));
    task.rebuild = std::move(rebuild);
    if (!is_edit) uses_.sources.mark_handled(source);
    return run(source, std::move(task), job);
  }
  // A resident that has parsed the edit does not match the planner's unit, so it cannot be kept.
  uses_.workers.retire(std::move(is_edit ? source.resident : task.worker));
  if (is_edit || !rebuild.impact.whole_because.empty() || source.retry.outline)
    return give_up(source, task,
                   skipped_too_much && rebuild.impact.whole_because.empty()
                       ? "the edit reaches a body that was skipped"
                       : rebuild.impact.whole_because);
  trace::note("parsing again, with the bodies that the edit reaches", source.path());
  source.retry.outline = std::move(outline);
  source.retry.needed = std::move(rebuild.fresh);
}

void Jobs::take_generated(FileState& source, Task task, JobResult result) {
  if (awaits_delegated(*task.rebuild)) {
    task.result = std::move(result);
    source.task = std::move(task);
    started_.insert(source.path());
    uses_.sources.mark_handled(source);
    return;
  }
  const trace::Span span("update the index", source.path());
  const Unit& unit = *uses_.planner.unit(source.path());
  const bool is_edit = task.kind == TaskKind::edit;
  Generated& generated = result.generated;
  count(is_edit ? Route::body : Route::partial, task.why, &generated);
  Replacements replacements = replacements_from(generated, unit, *task.rebuild);
  const std::unordered_set<SymbolId> borrowed(generated.borrowed.begin(), generated.borrowed.end());
  replacements.lender = [&](SymbolId id) {
    if (task.rebuild->delegated.contains(id)) return uses_.header_edits.lender_of(id);
    return borrowed.contains(id) ? uses_.planner.unit_with(id) : nullptr;
  };
  std::variant<UnitChange, std::string> revised = revise(unit, *task.rebuild, replacements);
  if (!std::ranges::all_of(borrowed, replacements.lender)) revised = "a library function";
  if (const std::string* missing = std::get_if<std::string>(&revised)) {
    source.retry.delegation_failed = !task.rebuild->delegated.empty();
    if (source.retry.delegation_failed) return trace::note("parsing again, to generate", *missing);
    if (is_edit) source.resident.reset();
    return give_up(source, task, readable(*missing) + " cannot be generated alone");
  }

  auto& change = std::get<UnitChange>(revised);
  std::erase_if(task.survey.outside_inputs, [&](const auto& input) {
    const auto known = unit.outside_inputs.find(input.first);
    return known != unit.outside_inputs.end() && *known == input;
  });
  const bool looked_elsewhere = !task.survey.outside_inputs.empty() ||
                                !std::ranges::includes(unit.tested, task.survey.tested) ||
                                !std::ranges::equal(unit.inputs, task.survey.inputs, {},
                                                    &Inputs::value_type::first, &Inputs::value_type::first);
  change.inputs = std::move(task.survey.inputs);
  change.outside_inputs = std::move(task.survey.outside_inputs);
  change.tested = std::move(task.survey.tested);
  change.positional = std::move(generated.positional);
  change.instances = std::move(generated.instances);
  append(task.warnings, result.diagnostics);
  accept(source, std::move(change), std::move(task.warnings), false);
  source.compiled = Clock::now();
  trace::span_since(task.began, is_edit ? "body route" : "partial route", source.path());
  if (is_edit) return;
  uses_.header_edits.share(source.path(), *task.rebuild, replacements);
  for (const FileState* other : running()) {
    if (other->task->worker) other->task->worker->use_cores(Cores::all);
  }
  if (looked_elsewhere) {
    uses_.sources.note_built(source);
    watch_outside_inputs(uses_.planner.unit(source.path())->outside_inputs);
  }
  uses_.workers.retire(std::move(source.resident));
  source.resident = std::move(task.worker);
  if (!deserves_resident(source)) uses_.workers.retire(std::move(source.resident));
}

void Jobs::take_waiting_results() {
  for (bool progress = true; std::exchange(progress, false);) {
    for (FileState* source : running()) {
      if (!source->task || !source->task->result || awaits_delegated(*source->task->rebuild)) continue;
      Task task = std::move(*std::exchange(source->task, std::nullopt));
      started_.erase(source->path());
      uses_.sources.enqueue(*source, Queue::stale);
      JobResult result = std::move(*task.result);
      take_generated(*source, std::move(task), std::move(result));
      progress = true;
    }
  }
}

bool Jobs::is_being_generated(SymbolId id) const {
  return std::ranges::any_of(running(), [&](const FileState* source) {
    const Task& task = *source->task;
    return task.kind == TaskKind::partial && task.rebuild && task.rebuild->generates(id);
  });
}

bool Jobs::awaits_delegated(const Rebuild& rebuild) const {
  return std::ranges::any_of(rebuild.delegated, [&](SymbolId id) {
    return !uses_.header_edits.lender_of(id) && is_being_generated(id);
  });
}

}  // namespace ara::server
