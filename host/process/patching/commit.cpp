#include "host/process/patching/commit.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "host/process/image/thread_storage.hpp"
#include "host/process/patching/loss_warnings.hpp"
#include "host/process/patching/module_guard.hpp"
#include "runtime/base/support/append.hpp"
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

void Commit::load(const std::function<void()>& start) {
  if (!initialize()) return roll_back();
  try {
    start();
  } catch (const std::runtime_error& error) {
    refuse({.message = error.what()});
    roll_back();
  }
}

void Commit::reload(std::span<Migrator* const> migrators) {
  std::optional<trace::Span> span;
  if (!migrators.empty()) span.emplace("migrate");
  std::size_t begun = 0;
  const auto read = [&](Migrator* migrator) { return ++begun, succeeds(migrator->read(patch_)); };
  const auto build = [&](Migrator* migrator) { return succeeds(migrator->build()); };
  if (std::ranges::all_of(migrators, read) && !(initialize() && std::ranges::all_of(migrators, build)))
    roll_back();
  if (verdict_.outcome != Outcome::applied) {
    for (Migrator* migrator : migrators.first(begun) | std::views::reverse) migrator->cancel();
    return;
  }

  // Nothing below can refuse the patch.
  const std::vector<Destructor> old_values = take_old_destructors(staged_.destroyed);
  if (migrators.empty() && old_values.empty()) return;
  staged_.swaps.flip();
  for (Migrator* migrator : migrators) migrator->retire();
  run(old_values);
  staged_.swaps.flip();
  for (Migrator* migrator : migrators) append(verdict_.report.migrations, migrator->publish());
  for (const Migration& migration : verdict_.report.migrations)
    append(verdict_.report.diagnostics, loss_warnings(migration));
}

bool Commit::succeeds(const std::optional<Fault>& migration_step) {
  if (migration_step) refuse(failed_migration(*migration_step));
  return !migration_step;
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
  // A static local is initialized again by its function's next call, once its guard is cleared.
  const bool lazy = variable.is_local_static && ended.guard != nullptr;
  bool alive = lazy || ended.initializer != nullptr;
  if (alive) {
    variable.restore_image();
    if (ended.guard != nullptr) *ended.guard = 0;
    if (!lazy) alive = !run_initializer(ended.initializer, guard_);
  }
  verdict_.report.diagnostics.push_back(
      {.severity = Severity::warning,
       .message = variable.name + " had already been destroyed, and " +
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
  // Repeat, because a destructor can initialize a static, which registers another destructor.
  for (auto batch = take_all(); !batch.empty(); batch = take_all()) run_destructors(batch, guard, on_fault);
  release_thread_copies();
}

}  // namespace ara::host
