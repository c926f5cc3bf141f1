// What the server has said of the symbols that exist already, for one GenerateJob.
#pragma once

#include "compiler_server/worker/identity/fingerprints.hpp"

namespace ara::worker {

class KnownSymbols {
 public:
  /// The job must outlive it.
  KnownSymbols(const GenerateJob& job, Fingerprints& prints);

  bool is_stale(SymbolId id) const { return stale_.contains(id); }
  bool unit_has(SymbolId id) const { return is_stale(id) || find_live(id) != nullptr; }
  /// Whether only other files have it.
  bool can_borrow(SymbolId id) const {
    return !unit_has(id) && std::ranges::binary_search(job_.libraries, id);
  }
  /// Whether the game has it, as the source now is.
  bool is_live(SymbolId id) const { return !is_stale(id) && (unit_has(id) || can_borrow(id)); }
  bool is_live(const clang::NamedDecl* decl);
  /// Whether the server has this very code.
  bool has_code(const Symbol& symbol) const;

  /// From now on the function does not count as live: a constructor may be in one of its variants only.
  /// Returns whether it did.
  bool generate_anyway(const clang::FunctionDecl* function);

 private:
  const KnownSymbol* find_live(SymbolId id) const;

  const GenerateJob& job_;
  Fingerprints& prints_;
  llvm::DenseMap<SymbolId, Hash> stale_;  // Each with its Symbol::code().
  llvm::DenseMap<const clang::Decl*, bool> live_;
};

}  // namespace ara::worker
