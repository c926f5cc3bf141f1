#include "compiler_server/worker/codegen/demand.hpp"

namespace ara::worker {
using namespace clang;

/// Finds the definitions that code uses. It may miss some: those show up in the IR, at the cost of another
/// round.
class Demand::Walker : public DynamicRecursiveASTVisitor {
 public:
  explicit Walker(Demand& demand) : demand_(demand) {
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(Decl* decl) override {
    if (!decl || decl->isTemplated()) return true;
    auto* function = dyn_cast<FunctionDecl>(decl);
    if (function && !function->doesThisDeclarationHaveABody()) return true;
    const auto* variable = dyn_cast<VarDecl>(decl);
    if (function || (variable && variable->isFileVarDecl())) {
      // Implicit members are added where they are used, not with their class.
      if (decl != root && decl->isImplicit()) return true;
      if (!demand_.defined_.insert(decl).second) return true;
      demand_.definitions.push_back(decl);
    }
    return DynamicRecursiveASTVisitor::TraverseDecl(decl);
  }

  bool TraverseTypeLoc(TypeLoc, bool) override { return true; }
  bool TraverseCXXDefaultInitExpr(CXXDefaultInitExpr* field) override {
    return TraverseStmt(field->getExpr());
  }
  bool TraverseLambdaExpr(LambdaExpr* lambda) override {
    for (Expr* capture : lambda->capture_inits()) TraverseStmt(capture);
    return TraverseDecl(lambda->getCallOperator());
  }

  bool VisitDeclRefExpr(DeclRefExpr* reference) override {
    return reference->isNonOdrUse() || use(reference->getDecl());
  }
  bool VisitMemberExpr(MemberExpr* member) override {
    return member->isNonOdrUse() || use(member->getMemberDecl());
  }
  bool VisitCXXConstructExpr(CXXConstructExpr* call) override {
    return use(call->getConstructor()) && destroy(call->getType());
  }
  bool VisitCXXInheritedCtorInitExpr(CXXInheritedCtorInitExpr* call) override {
    return use(call->getConstructor());
  }
  bool VisitCXXBindTemporaryExpr(CXXBindTemporaryExpr* temporary) override {
    return destroy(temporary->getType());
  }
  bool VisitInitListExpr(InitListExpr* list) override { return TraverseStmt(list->getArrayFiller()); }
  bool VisitCXXNewExpr(CXXNewExpr* call) override {
    return use(call->getOperatorNew()) && use(call->getOperatorDelete());
  }
  bool VisitCXXDeleteExpr(CXXDeleteExpr* call) override {
    return use(call->getOperatorDelete()) && destroy(call->getDestroyedType());
  }
  bool VisitVarDecl(VarDecl* variable) override { return destroy(variable->getType()); }
  bool VisitCXXDestructorDecl(CXXDestructorDecl* destructor) override {
    for (const CXXBaseSpecifier& base : destructor->getParent()->bases()) destroy(base.getType());
    for (const FieldDecl* field : destructor->getParent()->fields()) destroy(field->getType());
    return true;
  }

  const Decl* root = nullptr;

 private:
  bool use(const ValueDecl* decl) {
    if (decl) demand_.add_used(decl);
    return true;
  }

  bool destroy(QualType type) {
    const CXXRecordDecl* record =
        type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    return !record || !record->hasDefinition() || record->hasTrivialDestructor() ||
           use(record->getDestructor());
  }

  Demand& demand_;
};

Demand::Demand(TranslationUnit& tu, Instantiator& instantiator, KnownSymbols& known,
               std::function<void()> name_closures)
    : tu_(tu), instantiator_(instantiator), known_(known), name_closures_(std::move(name_closures)) {}

void Demand::add_written(Decl* decl) { unwalked_.push_back(decl); }

void Demand::add_used(const ValueDecl* decl) {
  const auto* variable = dyn_cast<VarDecl>(decl);
  if (!isa<FunctionDecl>(decl) && !(variable && variable->isFileVarDecl())) return;
  if (!decl->isTemplated() && seen_.insert(decl->getCanonicalDecl()).second) used_.push_back(decl);
}

bool Demand::add_missing(const ValueDecl* decl) {
  const auto* function = dyn_cast<FunctionDecl>(decl);
  const bool was_left_out = function && known_.generate_anyway(function);
  const std::size_t before = unwalked_.size();
  add_definition(decl);
  return unwalked_.size() > before && (was_left_out || !defined_.contains(unwalked_.back()));
}

void Demand::add_definition(const ValueDecl* decl) {
  if (const auto* function = dyn_cast<FunctionDecl>(decl)) {
    // Another file, or the standard library's binary, has what is declared `extern template`.
    if (function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration &&
        !function->hasAttr<AlwaysInlineAttr>() && !function->hasAttr<ExcludeFromExplicitInstantiationAttr>())
      return;
    instantiator_.instantiate(function);
    const FunctionDecl* definition = nullptr;
    if (!function->isDefined(definition)) return;
    if (definition->hasSkippedBody()) throw Declined{"the edit needs a body that was skipped"};
    if (definition->doesThisDeclarationHaveABody())
      unwalked_.push_back(const_cast<FunctionDecl*>(definition));
  } else if (const VarDecl* definition = cast<VarDecl>(decl)->getDefinition()) {
    if (tu_.context().GetGVALinkageForVariable(definition) != GVA_AvailableExternally)
      unwalked_.push_back(const_cast<VarDecl*>(definition));
  }
}

void Demand::follow() {
  Walker walker(*this);
  while ((!used_.empty() || !unwalked_.empty()) && !tu_.failed()) {
    for (Decl* decl : std::exchange(unwalked_, {})) {
      walker.root = decl;
      walker.TraverseDecl(decl);
    }
    instantiator_.take_pending();
    name_closures_();
    for (const ValueDecl* decl : std::exchange(used_, {})) {
      // Skipped bodies are up to date: a stale or new body is in `job.fresh`, and so has been parsed.
      const auto* function = dyn_cast<FunctionDecl>(decl);
      const FunctionDecl* definition = nullptr;
      if (function && function->isDefined(definition) && definition->hasSkippedBody()) continue;
      if (!known_.is_live(decl)) add_definition(decl);
    }
  }
  instantiator_.take_pending();
  name_closures_();
}

}  // namespace ara::worker
