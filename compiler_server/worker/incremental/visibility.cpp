#include "compiler_server/worker/incremental/visibility.hpp"

#include <clang/AST/DeclFriend.h>

namespace ara::worker {
using namespace clang;

namespace {

/// Whether a redeclaration can change the meaning of code that uses it, as by adding a default argument.
bool tells_more(const Decl* decl) {
  if (const FunctionDecl* function = decl->getAsFunction()) {
    return function->isConstexpr() || function->getDeclaredReturnType()->getContainedDeducedType() ||
           function->hasAttr<NoReturnAttr>() || function->hasAttr<AlwaysInlineAttr>() ||
           std::ranges::any_of(function->parameters(), [](const ParmVarDecl* parameter) {
             return parameter->hasDefaultArg() && !parameter->hasInheritedDefaultArg();
           });
  }
  const auto* variable = dyn_cast<VarDecl>(decl);
  return !variable || variable->getType().isConstQualified() || variable->getType()->isArrayType() ||
         variable->getType()->isReferenceType();
}

}  // namespace

class Visibility::Checker : public DynamicRecursiveASTVisitor {
 public:
  Checker(const Visibility& visibility, FileID own, Order order)
      : visibility_(visibility), own_(own), order_(order) {
    ShouldVisitImplicitCode = true;
  }

  bool VisitDeclRefExpr(DeclRefExpr* reference) override {
    const ValueDecl* decl = reference->getDecl();
    if (isa<FunctionDecl>(decl) && !decl->getIdentifier())
      see(cast<FunctionDecl>(decl)->getCanonicalDecl());  // An operator.
    if (decl->getIdentifier() && decl->getDeclContext()->isFileContext()) {
      // Covers functions found by argument-dependent lookup, such as a range's begin(). Names declared in
      // this same text have not been noted yet, so they pass.
      visibility_.check_name(decl->getIdentifier(), order_);
    }
    return !later;
  }

  bool VisitExpr(Expr* expression) override {
    return VisitType(const_cast<clang::Type*>(expression->getType().getTypePtrOrNull()));
  }

  bool VisitType(clang::Type* written) override {
    QualType type(written, 0);
    while (!type.isNull() && !type->getPointeeType().isNull()) type = type->getPointeeType();
    if (const TagDecl* tag = type.isNull() ? nullptr : type->getAsTagDecl(); tag && tag->getDefinition()) {
      see(tag->getDefinition());
    }
    // A template can ask whether its argument is complete.
    const auto* instance =
        dyn_cast_or_null<ClassTemplateSpecializationDecl>(type.isNull() ? nullptr : type->getAsTagDecl());
    for (const TemplateArgument& argument :
         instance ? instance->getTemplateArgs().asArray() : ArrayRef<TemplateArgument>()) {
      if (argument.getKind() == TemplateArgument::Type)
        VisitType(const_cast<clang::Type*>(argument.getAsType().getTypePtr()));
    }
    return !later;
  }

  const NamedDecl* later = nullptr;

 private:
  void see(const NamedDecl* decl) {
    const SourceManager& sources = visibility_.tu_.sources();
    if (sources.getFileID(sources.getExpansionLoc(decl->getLocation())) == own_) return;
    if (visibility_.order_of(decl->getLocation()) >= order_) later = decl;
  }

  const Visibility& visibility_;
  FileID own_;
  Order order_;
};

Visibility::Visibility(TranslationUnit& tu, const Outliner& outliner) : tu_(tu), outliner_(outliner) {
  for (auto [name, location] : tu.log().macro_changes) {
    note_name(name, location);
    last_macro_change_[name] = order_of(location);
  }
  for (SourceLocation location : tu.log().includes_and_pragmas) {
    last_barrier_ = std::max(last_barrier_, order_of(location));
  }
  note_declarations(tu.written);
}

Order Visibility::order_of(SourceLocation location) const {
  const SourceManager& sources = tu_.sources();
  while (location.isValid() && !sources.isLoadedSourceLocation(location)) {
    auto [file, offset] = sources.getDecomposedExpansionLoc(location);
    if (file == sources.getMainFileID()) return gap_order(offset) + 1;
    if (auto buffer = buffers_.find(file); buffer != buffers_.end()) return buffer->second;
    location = sources.getIncludeLoc(file);
  }
  return 0;
}

/// Whether a template or concept instantiated from new text could find `decl` by argument-dependent lookup.
bool Visibility::is_found_unnamed(const Decl* decl) const {
  const FunctionDecl* function = decl->getAsFunction();
  if (!function || isa<CXXMethodDecl>(function) || (!decl->isFirstDecl() && !tells_more(decl))) return false;
  const IdentifierInfo* name = function->getIdentifier();
  if (!name) return true;
  const bool takes_a_class = std::ranges::any_of(function->parameters(), [](const ParmVarDecl* parameter) {
    return !parameter->getType().getNonReferenceType()->isBuiltinType();
  });
  return takes_a_class &&
         (name->isFromAST() || outliner_.template_lookups.contains(name_key(hash_of(name->getName()))));
}

void Visibility::note_declarations(llvm::ArrayRef<Decl*> written) {
  for (const Decl* decl : written) note(decl);
}

void Visibility::note_name(const IdentifierInfo* name, SourceLocation location) {
  if (name) last_change_[name] = std::max(last_change_[name], order_of(location));
}

void Visibility::note(const Decl* decl) {
  if (decl->isImplicit()) return;
  const FunctionDecl* function = decl->getAsFunction();
  if (isa<UsingDirectiveDecl, UsingEnumDecl, ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl,
          CXXDeductionGuideDecl, DecompositionDecl>(decl) ||
      is_found_unnamed(decl) || (function && function->getTemplateSpecializationKind() != TSK_Undeclared) ||
      (isa<UsingDecl>(decl) && !cast<UsingDecl>(decl)->getIdentifier()) ||
      (isa<RecordDecl>(decl) && cast<RecordDecl>(decl)->isAnonymousStructOrUnion())) {
    last_barrier_ = std::max(last_barrier_, order_of(decl->getLocation()));
  }
  if (const auto* named = dyn_cast<NamedDecl>(decl)) {
    bool first = decl->isFirstDecl() || (function && function->getPreviousDecl() &&
                                         function->getPreviousDecl()->getFriendObjectKind());
    if (first || (!isa<NamespaceDecl>(decl) && tells_more(decl)))
      note_name(named->getIdentifier(), decl->getLocation());
  }
  const auto* enumeration = dyn_cast<EnumDecl>(decl);
  if (isa<NamespaceDecl, LinkageSpecDecl>(decl) || (enumeration && !enumeration->isScoped())) {
    for (const Decl* member : cast<DeclContext>(decl)->decls()) note(member);
  }
}

void Visibility::check_name(const IdentifierInfo* name, Order order) const {
  if (last_change_.lookup(name) >= order) throw Declined{name->getName().str() + " is declared further down"};
}

void Visibility::check_macro(const IdentifierInfo* name, Order order) const {
  if (last_macro_change_.lookup(name) >= order)
    throw Declined{"the macro " + name->getName().str() + " changes further down"};
}

void Visibility::check_place(Order order) const {
  if (last_barrier_ >= order)
    throw Declined{"an include, a pragma, or an overload that a template could find follows"};
}

void Visibility::check_code(Decl* decl, FileID own, Order order) const {
  Checker checker(*this, own, order);
  checker.TraverseDecl(decl);
  if (checker.later) throw Declined{checker.later->getNameAsString() + " is defined further down"};
}

}  // namespace ara::worker
