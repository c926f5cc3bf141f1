// Decides which globals, statics and thread-locals keep their values through an edit.
#pragma once

#include "compiler_server/program/classifier.hpp"

namespace ara::server {

struct VariablePlan {
  std::set<SymbolId> fresh;      // To initialize: new ones, and those that start again.
  std::set<SymbolId> ended;      // Running ones whose values end: those that start again, and removed ones.
  std::set<SymbolId> forgotten;  // Statics that their function has lost. They last until the game stops.
  std::set<std::string> reset_modules;
};

VariablePlan plan_variables(const Sources& sources, const Running& running, const Difference& difference,
                            const Classification& edit);

inline bool is_state(const Symbol& symbol) {
  return symbol.kind == SymbolKind::variable || symbol.kind == SymbolKind::per_thread;
}

}  // namespace ara::server
