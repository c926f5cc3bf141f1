// Compiles what the fast path has parsed, with whatever else it needs that the player lacks.
#pragma once

#include "compiler_server/worker/live_functions.hpp"
#include "compiler_server/worker/symbols.hpp"

namespace ara::worker {

class EditCompiler {
 public:
  EditCompiler(Session& session, Fingerprints& prints);

  /// Does ahead of the next compile() all that does not depend on the edit, and frees what the last one made.
  void prepare(const Unit& unit);
  /// Completes a change that has its edited bodies and its declarations. Throws Declined.
  void compile(const std::vector<clang::FunctionDecl*>& edited, std::size_t first_finished, const Unit& unit,
               UnitChange& change);

 private:
  llvm::Module& generate(llvm::ArrayRef<clang::Decl*> fed, std::size_t first_finished, const Unit& unit);
  void describe(Symbols symbols, const Unit& unit, UnitChange& change) const;
  void remove_outdated(const std::unordered_set<SymbolId>& reached, UnitChange& change) const;

  Session& session_;
  Fingerprints& prints_;
  LiveFunctions& live_;
  std::vector<clang::Decl*> always_inlined_;  // Never live, so having them at hand saves a round.

  // The unit's symbols and declarations, by each function or local type that owns them.
  std::unordered_multimap<DeclarationId, std::pair<SymbolId, const Symbol*>> owned_symbols_;
  std::unordered_multimap<DeclarationId, DeclarationId> owned_declarations_;

  std::optional<Generator> generator_;
  std::optional<ObjectWriter> writer_;  // Last: it refers to the generator's module.
};

}  // namespace ara::worker
