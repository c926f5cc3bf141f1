// Decides which globals, statics and thread-locals keep their values through an edit.
#pragma once

#include "compiler_server/pipeline/plan/classifier.hpp"

namespace ara::server {

struct VariablePlan {
  std::set<SymbolId> fresh;      // Variables to initialize: new ones, and those being reset.
  std::set<SymbolId> ended;      // Running variables to destroy: those being reset, and removed ones.
  std::set<SymbolId> forgotten;  // Statics deleted from their function. They live until the game stops.
  std::map<SymbolId, SymbolId> renamed;  // The same variable, from its old linker name to its new one.
  std::vector<std::string> replaced;  // Source names of the variables that are reset under a new linker name.
  std::set<std::string> reset_modules;
};

/// `dangling` is from pointers_left_dangling.
VariablePlan plan_variables(const UnitIndex& sources, const Running& running, const Difference& difference,
                            const Classification& edit, const std::set<DeclarationId>& dangling);

}  // namespace ara::server
