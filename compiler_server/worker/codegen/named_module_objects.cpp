// Compiles a NamedModule to an object: for a patch, for `eval`, or optimized.
#include "compiler_server/worker/codegen/lowering.hpp"
#include "compiler_server/worker/codegen/named_module.hpp"
#include "compiler_server/worker/frames/resumable.hpp"

namespace ara::worker {
using namespace llvm;
using clang::FunctionDecl;

namespace {

bool is_assigned(const Value& memory) {
  return any_of(memory.users(), [&](const User* user) {
    const auto* store = dyn_cast<StoreInst>(user);
    return store ? store->getPointerOperand() == &memory : isa<GEPOperator>(user) && is_assigned(*user);
  });
}

}  // namespace

void NamedModule::emit(ArrayRef<CompiledSymbol*> symbols, ObjectWriter& writer, bool is_edit) {
  StringMap<Hash> wanted;
  for (const CompiledSymbol* symbol : symbols) wanted[symbol->name] = symbol->hash;
  if (wanted.empty()) return;
  for (auto& [global, facts] : named_) {
    if (global->isDeclaration()) continue;
    if (!wanted.contains(global->getName())) {
      make_declaration(*global);
    } else if (const FunctionDecl* function = resumable(*global, facts)) {
      make_resumable(cast<Function>(*global), {function, *generator_.markers(), prints_},
                     wanted[global->getName()], is_edit);
    }
  }
  named_.clear();
  drop_unused(module_);
  const std::shared_ptr<CodeObject> object = writer.write(module_);
  for (CompiledSymbol* symbol : symbols) symbol->object = object;
}

std::shared_ptr<CodeObject> NamedModule::emit_snippet(StringRef entry,
                                                      function_ref<bool(SymbolId)> is_running) {
  std::vector<std::pair<WeakVH, const clang::NamedDecl*>> uninitialized;
  for (auto& [global, facts] : named_) {
    if (global->isDeclaration() || global->getName() == entry) continue;
    if (is_running(symbol_id(global->getName()))) {
      make_declaration(*global);
      continue;
    }
    global->setLinkage(GlobalValue::InternalLinkage);
    if ((facts.initializer || facts.per_thread ||
         (isa<GlobalVariable>(*global) && is_assigned(*global) && facts.origin &&
          facts.origin->isDefinedOutsideFunctionOrMethod())) &&
        facts.origin)
      uninitialized.emplace_back(global, facts.origin);
  }
  named_.clear();
  drop_unused(module_);
  for (const auto& [variable, decl] : uninitialized) {
    if (variable)
      tu_.error(decl->getLocation(),
                decl->getNameAsString() + " is not part of the running game, as no code uses it");
  }
  return tu_.failed() ? nullptr : ObjectWriter(module_.getTargetTriple(), /*optimized=*/false).write(module_);
}

void NamedModule::forget_definitions() {
  for (auto& [global, facts] : named_) make_declaration(*global);
}

std::shared_ptr<CodeObject> NamedModule::emit_optimized(const OptimizeJob& job,
                                                        std::vector<std::string>& functions) {
  for (auto& [global, facts] : named_) {
    if (global->isDeclaration()) continue;
    SymbolId id = symbol_id(global->getName());
    auto plain = job.symbols.find(id);
    auto* function = dyn_cast<Function>(global);
    if (plain == job.symbols.end()) {
      global->setLinkage(GlobalValue::InternalLinkage);
    } else if (job.kept_plain.contains(id)) {
      make_declaration(*global);
    } else if (facts.origin && facts.origin->hasAttr<clang::WeakAttr>()) {
      make_declaration(*global);  // Another file's definition may override this weak one.
    } else if (!function && plain->second == SymbolKind::constant) {
      cast<GlobalVariable>(global)->setLinkage(GlobalValue::AvailableExternallyLinkage);
    } else if (!function || function->isPresplitCoroutine() || is_thread_local_machinery(global->getName()) ||
               global->getName().ends_with(".init")) {
      make_declaration(*global);  // State and coroutine frames stay with the unoptimized code.
    } else if (job.entries.contains(id) || function->hasAddressTaken()) {
      functions.push_back(global->getName().str());
    } else {
      global->setLinkage(GlobalValue::InternalLinkage);
    }
  }
  named_.clear();
  keep_division_faults(module_);
  optimize(module_);
  return ObjectWriter(module_.getTargetTriple(), /*optimized=*/true).write(module_);
}

}  // namespace ara::worker
