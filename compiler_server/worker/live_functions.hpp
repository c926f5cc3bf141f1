// Keeps Clang from generating the library functions that the player already has. They are most of what an
// edited body reaches, and would only be dropped again.
#pragma once

#include <clang/Sema/MultiplexExternalSemaSource.h>

#include "compiler_server/worker/fingerprints.hpp"

namespace ara::worker {

/// Clang asks its source of precompiled declarations whether a function is defined elsewhere. This stands in
/// front of that source, for the rest of the session.
class LiveFunctions : public clang::MultiplexExternalSemaSource {
 public:
  /// The session owns the result.
  static LiveFunctions& install(Session& session, Fingerprints& prints);

  /// Runs `generate` with the unit's library functions taken as defined elsewhere, except for `needed`.
  llvm::Module* leave_out(const Unit& unit, llvm::ArrayRef<clang::Decl*> needed,
                          llvm::function_ref<llvm::Module*()> generate);

  ExtKind hasExternalDefinitions(const clang::Decl* decl) override;

 private:
  LiveFunctions(Session& session, Fingerprints& prints);
  std::optional<SymbolId> lasting_symbol(const clang::FunctionDecl* function);

  Session& session_;
  Fingerprints& prints_;
  llvm::DenseMap<const clang::Decl*, std::optional<SymbolId>> symbols_;
  const Unit* unit_ = nullptr;  // Only within leave_out(), as is `needed_`.
  llvm::DenseSet<const clang::Decl*> needed_;
};

}  // namespace ara::worker
