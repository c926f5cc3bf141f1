// Puts a linked patch into effect, between ticks: all of it, or none.
#pragma once

#include <functional>
#include <optional>

#include <span>
#include "host/process/image/destructors.hpp"
#include "host/process/patching/loader.hpp"
#include "host/process/patching/migrator.hpp"

namespace ara::host {

/// Old and new code are called through the same stubs, and a reinitialized variable keeps its storage. So the
/// commit flips to the old or the new version before each step, and old destructors see only old code and old
/// values.
class Commit {
 public:
  Commit(LinkedPatch& linked, Guard& guard, std::function<void(const Fault&)> on_fault);

  // load() and reload() record their outcome in the patch's verdict.

  /// The first load. `start` runs after the initializers, and throws to refuse the patch.
  void load(const std::function<void()>& start);
  /// Any later patch. An L1, an L2 and a silent patch have no migrators.
  void reload(std::span<Migrator* const> migrators);

 private:
  /// If the step faulted, refuses the patch and returns false.
  bool succeeds(const std::optional<Fault>& migration_step);
  /// Flips to the new code and runs its initializers. Returns false if one faulted.
  bool initialize();
  /// Destroys the new values, flips back to the old code, and reinitializes `destroyed_first`.
  void roll_back();
  void revive(const Destructor& ended);
  std::vector<Destructor> take_old_destructors(const std::vector<Variable>& variables) const;
  void run(const std::vector<Destructor>& destructors);
  void refuse(Diagnostic why);

  Patch& patch_;
  StagedPatch& staged_;
  Verdict& verdict_;
  Guard& guard_;
  std::function<void(const Fault&)> on_fault_;
  std::uint64_t first_new_destructor_ = 0;
  std::vector<Destructor> ended_early_;
};

/// Destroys the modules' variables that are still alive, newest first.
void destroy_all_variables(Guard& guard, const std::function<void(const Fault&)>& on_fault);

}  // namespace ara::host
