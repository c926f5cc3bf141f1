#include "compiler_server/worker/frontend/hoisting.hpp"

namespace ara::worker {
using namespace clang;

/// Finds a name that refers (or, in a template, might refer) to something visible only because of hoisting.
class Hoisting::Checker : public ConstDynamicRecursiveASTVisitor {
 public:
  Checker(Hoisting& owner, std::size_t token) : owner_(owner), token_(token) {}

  bool VisitDeclRefExpr(const DeclRefExpr* reference) override { return see(reference->getFoundDecl()); }
  bool VisitOverloadExpr(const OverloadExpr* lookup) override {
    // An operator's candidates are looked up again when the template is instantiated.
    return !lookup->getName().isIdentifier() ||
           std::ranges::all_of(lookup->decls(), [&](const NamedDecl* each) { return see(each); });
  }
  bool VisitCXXNewExpr(const CXXNewExpr* call) override {
    return call->getNumPlacementArgs() == 0 || see(call->getOperatorNew());
  }
  bool VisitTypedefType(const TypedefType* type) override { return see(type->getDecl()); }
  bool VisitUsingType(const UsingType* type) override { return see(type->getDecl()); }
  bool VisitTagType(const TagType* type) override { return see(type->getDecl()); }
  bool VisitTemplateSpecializationType(const TemplateSpecializationType* type) override {
    return see(type->getTemplateName().getAsTemplateDecl());
  }
  bool VisitUsingDecl(const UsingDecl* alias) override {
    return std::ranges::all_of(alias->shadows(),
                               [&](const UsingShadowDecl* each) { return see(each->getTargetDecl()); });
  }

  // Refuses a name that a hoisted header also declares. Included in place, that header would have seen the
  // project's declaration beside its own.
  bool VisitNamedDecl(const NamedDecl* decl) override {
    const DeclContext* scope = decl->getDeclContext()->getRedeclContext();
    if (!scope->isFileContext() || !decl->getIdentifier() || !decl->getIdentifier()->isFromAST() ||
        decl->isTemplateParameter() || isa<ParmVarDecl>(decl))
      return true;
    return std::ranges::all_of(scope->lookup(decl->getDeclName()),
                               [&](const NamedDecl* each) { return see(each); });
  }

 private:
  bool see(const NamedDecl* decl) {
    if (!decl || !owner_.is_ahead(decl->getCanonicalDecl()->getLocation(), token_)) return true;
    owner_.refuse(decl->getNameAsString());
    return false;
  }

  Hoisting& owner_;
  std::size_t token_;
};

Hoisting::Hoisting(server::Precompiled precompiled, const SourceManager& sources)
    : precompiled_(std::move(precompiled)), sources_(sources), reached_at_(precompiled_.leading, 0) {}

void Hoisting::refuse(const std::string& what) {
  if (conflict_.empty()) conflict_ = what + " comes before a standard header that it could clash with";
}

bool Hoisting::is_ahead(SourceLocation location, std::size_t token) const {
  if (location.isInvalid() || !sources_.isLoadedSourceLocation(location)) return false;
  // The PCH's main file has one #include per line, so the line number there identifies the include.
  location = sources_.getExpansionLoc(location);
  bool is_in_header = false;
  for (SourceLocation above; (above = sources_.getIncludeLoc(sources_.getFileID(location))).isValid() &&
                             sources_.isLoadedSourceLocation(above);
       location = above)
    is_in_header = true;
  if (!is_in_header || !sources_.getFileEntryRefForID(sources_.getFileID(location))) return false;
  const std::size_t include = sources_.getSpellingLineNumber(location) - 1;
  return include >= reached_at_.size() || reached_at_[include] > token;
}

void Hoisting::note_include(StringRef name, std::size_t token) {
  included_.insert(name);
  while (is_pending() && included_.contains(precompiled_.includes[reached_at_.size()]))
    reached_at_.push_back(token);
}

void Hoisting::note_macro_use(const IdentifierInfo* name, const MacroInfo* macro) {
  if (is_pending() && macro && is_ahead(macro->getDefinitionLoc(), SIZE_MAX))
    refuse("the macro " + name->getName().str());
}

// The standard headers test only NDEBUG and reserved names. Include guards and Windows' _CRT_ settings look
// reserved, but are harmless.
void Hoisting::note_macro_change(const IdentifierInfo* name) {
  if (!is_pending()) return;
  const StringRef text = name->getName();
  const bool is_guard = text.rtrim('_').ends_with("_H") || text.rtrim('_').ends_with("_HPP");
  if (name->isFromAST() || text == "NDEBUG" ||
      (text.starts_with("_") && !is_guard && !text.starts_with("_CRT_")))
    refuse("the macro " + text.str());
}

void Hoisting::note_unknown_effect(const std::string& what) {
  if (is_pending()) refuse(what);
}

void Hoisting::note_declaration(const Decl* decl, std::size_t token) {
  if (is_pending() || (!reached_at_.empty() && token < reached_at_.back()))
    Checker(*this, token).TraverseDecl(decl);
}

void Hoisting::note_end_of_file() {
  if (is_pending() && conflict_.empty())
    conflict_ = "<" + precompiled_.includes[reached_at_.size()] + "> is no longer included";
}

}  // namespace ara::worker
