// Carries one kind of state, such as the world, across a patch that changes layouts.
#pragma once

#include <optional>

#include "runtime/base/support/guard.hpp"
#include "runtime/protocol/patch.hpp"

namespace ara::host {

/// A commit calls read, build, retire and publish, in that order, finishing each step for all its migrators
/// before the next. It flips to the old or the new code before each step. If a read, a build or an
/// initializer faults, the remaining steps are skipped, and cancel is called on each migrator whose read was
/// called.
class Migrator {
 public:
  virtual ~Migrator() = default;

  /// With the old code: reads the values that must move.
  virtual std::optional<Fault> read(const Patch& patch) = 0;
  /// With the new code, after its initializers: builds the new values beside the old.
  virtual std::optional<Fault> build() = 0;
  /// With the old code: destroys the old values. From here on the patch cannot be refused.
  virtual void retire() = 0;
  /// With the new code: puts the new values in place, and says what changed.
  virtual std::vector<Migration> publish() = 0;
  /// With the old code: drops whatever read and build made.
  virtual void cancel() = 0;
};

}  // namespace ara::host
