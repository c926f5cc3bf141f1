#include "compiler_server/pipeline/schedule/checkpoints.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "compiler_server/pipeline/cache/leading_includes.hpp"
#include "runtime/base/support/paths.hpp"

namespace ara::server {
namespace {

/// This many of the most recently used checkpoints keep forks ready, and are exempt from the memory limit.
constexpr std::size_t hot_checkpoints = 4;
constexpr std::size_t most_forks_ahead = 4;
/// This many checkpoints keep a fork that has already copied their pages, which saves an edit a few hundred
/// page faults. The next edit most likely needs the previous edit's checkpoint, or its root.
constexpr std::size_t unshared_checkpoints = 2;
constexpr std::array<std::string_view, 4> search_path_flags = {"-I", "-isystem", "-iquote", "-idirafter"};

Hash root_key(const CompileSetup& setup, const Unit& unit) {
  Hasher key;
  key.add(setup.precompiled_header)
      .add(setup.precompiled.leading)
      .add(unit.library_use.has_value())
      .add(setup.arguments.size());
  for (const auto* words : {&setup.arguments, &setup.watched}) {
    for (const std::string& word : *words) key.add(word);
  }
  // Clang drops a folder from its search path for good if it is missing at the start.
  bool names_folder = false;
  for (std::string_view word : setup.arguments) {
    const auto flag = std::ranges::find_if(search_path_flags,
                                           [&](std::string_view each) { return word.starts_with(each); });
    const bool is_flag = flag != search_path_flags.end();
    if (is_flag) word.remove_prefix(flag->size());
    std::error_code error;
    if (std::exchange(names_folder, is_flag && word.empty()) || is_flag)
      key.add(std::filesystem::exists(resolve(setup.root, word), error));
  }
  return key.value();
}

}  // namespace

std::unique_ptr<WorkerProcess> Checkpoint::take_fork() {
  has_unshared_fork = false;
  std::erase_if(forks, [](const std::unique_ptr<WorkerProcess>& fork) { return !fork->is_alive(); });
  if (forks.empty()) return worker->fork({});
  std::unique_ptr<WorkerProcess> fork = std::move(forks.front());
  forks.pop_front();
  return fork;
}

Checkpoint* Checkpoints::find(Hash key, Need need) {
  auto found = all_.find(key);
  if (found == all_.end()) return nullptr;
  Checkpoint& checkpoint = found->second;
  if ((checkpoint.state == Checkpoint::State::ready && !checkpoint.worker->is_alive()) ||
      !changed_inputs(workspace_, checkpoint.inputs).empty()) {
    all_.erase(found);
    return nullptr;
  }
  if (need == Need::now) checkpoint.used = Clock::now();
  checkpoint.is_awaited |= need == Need::now;
  return &checkpoint;
}

void Checkpoints::note_use(const CompileSetup& setup, const Unit& unit) {
  if (!unit.library_use) return;
  Use& use = uses_[root_key(setup, unit)];
  use.version += use.all.add(*unit.library_use);
}

/// Preloads the library declarations that the project uses. A fork does the loading, and replaces the root if
/// it succeeds. Returns true while the fork is working.
bool Checkpoints::preload(Hash root, Checkpoint& checkpoint) {
  const Use& use = uses_[root];
  if (checkpoint.preloaded == use.version) return false;
  const Hash key = Hasher().add(root).add(use.version).value();
  Checkpoint* loaded = find(key, Need::idle);
  if (!loaded) build(key, {.worker = checkpoint.take_fork()}, PreloadJob{use.all}, Need::idle);
  if (!loaded || loaded->state == Checkpoint::State::building) return true;
  if (loaded->state == Checkpoint::State::ready) {
    checkpoint.worker = std::move(loaded->worker);
    checkpoint.forks = std::move(loaded->forks);
    checkpoint.has_unshared_fork = loaded->has_unshared_fork;
    // Rebuild the root's descendants only after its first preload. Later preloads add little.
    if (checkpoint.preloaded == 0) forget_if([&](const Checkpoint& each) { return each.root == root; });
  }
  all_.erase(key);
  checkpoint.preloaded = use.version;
  return false;
}

std::optional<Checkpoints::Start> Checkpoints::start_for(const CompileSetup& setup, const Unit& unit,
                                                         Need need) {
  const Hash root = root_key(setup, unit);
  Start start{find(root, need)};
  if (!start.checkpoint) build(root, {.worker = workers_.take()}, OpenJob{setup}, need);
  if (!start.checkpoint || start.checkpoint->state == Checkpoint::State::building) return std::nullopt;
  if (start.checkpoint->state == Checkpoint::State::failed) return Start{};
  if (need == Need::idle && preload(root, *start.checkpoint)) return std::nullopt;

  const Preamble preamble = preamble_of(workspace_.contents(setup.source).text);
  const std::string folder(parent_of(setup.source));
  std::size_t parsed = 0;
  for (const Preamble::Cut& cut : preamble.cuts) {
    const Hash key =
        Hasher().add(root).add(folder).add(preamble.directives.substr(0, cut.in_directives)).value();
    Checkpoint* found = find(key, need);
    const bool is_last = &cut == &preamble.cuts.back();
    if (found && found->state == Checkpoint::State::ready) {
      start = {found, cut.in_source};
      parsed = cut.in_directives;
    } else if (is_last && (!found || found->state == Checkpoint::State::building)) {
      const PreambleJob job{folder, preamble.directives.substr(parsed, cut.in_directives - parsed)};
      Checkpoint& parent = *start.checkpoint;
      if (!found)
        build(key,
              {.worker = parent.take_fork(),
               .root = root,
               .sections = parent.sections,
               .warnings = parent.warnings},
              job, need);
      return std::nullopt;
    }
  }
  // After a failure, the source's own parse reads those headers, and reports the error with the right
  // includer.
  return start;
}

void Checkpoints::build(Hash key, Checkpoint start, const Job& job, Need need) {
  Checkpoint& checkpoint = all_[key] = std::move(start);
  checkpoint.is_awaited = need == Need::now;
  if (checkpoint.is_awaited) checkpoint.used = Clock::now();
  checkpoint.worker->run(job,
                         [this, &checkpoint](JobOutcome outcome) { finish(checkpoint, std::move(outcome)); });
}

void Checkpoints::finish(Checkpoint& checkpoint, JobOutcome outcome) {
  JobResult* result = std::get_if<JobResult>(&outcome);
  // The inputs are compared with the workspace, here and in find(), so only admitted changes count.
  if (result) checkpoint.inputs = std::move(result->survey.inputs);
  if (result && result->status == JobStatus::done && changed_inputs(workspace_, checkpoint.inputs).empty()) {
    checkpoint.state = Checkpoint::State::ready;
    checkpoint.sections = planner_.take_sections(result->survey);
    std::ranges::move(result->diagnostics, std::back_inserter(checkpoint.warnings));
  } else {
    checkpoint.state = Checkpoint::State::failed;
    for (auto& [path, hash] : checkpoint.inputs) hash = workspace_.contents(path).hash;
    workers_.retire(std::move(checkpoint.worker));
  }
  on_built_();
}

std::size_t Checkpoints::building(Need need) const {
  return std::ranges::count_if(all_, [&](const auto& entry) {
    return entry.second.state == Checkpoint::State::building &&
           (entry.second.is_awaited || need == Need::idle);
  });
}

void Checkpoints::forget_if(const std::function<bool(const Checkpoint&)>& is_outdated) {
  for (auto entry = all_.begin(); entry != all_.end();) {
    Checkpoint& checkpoint = entry->second;
    if (!is_outdated(checkpoint)) {
      ++entry;
      continue;
    }
    if (checkpoint.state == Checkpoint::State::ready) workers_.retire(std::move(checkpoint.worker));
    for (std::unique_ptr<WorkerProcess>& fork : checkpoint.forks) workers_.retire(std::move(fork));
    entry = all_.erase(entry);
  }
}

void Checkpoints::header_changed(const std::string& path) {
  forget_if([&](const Checkpoint& each) {
    return each.inputs.contains(path) || each.state == Checkpoint::State::failed ||
           (each.state == Checkpoint::State::building && each.root != 0);
  });
}

void Checkpoints::forget_headers() {
  forget_if([](const Checkpoint& each) { return each.root != 0 || each.state == Checkpoint::State::failed; });
}

void Checkpoints::forget_all() {
  forget_if([](const Checkpoint&) { return true; });
}

std::vector<Checkpoint*> Checkpoints::latest_first() {
  std::vector<Checkpoint*> ready;
  for (auto& [key, checkpoint] : all_) {
    if (checkpoint.state == Checkpoint::State::ready) ready.push_back(&checkpoint);
  }
  std::ranges::sort(ready, std::greater(),
                    [](const Checkpoint* each) { return std::pair(each->used, each->root == 0); });
  return ready;
}

void Checkpoints::fork_ahead() {
  const bool is_over_limit = workers_.memory() > workers_.memory_limit();
  const bool has_room = workers_.memory() < workers_.memory_limit() / 3 * 2;
  std::size_t rank = 0;
  for (Checkpoint* checkpoint : latest_first()) {
    const std::size_t wanted = rank < hot_checkpoints ? std::min(workers_.job_limit(), most_forks_ahead) : 0;
    const bool is_likely = rank++ < unshared_checkpoints;
    if ((!is_likely || is_over_limit) && checkpoint->has_unshared_fork) checkpoint->take_fork();
    if (is_likely && has_room && !checkpoint->has_unshared_fork && checkpoint->worker->is_alive()) {
      checkpoint->forks.push_front(checkpoint->worker->fork({.warm_up = true, .unshare = true}));
      checkpoint->has_unshared_fork = true;
    }
    while (checkpoint->forks.size() > wanted) checkpoint->forks.pop_back();
    while (checkpoint->forks.size() < wanted && checkpoint->worker->is_alive())
      checkpoint->forks.push_back(checkpoint->worker->fork({.warm_up = true}));
  }
}

bool Checkpoints::evict_one() {
  const std::vector<Checkpoint*> ready = latest_first();
  return ready.size() > hot_checkpoints &&
         std::erase_if(all_, [&](const auto& entry) { return &entry.second == ready.back(); }) > 0;
}

}  // namespace ara::server
