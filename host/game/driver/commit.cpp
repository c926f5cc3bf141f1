#include "host/game/driver/commit.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "host/game/driver/module_guard.hpp"
#include "host/process/image/thread_storage.hpp"
#include "runtime/base/trace/trace.hpp"

namespace ara::host {
namespace {

void run_destructors(const std::vector<Destructor>& destructors, Guard& guard,
                     const std::function<void(const Fault&)>& on_fault) {
  for (const Destructor& destructor : destructors) {
    if (auto fault = guard.run([&] { destructor.function(destructor.argument); })) {
      fault->name = "the destructor of a global";
      on_fault(*fault);
    }
  }
}

std::optional<Fault> run_initializer(void (*initializer)(), Guard& guard) {
  set_running_initializer(initializer);
  std::optional<Fault> fault = guard.run(initializer);
  set_running_initializer(nullptr);
  return fault;
}

SwapRequest swap_request(Patch& patch) {
  SwapRequest request{.schema = std::move(*patch.schema), .changed_types = patch.changed_types};
  for (const ModuleChange& module : patch.report.modules) request.modules.push_back(module.name);
  return request;
}

Diagnostic failed_migration(const Fault& fault) {
  return diagnose(fault.name.empty() ? "the migration failed" : "the migration failed in " + fault.name,
                  fault);
}

}  // namespace

Commit::Commit(LinkedPatch& linked, Guard& guard, std::function<void(const Fault&)> on_fault)
    : patch_(linked.patch),
      staged_(linked.staged),
      verdict_(linked.verdict),
      guard_(guard),
      on_fault_(std::move(on_fault)) {}

void Commit::load(const std::function<void()>& start_game) {
  if (!initialize()) return roll_back();
  try {
    start_game();
  } catch (const std::runtime_error& error) {
    refuse({.message = error.what()});
    roll_back();
  }
}

void Commit::patch() {
  if (!initialize()) return roll_back();
  const std::vector<Destructor> old_values = take_old_destructors(staged_.destroyed);
  if (old_values.empty()) return;
  staged_.swaps.flip();
  run(old_values);
  staged_.swaps.flip();
}

void Commit::swap(Game& game) {
  const trace::Span span("migrate");
  if (const auto fault = game.begin_swap(swap_request(patch_))) {
    refuse(failed_migration(*fault));
    return game.cancel_swap();
  }
  if (initialize()) {
    if (const auto fault = game.build_swap()) refuse(failed_migration(*fault));
  }
  if (verdict_.outcome != Outcome::applied) {
    roll_back();
    return game.cancel_swap();
  }
  // Nothing below can refuse the patch.
  staged_.swaps.flip();
  game.retire_swap();
  run(take_old_destructors(staged_.destroyed));
  staged_.swaps.flip();
  verdict_.report.migrations = game.finish_swap();
}

bool Commit::initialize() {
  const trace::Span span("initialize");
  first_new_destructor_ = next_destructor_sequence();
  ended_early_ = take_old_destructors(staged_.destroyed_first);
  run(ended_early_);
  first_new_destructor_ = next_destructor_sequence();

  staged_.swaps.flip();
  for (const Initializer initializer : staged_.initializers) {
    if (const auto fault = run_initializer(initializer, guard_)) {
      refuse(diagnose("the initializer of a global failed", *fault));
      return false;
    }
  }
  return true;
}

void Commit::roll_back() {
  const std::unordered_set<void*> defined(staged_.defined_variables.begin(), staged_.defined_variables.end());
  run(take_destructors([&](const Destructor& destructor) {
    const bool of_this_patch = destructor.variable == nullptr || defined.contains(destructor.variable);
    return of_this_patch && destructor.sequence >= first_new_destructor_;
  }));
  staged_.swaps.flip();

  std::unordered_set<void*> revived;
  for (const Destructor& ended : std::views::reverse(ended_early_)) {
    if (revived.insert(ended.variable).second) revive(ended);
  }
}

void Commit::revive(const Destructor& ended) {
  const Variable& variable = *std::ranges::find(staged_.destroyed_first, ended.variable, &Variable::address);
  // A function's static comes back by itself, when the function next finds its guard clear.
  const bool lazy = variable.name.starts_with("_ZZ") && ended.guard != nullptr;
  bool alive = lazy || ended.initializer != nullptr;
  if (alive) {
    variable.restore_image();
    if (ended.guard != nullptr) *ended.guard = 0;
    if (!lazy) alive = !run_initializer(ended.initializer, guard_);
  }
  verdict_.report.diagnostics.push_back(
      {.severity = Severity::warning,
       .message = display_name(variable.name) + " had already been destroyed, and " +
                  (alive ? "starts again from its previous initializer"
                         : "could not be initialized again: do not use it until a reload is applied")});
}

std::vector<Destructor> Commit::take_old_destructors(const std::vector<Variable>& variables) const {
  if (variables.empty()) return {};
  std::unordered_set<void*> addresses;
  for (const Variable& variable : variables) addresses.insert(variable.address);
  return take_destructors([&](const Destructor& destructor) {
    return destructor.sequence < first_new_destructor_ && addresses.contains(destructor.variable);
  });
}

void Commit::run(const std::vector<Destructor>& destructors) {
  run_destructors(destructors, guard_, on_fault_);
}

void Commit::refuse(Diagnostic why) {
  verdict_.outcome = Outcome::refused;
  verdict_.report.diagnostics.push_back(std::move(why));
}

void destroy_all_variables(Guard& guard, const std::function<void(const Fault&)>& on_fault) {
  const auto take_all = [] { return take_destructors([](const Destructor&) { return true; }); };
  // A destructor can be the first to use a static.
  for (auto batch = take_all(); !batch.empty(); batch = take_all()) run_destructors(batch, guard, on_fault);
  release_thread_copies();
}

}  // namespace ara::host
