#include "compiler_server/pipeline/schedule/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "runtime/base/support/paths.hpp"
#include "runtime/base/trace/trace.hpp"

namespace ara::server {

void Scheduler::advance() {
  // Attending to one source can make others stale, or end their wait.
  for (bool progress = true; progress;) {
    jobs_.take_waiting_results();
    release_waiting();
    std::vector<FileState*> stale;
    for (const std::string& path : build_.sources.stale()) stale.push_back(&build_.sources.all().at(path));
    std::ranges::sort(stale, edited_later);
    const Instant began = Clock::now();
    for (FileState* source : stale) {
      if (!source->task && attend_to(*source)) build_.sources.stale().erase(source->path());
    }
    if (stale.size() > 1)
      trace::span_since(began, "choose routes", std::to_string(stale.size()) + " sources");
    progress = !is_compiling() && is_busy();
  }
}

void Scheduler::release_waiting() {
  // Most includers need only the code of the first file to finish, and can follow while the rest compile.
  const bool has_shared = build_.header_edits.has_shared();
  const bool is_first_share = !std::exchange(had_shared_, has_shared) && has_shared;
  for (auto [waiting, is_over] : {std::pair(&awaiting_outline_, !is_surveying()),
                                  {&awaiting_code_, is_first_share || !is_compiling()}}) {
    if (!is_over) continue;
    for (std::string& path : std::exchange(*waiting, {})) {
      if (build_.sources.all().contains(path)) build_.sources.stale().insert(std::move(path));
    }
  }
}

bool Scheduler::is_surveying() const {
  return build_.checkpoints.building(Checkpoints::Need::now) > 0 ||
         std::ranges::any_of(jobs_.running(), [](const FileState* source) {
           const Task& task = *source->task;
           return !task.background &&
                  (task.kind == TaskKind::whole || (task.kind == TaskKind::partial && !task.rebuild)) &&
                  !source->projection;
         });
}

bool Scheduler::is_compiling() const {
  return build_.checkpoints.building(Checkpoints::Need::now) > 0 || !jobs_.running().empty();
}

bool Scheduler::is_busy() const {
  return !build_.sources.stale().empty() || !awaiting_outline_.empty() || !awaiting_code_.empty() ||
         std::ranges::any_of(jobs_.running(),
                             [](const FileState* source) { return !source->task->background; });
}

// False, here and in the next four, if the source has to stay among the stale ones.
bool Scheduler::attend_to(FileState& source) {
  if (!source.built && !std::exchange(source.cache_tried, true)) jobs_.load_unit(source);
  if (!source.built) return compile_in_full(source);

  const std::vector<std::string> changed =
      changed_inputs(build_.workspace, build_.planner.unit(source.path())->inputs);
  if (changed.empty()) {
    build_.sources.clear_failure(source);
    return optimize_for_first_load(source);
  }
  if (build_.sources.hold_back(source, changed)) return true;
  if (build_.debugger || !source.retry.whole_because.empty()) return compile_in_full(source);
  if (std::ranges::count(changed, source.path()) == 0) return follow_headers(source, changed);

  std::string& declined = source.retry.edit_declined;
  if (declined.empty() && !build_.planner.unit(source.path())->positional.empty())
    declined = "the file reads its own line numbers, as std::source_location does";
  if (changed.size() > 1 || !source.has_resident() || !declined.empty())
    return compile_in_part(source, changed);
  jobs_.edit(source);
  return true;
}

bool Scheduler::follow_headers(FileState& source, const std::vector<std::string>& changed) {
  const Unit& unit = *build_.planner.unit(source.path());
  if (!source.projection) source.projection = build_.header_edits.project(unit, changed);
  if (!source.projection && is_surveying() && !build_.header_edits.has_tried(unit, changed)) {
    awaiting_outline_.push_back(source.path());
    return true;
  }
  if (source.projection && !source.projection->needs_own_parse) {
    if (jobs_.follow(source, source.projection->rebuild)) return true;
    if (!has_code_to_give(source) && (is_compiling() || !std::exchange(source.retry.has_waited, true))) {
      awaiting_code_.push_back(source.path());
      return true;
    }
  }
  return compile_in_part(source, changed);
}

/// Whether it has stale code that no other source is generating, or has generated.
bool Scheduler::has_code_to_give(const FileState& source) const {
  const std::vector<FileState*> running = jobs_.running();
  return std::ranges::any_of(source.projection->rebuild.stale, [&](SymbolId id) {
    return !build_.header_edits.lender_of(id) && std::ranges::none_of(running, [&](const FileState* other) {
      return other->projection && other->projection->rebuild.stale.contains(id);
    });
  });
}

bool Scheduler::compile_in_part(FileState& source, const std::vector<std::string>& changed) {
  if (!has_free_slot()) return false;
  const Unit& unit = *build_.planner.unit(source.path());
  std::string& whole_because = source.retry.whole_because;
  if (build_.sources.check_outside_inputs(source)) {
    build_.checkpoints.forget_all();
    whole_because = "an unwatched header changed";
  } else if (!build_.headers.still_fits(source.setup, unit.precompiled)) {
    whole_because = "the library includes that it begins with changed";
  }
  if (!whole_because.empty()) return compile_in_full(source);
  const std::optional<Checkpoints::Start> start =
      build_.checkpoints.start_for(jobs_.setup_with(source, unit.precompiled), unit, Checkpoints::Need::now);
  if (!start) return false;
  if (!start->checkpoint) {
    whole_because = "its precompiled header has gone or is out of date";
    return compile_in_full(source);
  }

  // The checkpoint may have all the edited headers, and then this source may need no parse after all.
  std::vector<std::string> headers = changed;
  const bool is_edited = std::erase(headers, source.path()) > 0;
  if (!headers.empty() && !source.projection) {
    build_.header_edits.learn(unit, {unit.outline.environment, start->checkpoint->sections},
                              start->checkpoint->inputs);
    source.projection = build_.header_edits.project(unit, headers);
    if (source.projection && !is_edited) return follow_headers(source, changed);
  }
  if (source.projection && !source.projection->rebuild.impact.whole_because.empty()) {
    whole_because = source.projection->rebuild.impact.whole_because;
    return compile_in_full(source);
  }
  jobs_.parse_part(source, *start,
                   !headers.empty() ? std::string(file_name(headers.front())) + " changed"
                   : !source.retry.edit_declined.empty() ? source.retry.edit_declined
                                                         : "the file had no resident worker");
  return true;
}

bool Scheduler::optimize_for_first_load(FileState& source) {
  if (build_.planner.is_loaded() || build_.planner.is_hot(source.setup.module) || !should_optimize(source) ||
      jobs_.load_optimized(source)) {
    return true;
  }
  if (!has_free_slot()) return false;
  jobs_.optimize(source, false);
  return true;
}

bool Scheduler::compile_in_full(FileState& source) {
  if (!has_free_slot()) return false;
  // An edit makes do with the headers that there are; a new file or new flags would have none.
  const std::optional<std::string> header =
      source.built ? std::nullopt : build_.headers.missing_for(source.setup, jobs_.wanted_header(source));
  if (!header) {
    jobs_.parse_whole(source, false);
    return true;
  }
  const auto builds_it = [&](const FileState* other) { return other->task->header == *header; };
  if (std::ranges::any_of(jobs_.running(), builds_it)) return false;
  jobs_.precompile(source, *header, false);
  return true;
}

// Partial parses are short, and wait for a fork and for the server, so two share a slot.
bool Scheduler::has_free_slot() const {
  std::size_t halves = build_.checkpoints.building(Checkpoints::Need::now);
  for (const FileState* source : jobs_.running())
    halves += source->task->kind == TaskKind::edit ? 0 : source->task->kind == TaskKind::partial ? 1 : 2;
  return halves < 2 * build_.workers.job_limit();
}

bool Scheduler::start_chore() {
  const std::vector<FileState*> sources = build_.sources.latest_edited_first();
  if (std::ranges::any_of(sources, [&](FileState* source) {
        return start_better_header(*source) || start_checkpoint(*source);
      }))
    return true;
  for (FileState* source : sources) {
    if (should_parse(*source)) {
      jobs_.parse_whole(*source, true);
      return true;
    }
    if (should_cache(*source)) {
      jobs_.store_unit(*source);
      return true;
    }
    if (should_optimize(*source)) {
      if (!jobs_.load_optimized(*source)) jobs_.optimize(*source, true);
      return true;
    }
  }
  return false;
}

bool Scheduler::start_checkpoint(FileState& source) {
  if (source.chores.checkpointed || source.chores.has_better_header || build_.debugger) return false;
  const Unit& unit = *build_.planner.unit(source.path());
  const CompileSetup setup = jobs_.setup_with(source, unit.precompiled);
  source.chores.checkpointed =
      !has_room() || build_.checkpoints.start_for(setup, unit, Checkpoints::Need::idle).has_value();
  return !source.chores.checkpointed;
}

bool Scheduler::start_better_header(FileState& source) {
  if (source.chores.precompiled) return false;
  const Precompiled wanted = jobs_.wanted_header(source);
  const std::optional<std::string> header = build_.headers.missing_for(source.setup, wanted);
  if (header) jobs_.precompile(source, *header, true);
  source.chores.precompiled = !header;
  source.chores.has_better_header = !header && build_.headers.best_for(source.setup, wanted) !=
                                                   build_.planner.unit(source.path())->precompiled;
  return header.has_value();
}

bool Scheduler::has_chore() const {
  return std::ranges::any_of(jobs_.running(),
                             [](const FileState* source) { return source->task->background; });
}

void Scheduler::cancel_chore() {
  for (FileState* source : jobs_.running()) {
    if (source->task->background) source->task.reset();
  }
}

void Scheduler::cache_all_units() {
  for (auto& [path, source] : build_.sources.all()) {
    if (should_cache(source)) jobs_.store_unit(source);
  }
}

void Scheduler::evict() {
  const auto is_over_limit = [&] { return build_.workers.memory() > build_.workers.memory_limit(); };
  if (is_over_limit()) build_.workers.end_retired();
  if (!is_over_limit()) return;
  std::vector<FileState*> sources = build_.sources.latest_edited_first();
  for (; !sources.empty() && is_over_limit(); sources.pop_back()) {
    FileState& source = *sources.back();
    if (!source.task || source.task->kind != TaskKind::edit) source.resident.reset();
  }
  while (is_over_limit() && build_.checkpoints.evict_one()) {
  }
}

bool Scheduler::should_cache(const FileState& source) const {
  return source.built && source.chores.checked && !source.chores.cached;
}

bool Scheduler::should_parse(const FileState& source) const {
  const bool resident_died = source.resident && !source.resident->is_alive();
  if (source.chores.has_better_header) return true;
  if (source.chores.parsed && !resident_died) return false;
  return !source.chores.checked || (!source.has_resident() && jobs_.deserves_resident(source) && has_room());
}

bool Scheduler::should_optimize(const FileState& source) const {
  return !build_.debugger && !source.chores.optimized && !build_.planner.is_optimized(source.path());
}

// Leaves a quarter of the limit for compiles, so that warming one file does not evict another.
bool Scheduler::has_room() const { return build_.workers.memory() < build_.workers.memory_limit() / 4 * 3; }

}  // namespace ara::server
