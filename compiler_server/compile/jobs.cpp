#include "compiler_server/compile/jobs.hpp"

#include <utility>

#include "runtime/support/paths.hpp"

namespace ara::server {
namespace {

JobResult* result_with(JobStatus status, JobOutcome& outcome) {
  JobResult* result = std::get_if<JobResult>(&outcome);
  return result != nullptr && result->status == status ? result : nullptr;
}

Hash unit_key(const SourceState& source, Hash contents) {
  return Hasher().add(setup_hash(source.setup)).add(contents).value();
}

}  // namespace

void Jobs::precompile(SourceState& source, const std::string& header, bool background) {
  run(source, {TaskKind::precompile, background, build_.workers.take(), header},
      build_.headers.job_for(source.setup));
}

void Jobs::parse(SourceState& source, bool background) {
  ParseJob job{.setup = setup_with_header(source),
               .previous = unit_without_objects(source),
               .whole = background || build_.debugger || !source.built};
  Task task{TaskKind::parse, background, build_.workers.take(), job.setup.precompiled_header};
  run(source, std::move(task), std::move(job));
}

void Jobs::edit(SourceState& source) {
  run(source, {TaskKind::edit}, EditJob{build_.workspace.contents(source.path()).text});
}

void Jobs::optimize(SourceState& source, bool background) {
  Task task{TaskKind::optimize, background, build_.workers.take()};
  if (background) task.worker->lower_priority();
  run(source, std::move(task), OptimizeJob{setup_with_header(source), unit_without_objects(source)});
}

void Jobs::load_unit(SourceState& source) {
  Workspace& workspace = build_.workspace;
  std::optional<CachedUnit> cached =
      build_.cache.load_unit(unit_key(source, workspace.contents(source.path()).hash));
  if (!cached) return;
  watch_inputs(source, cached->unit.inputs);
  if (!changed_inputs(workspace, cached->unit.inputs).empty() || !outside_inputs_stand(cached->unit) ||
      cached->surroundings != surroundings_of(workspace, build_.project, cached->unit, source.path())) {
    return;
  }
  build_.program.replace(source.path(), source.setup.module, source.setup.unit, std::move(cached->unit));
  build_.sources.note_built(source);
  source.warnings = std::move(cached->warnings);
  build_.sources.unconfirmed().insert(source.path());
  source.chores = {.checked = true, .cached = true};
  events_.compiled(source.path());
}

bool Jobs::load_optimized(SourceState& source) {
  std::optional<Optimized> cached = build_.cache.load_optimized(optimized_key(source));
  if (!cached) return false;
  source.chores.checked = source.chores.optimized = true;
  build_.program.offer_optimized(source.path(), std::move(cached->object), std::move(cached->functions));
  return true;
}

void Jobs::store_unit(SourceState& source) {
  const Unit& unit = *build_.program.unit(source.path());
  build_.cache.store(unit_key(source, unit.inputs.at(source.path())),
                     CachedUnit{unit, source.surroundings, source.warnings});
  source.chores.cached = true;
}

std::vector<SourceState*> Jobs::running() const {
  std::vector<SourceState*> sources;
  for (const std::string& path : started_) {
    const auto found = build_.sources.all().find(path);
    if (found != build_.sources.all().end() && found->second.task) sources.push_back(&found->second);
  }
  return sources;
}

void Jobs::run(SourceState& source, Task task, const Job& job) {
  Worker& worker = task.worker ? *task.worker : *source.resident;
  source.task = std::move(task);
  started_.insert(source.path());
  worker.run(job, [this, &source](JobOutcome outcome) { finish(source, std::move(outcome)); });
}

CompileSetup Jobs::setup_with_header(const SourceState& source) {
  CompileSetup setup = source.setup;
  if (source.setbacks.suspect_header.empty()) setup.precompiled_header = build_.headers.best_for(setup);
  return setup;
}

Unit Jobs::unit_without_objects(const SourceState& source) const {
  const Unit* known = build_.program.unit(source.path());
  Unit unit = known != nullptr ? *known : Unit();
  unit.objects.clear();
  return unit;
}

void Jobs::finish(SourceState& source, JobOutcome outcome) {
  if (!source.task) return;
  Task task = std::move(*source.task);
  source.task.reset();
  started_.erase(source.path());
  if (!task.background && task.kind != TaskKind::edit) build_.sources.stale().insert(source.path());
  switch (task.kind) {
    case TaskKind::precompile:
      build_.headers.finish(task.header, result_with(JobStatus::done, outcome) != nullptr);
      break;
    case TaskKind::parse:
      finish_parse(source, std::move(task), std::move(outcome));
      break;
    case TaskKind::edit:
      finish_edit(source, std::move(outcome));
      break;
    case TaskKind::optimize:
      finish_optimize(source, std::move(outcome));
      break;
  }
  events_.task_ended();
}

void Jobs::finish_parse(SourceState& source, Task task, JobOutcome outcome) {
  source.chores.parsed = true;
  if (!source.has_resident()) source.resident.reset();
  if (const JobResult* declined = result_with(JobStatus::declined, outcome)) {
    finish_lost_parse(source, task, {"the compiler gave up on this file: " + declined->why_declined, true});
    return;
  }
  if (const Loss* loss = std::get_if<Loss>(&outcome)) {
    finish_lost_parse(source, task, *loss);
    return;
  }
  auto& result = std::get<JobResult>(outcome);
  const bool succeeded = result.status == JobStatus::done;
  // A chore that read a newer text must not hide that save from the report that is due for it.
  if (task.background && (!succeeded || !read_as_before(source, result))) return;
  watch_inputs(source, result.change.inputs);
  const bool is_newest = read_newest(result.change.inputs);
  if (succeeded) {
    const bool skipped_nothing = result.change.exact_lines;
    accept(source, std::move(result), task.background);
    source.chores.checked = skipped_nothing;
    build_.sources.note_built(source);
    source.chores.parsed = task.background;
    source.resident = build_.expects_edits ? std::move(task.worker) : nullptr;
  } else if (is_newest) {
    build_.sources.fail(source, std::move(result.diagnostics));
    build_.sources.stale().erase(source.path());
  }
}

void Jobs::finish_lost_parse(SourceState& source, const Task& task, const Loss& loss) {
  if (loss.worth_retrying && !task.header.empty()) {
    source.setbacks.suspect_header = task.header;
    source.chores.parsed = false;
    return;
  }
  if (task.background || (loss.worth_retrying && !std::exchange(source.setbacks.worker_lost, true))) return;
  const Diagnostic error{.module = source.setup.module,
                         .where = {shown_path(source.setup.root, source.path())},
                         .message = loss.message};
  build_.sources.fail(source, {error});
  build_.sources.stale().erase(source.path());
}

// If the text has changed again meanwhile, the source is among the stale ones already.
void Jobs::finish_edit(SourceState& source, JobOutcome outcome) {
  if (JobResult* done = result_with(JobStatus::done, outcome)) {
    accept(source, std::move(*done), false);
  } else {
    source.setbacks.edit_declined = true;
    build_.sources.stale().insert(source.path());
  }
}

void Jobs::finish_optimize(SourceState& source, JobOutcome outcome) {
  source.chores.optimized = true;
  JobResult* result = std::get_if<JobResult>(&outcome);
  if (result == nullptr || !read_as_before(source, *result)) return;
  if (result->status == JobStatus::failed) events_.late_errors(result->diagnostics);
  if (result->status != JobStatus::done || !result->change.object) return;
  if (!std::exchange(source.chores.checked, true)) source.warnings = std::move(result->diagnostics);
  Optimized optimized{std::move(result->change.object), std::move(result->optimized_functions)};
  build_.cache.store(optimized_key(source), optimized);
  build_.program.offer_optimized(source.path(), std::move(optimized.object), std::move(optimized.functions));
}

bool Jobs::read_as_before(const SourceState& source, const JobResult& result) const {
  const Unit& unit = *build_.program.unit(source.path());
  return result.change.inputs == unit.inputs && outside_inputs_stand(unit);
}

void Jobs::accept(SourceState& source, JobResult result, bool background) {
  build_.program.update(source.path(), source.setup.module, source.setup.unit, std::move(result.change));
  build_.sources.clear_failure(source);
  // The file compiles without that header, so it was the header that was at fault.
  if (!source.setbacks.suspect_header.empty()) build_.headers.discard(source.setbacks.suspect_header);
  source.setbacks = {};
  source.chores = {};
  source.warnings = std::move(result.diagnostics);
  if (background) return;
  build_.sources.unconfirmed().insert(source.path());
  events_.compiled(source.path());
}

void Jobs::watch_inputs(const SourceState& source, const Inputs& inputs) {
  for (const std::string& file : build_.sources.note_inputs(source, inputs)) events_.first_read(file);
}

// A worker reads the disk, and so may be ahead of the workspace as well as behind it.
bool Jobs::read_newest(const Inputs& inputs) {
  for (const std::string& path : changed_inputs(build_.workspace, inputs)) {
    if (build_.workspace.refresh(path)) build_.sources.file_changed(path, {.contents_changed = true});
  }
  return changed_inputs(build_.workspace, inputs).empty();
}

Hash Jobs::optimized_key(const SourceState& source) const {
  const Unit& unit = *build_.program.unit(source.path());
  Hasher key;
  key.add(setup_hash(source.setup));
  for (const Inputs* inputs : {&unit.inputs, &unit.outside_inputs}) {
    for (const auto& [path, hash] : *inputs) key.add(path).add(hash);
  }
  // It refers to symbols by name, and the names of some depend on the edits that led here.
  Hash symbols = 0;
  for (const auto& [id, symbol] : unit.symbols) symbols += id;
  return key.add(symbols).value();
}

}  // namespace ara::server
