#include "compiler_server/worker/frontend/instantiator.hpp"

#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>
#include <llvm/Support/SaveAndRestore.h>

namespace ara::worker {
using namespace clang;

/// Sema instantiates a constexpr function as soon as it is named, in case it has to be evaluated. Since C++20
/// that covers most of the standard library. This observer makes Sema skip the body, which is instantiated
/// when something, such as the constant evaluator, first reads it.
class Instantiator::Observer : public TemplateInstantiationCallback {
 public:
  explicit Observer(Instantiator& owner) : owner_(owner) {}

  void initialize(const Sema&) override {}
  void finalize(const Sema&) override {}

  void atTemplateBegin(const Sema&, const Sema::CodeSynthesisContext& step) override {
    FunctionDecl* function = function_of(step);
    if (FunctionDecl* pattern = function ? pattern_of(function) : nullptr) {
      const bool demanded = function->getCanonicalDecl() == owner_.demanded_;
      pattern->setHasSkippedBody(!demanded &&
                                 function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation);
    }
  }

  void atTemplateEnd(const Sema&, const Sema::CodeSynthesisContext& step) override {
    FunctionDecl* function = function_of(step);
    FunctionDecl* pattern = function ? pattern_of(function) : nullptr;
    if (!pattern) return;
    pattern->setHasSkippedBody(false);
    if (!function->hasSkippedBody()) return;
    function->setHasSkippedBody(false);
    owner_.tu_.external_source().defer_body(function);
    owner_.waiting_[function->getCanonicalDecl()] = {function, step.PointOfInstantiation, true};
  }

 private:
  static FunctionDecl* function_of(const Sema::CodeSynthesisContext& step) {
    if (step.Kind != Sema::CodeSynthesisContext::TemplateInstantiation) return nullptr;
    auto* function = dyn_cast_or_null<FunctionDecl>(step.Entity);
    return function && function->isConstexpr() && !function->isConsteval() ? function : nullptr;
  }

  /// The function's template pattern. Null unless it is in a library and callers can do without its body.
  FunctionDecl* pattern_of(FunctionDecl* function) const {
    FunctionDecl* pattern = function->getTemplateInstantiationPattern();
    const bool can_wait = pattern && pattern->doesThisDeclarationHaveABody() && !pattern->isDefaulted() &&
                          !pattern->getDeclaredReturnType()->getContainedDeducedType() &&
                          !function->getParentFunctionOrMethod() && !owner_.tu_.log().in_project(pattern);
    return can_wait ? pattern : nullptr;
  }

  Instantiator& owner_;
};

Instantiator::Instantiator(TranslationUnit& tu) : tu_(tu) {
  tu.sema().TemplateInstCallbacks.push_back(std::make_unique<Observer>(*this));
  tu.external_source().make_body = [this](FunctionDecl* function) {
    instantiate(function);
    return function->getBody();
  };
}

void Instantiator::take_pending() {
  Sema& sema = tu_.sema();
  while (!sema.PendingInstantiations.empty() || (!tu_.failed() && sema.DefineUsedVTables())) {
    for (auto [decl, place] : std::exchange(sema.PendingInstantiations, {})) {
      if (auto* function = dyn_cast<FunctionDecl>(decl)) {
        if (!function->isDefined()) waiting_[function->getCanonicalDecl()] = {function, place};
      } else {
        sema.PendingInstantiations.emplace_back(decl, place);
      }
    }
    sema.PerformPendingInstantiations();
  }
}

void Instantiator::instantiate(const FunctionDecl* wanted) {
  auto found = waiting_.find(wanted->getCanonicalDecl());
  if (found == waiting_.end()) return;
  const Request request = found->second;
  waiting_.erase(found);
  if (request.deferred) request.function->setBody(nullptr);
  llvm::SaveAndRestore<const Decl*> demanded(demanded_, wanted->getCanonicalDecl());
  request.function->setInstantiationIsPending(false);
  tu_.sema().InstantiateFunctionDefinition(request.place, request.function, /*Recursive=*/false,
                                           /*DefinitionRequired=*/false,
                                           /*AtEndOfTU=*/!request.deferred);
}

}  // namespace ara::worker
