// Decides an edit's reload level, and names the declaration that decided it. Has no side effects.
#pragma once

#include "compiler_server/pipeline/plan/stored_lambdas.hpp"

namespace ara::server {

struct Classification {
  Level level = Level::bodies;
  std::string reason;
  std::set<DeclarationId> changed_types;  // Types and lambdas whose live objects do not match the new code.
  Forwards forwards;                      // For the stored lambdas whose bodies were edited.
  bool code_changed = false;              // The code of a running symbol has changed.
  bool layout_changed = false;
  bool closure_changed = false;
  bool coroutine_changed = false;
  bool pointer_retyped = false;  // A function whose address was taken has another return type.
};

Classification classify(const Difference& difference, const Running& running);

}  // namespace ara::server
