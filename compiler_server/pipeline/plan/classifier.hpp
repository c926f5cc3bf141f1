// Decides an edit's level, and names the declaration that decided it. Touches nothing.
#pragma once

#include "compiler_server/pipeline/plan/difference.hpp"

namespace ara::server {

struct Classification {
  Level level = Level::bodies;
  std::string reason;
  std::set<DeclarationId> changed_types;  // Live objects of these no longer fit the code. Lambdas too.
  bool code_changed = false;              // Of a symbol that was running.
  bool layout_changed = false;
  bool closure_changed = false;
  bool coroutine_changed = false;
  bool pointer_retyped = false;  // A function whose address was taken has another return type.
};

Classification classify(const Difference& difference, const Running& running);

}  // namespace ara::server
