#include "compiler_server/compile/compiler.hpp"

#include <algorithm>
#include <utility>

namespace ara::server {

void Compiler::advance() {
  std::vector<SourceState*> stale;
  for (const std::string& path : build_.sources.stale()) stale.push_back(&build_.sources.all().at(path));
  std::ranges::sort(stale, edited_later);
  for (SourceState* source : stale) {
    if (!source->task && attend_to(*source)) build_.sources.stale().erase(source->path());
  }
}

bool Compiler::is_busy() const {
  return !build_.sources.stale().empty() ||
         std::ranges::any_of(jobs_.running(),
                             [](const SourceState* source) { return !source->task->background; });
}

// False, here and in the next two, if the source has to wait.
bool Compiler::attend_to(SourceState& source) {
  if (!source.built && !std::exchange(source.cache_tried, true)) jobs_.load_unit(source);
  if (!source.built) return compile_in_full(source);

  const std::vector<std::string> changed =
      changed_inputs(build_.workspace, build_.program.unit(source.path())->inputs);
  if (changed.empty()) {
    build_.sources.clear_failure(source);
    return optimize_for_first_load(source);
  }
  const bool only_its_own_text = changed.size() == 1 && changed.front() == source.path();
  if (!only_its_own_text || !source.has_resident() || source.setbacks.edit_declined || build_.debugger) {
    return compile_in_full(source);
  }
  jobs_.edit(source);
  return true;
}

bool Compiler::optimize_for_first_load(SourceState& source) {
  if (build_.program.is_loaded() || build_.program.is_hot(source.setup.module) || !should_optimize(source) ||
      jobs_.load_optimized(source)) {
    return true;
  }
  if (!has_free_slot()) return false;
  jobs_.optimize(source, false);
  return true;
}

bool Compiler::compile_in_full(SourceState& source) {
  if (!has_free_slot()) return false;
  // An edit makes do with the headers that there are; a new file or new flags would have none.
  const std::optional<std::string> header =
      source.built ? std::nullopt : build_.headers.missing_for(source.setup);
  if (!header) {
    jobs_.parse(source, false);
    return true;
  }
  const auto builds_it = [&](const SourceState* other) { return other->task->header == *header; };
  if (std::ranges::any_of(jobs_.running(), builds_it)) return false;
  jobs_.precompile(source, *header, false);
  return true;
}

bool Compiler::has_free_slot() const {
  const auto takes_slot = [](const SourceState* source) { return source->task->kind != TaskKind::edit; };
  return std::cmp_less(std::ranges::count_if(jobs_.running(), takes_slot), build_.workers.job_limit());
}

bool Compiler::start_chore() {
  const std::vector<SourceState*> sources = build_.sources.latest_edited_first();
  for (SourceState* source : sources) {
    const bool parse = should_parse(*source);
    if (!parse && !source->has_resident()) continue;
    if (start_better_header(*source)) return true;
    if (parse) {
      jobs_.parse(*source, true);
      return true;
    }
  }
  for (SourceState* source : sources) {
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

bool Compiler::start_better_header(SourceState& source) {
  if (source.chores.precompiled) return false;
  const std::optional<std::string> header = build_.headers.missing_for(source.setup);
  if (header) jobs_.precompile(source, *header, true);
  source.chores.precompiled = !header;
  return header.has_value();
}

bool Compiler::has_chore() const {
  return std::ranges::any_of(jobs_.running(),
                             [](const SourceState* source) { return source->task->background; });
}

void Compiler::cancel_chore() {
  for (SourceState* source : jobs_.running()) {
    if (source->task->background) source->task.reset();
  }
}

void Compiler::cache_all_units() {
  for (auto& [path, source] : build_.sources.all()) {
    if (should_cache(source)) jobs_.store_unit(source);
  }
}

void Compiler::evict_residents() {
  if (build_.workers.memory() <= build_.workers.memory_limit()) return;
  std::vector<SourceState*> sources = build_.sources.latest_edited_first();
  for (; !sources.empty() && build_.workers.memory() > build_.workers.memory_limit(); sources.pop_back()) {
    SourceState& source = *sources.back();
    if (!source.task || source.task->kind != TaskKind::edit) source.resident.reset();
  }
}

bool Compiler::should_cache(const SourceState& source) const {
  return source.built && source.chores.checked && !source.chores.cached &&
         build_.program.unit(source.path())->exact_lines;
}

bool Compiler::should_parse(const SourceState& source) const {
  const bool resident_died = source.resident && !source.resident->is_alive();
  if (source.chores.parsed && !resident_died) return false;
  return !build_.program.unit(source.path())->exact_lines ||
         (!source.has_resident() && has_room_for_resident());
}

bool Compiler::should_optimize(const SourceState& source) const {
  return !build_.debugger && !source.chores.optimized && !build_.program.is_optimized(source.path());
}

// Leaves a quarter of the limit for compiles, so that warming one file does not evict another.
bool Compiler::has_room_for_resident() const {
  return build_.workers.memory() < build_.workers.memory_limit() / 4 * 3;
}

}  // namespace ara::server
