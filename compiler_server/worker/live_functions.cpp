#include "compiler_server/worker/live_functions.hpp"

#include <clang/Serialization/ASTReader.h>
#include <llvm/Support/SaveAndRestore.h>

#include "compiler_server/worker/closures.hpp"

namespace ara::worker {
using namespace clang;

LiveFunctions::LiveFunctions(Session& session, Fingerprints& prints)
    : MultiplexExternalSemaSource(llvm::makeIntrusiveRefCnt<ExternalSemaSource>(),
                                  llvm::makeIntrusiveRefCnt<ExternalSemaSource>()),
      session_(session),
      prints_(prints) {
  if (IntrusiveRefCntPtr<ASTReader> reader = session.compiler().getASTReader()) AddSource(reader);
}

LiveFunctions& LiveFunctions::install(Session& session, Fingerprints& prints) {
  IntrusiveRefCntPtr<LiveFunctions> source(new LiveFunctions(session, prints));
  session.context().setExternalSource(source);
  source->incrementGeneration(session.context());  // At 0, no declaration's history would be looked up.
  return *source;
}

llvm::Module* LiveFunctions::leave_out(const Unit& unit, ArrayRef<Decl*> needed,
                                       llvm::function_ref<llvm::Module*()> generate) {
  needed_.clear();
  for (const Decl* decl : needed) needed_.insert(decl->getCanonicalDecl());
  llvm::SaveAndRestore<const Unit*> active(unit_, &unit);
  return generate();
}

/// The function's symbol, if no edit to a body can give that name to other code.
std::optional<SymbolId> LiveFunctions::lasting_symbol(const FunctionDecl* function) {
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  // A virtual function's thunks are generated with it, and may not be live.
  if (session_.log().in_project(function) || !function->isExternallyVisible() || function->isTemplated() ||
      function->hasAttr<AlwaysInlineAttr>() || (method && method->isVirtual())) {
    return std::nullopt;
  }
  std::string name = prints_.linker_name(function);
  return closures_in(name).empty() ? std::optional(hash_of(name)) : std::nullopt;
}

ExternalASTSource::ExtKind LiveFunctions::hasExternalDefinitions(const Decl* decl) {
  const auto* function = dyn_cast<FunctionDecl>(decl->getCanonicalDecl());
  if (unit_ && function && !needed_.contains(function)) {
    if (!symbols_.contains(function))
      symbols_.try_emplace(function, lasting_symbol(cast<FunctionDecl>(decl)));
    std::optional<SymbolId> symbol = symbols_.lookup(function);
    if (symbol && unit_->symbols.contains(*symbol)) return EK_Always;
  }
  return MultiplexExternalSemaSource::hasExternalDefinitions(decl);
}

}  // namespace ara::worker
