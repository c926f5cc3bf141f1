// Decides which globals, statics and thread-locals keep their values through an edit.
#pragma once

#include "compiler_server/pipeline/plan/classifier.hpp"

namespace ara::server {

struct VariablePlan {
  std::set<SymbolId> fresh;      // To initialize: new ones, and those that start again.
  std::set<SymbolId> ended;      // Running ones whose values end: those that start again, and removed ones.
  std::set<SymbolId> forgotten;  // Statics that their function has lost. They last until the game stops.
  std::map<SymbolId, SymbolId> renamed;  // The same variable, from its old linker name to its new one.
  std::vector<std::string> replaced;  // By the user's name: those that start again under a new linker name.
  std::set<std::string> reset_modules;
};

/// `dangling` is from pointers_left_dangling.
VariablePlan plan_variables(const UnitIndex& sources, const Running& running, const Difference& difference,
                            const Classification& edit, const std::set<DeclarationId>& dangling);

}  // namespace ara::server
