// Puts a linked patch into effect, between ticks: all of it, or none.
#pragma once

#include <functional>
#include <optional>

#include <span>
#include "host/process/image/destructors.hpp"
#include "host/process/patching/loader.hpp"
#include "host/process/patching/migrator.hpp"

namespace ara::host {

/// Old and new code share their addresses, and a variable that is initialized again keeps its storage. So the
/// commit flips between old and new for each step, and old destructors meet only old code and old values.
class Commit {
 public:
  Commit(LinkedPatch& linked, Guard& guard, std::function<void(const Fault&)> on_fault);

  // Each leaves its outcome in the patch's verdict.

  /// The first load. `start` runs after the initializers, and throws to refuse the patch.
  void load(const std::function<void()>& start);
  /// Any later patch. An L1, an L2 and a silent patch have no migrators.
  void reload(std::span<Migrator* const> migrators);

 private:
  /// False, and the patch is refused, if the step faulted.
  bool succeeds(const std::optional<Fault>& migration_step);
  /// Goes over to the new code. False if an initializer faulted.
  bool initialize();
  /// From the new code back to the old, as if the patch had never come.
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
