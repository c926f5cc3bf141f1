#include "compiler_server/worker/outline/dependencies.hpp"

namespace ara::worker {
using namespace clang;

namespace {

/// If `decl` is a member of a lambda other than its call operator, returns the lambda's class. Such members
/// do not depend on the lambda's body.
const CXXRecordDecl* closure_of_helper(const Decl* decl) {
  const auto* method = dyn_cast<CXXMethodDecl>(decl);
  const CXXRecordDecl* closure = method ? method->getParent() : nullptr;
  return closure && closure->isLambda() && method->getOverloadedOperator() != OO_Call ? closure : nullptr;
}

const Decl* definition_of(const Decl* decl) {
  const FunctionDecl* function = nullptr;
  if (isa<FunctionDecl>(decl) && cast<FunctionDecl>(decl)->isDefined(function)) return function;
  if (const auto* variable = dyn_cast<VarDecl>(decl); variable && variable->getDefinition())
    return variable->getDefinition();
  if (const auto* tag = dyn_cast<TagDecl>(decl); tag && tag->getDefinition()) return tag->getDefinition();
  return decl;
}

class PositionFinder : public ConstDynamicRecursiveASTVisitor {
 public:
  explicit PositionFinder(const Outliner& outliner) : outliner_(outliner) {
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool VisitSourceLocExpr(const SourceLocExpr* position) override {
    if (position->getIdentKind() != SourceLocIdentKind::Line &&
        position->getIdentKind() != SourceLocIdentKind::Column &&
        position->getIdentKind() != SourceLocIdentKind::SourceLocStruct)
      return true;
    for (SourceLocation place : users_) nodes.insert(outliner_.node_at(place));
    nodes.insert(outliner_.node_at(position->getLocation()));
    return true;
  }

  // A default argument or member initializer takes the source position of the code that uses it.
  bool TraverseCXXDefaultArgExpr(const CXXDefaultArgExpr* argument) override {
    return traverse_default(argument->getUsedLocation(), argument->getExpr());
  }
  bool TraverseCXXDefaultInitExpr(const CXXDefaultInitExpr* field) override {
    return traverse_default(field->getUsedLocation(), field->getExpr());
  }

  std::set<NodeId> nodes;

 private:
  bool traverse_default(SourceLocation used, const Expr* value) {
    users_.push_back(used);
    TraverseStmt(value);
    users_.pop_back();
    return true;
  }

  const Outliner& outliner_;
  std::vector<SourceLocation> users_;
};

}  // namespace

bool only_calls_closures(const Decl* decl) {
  const NamespaceDecl* outermost = nullptr;
  for (const DeclContext* context = decl->getDeclContext(); context; context = context->getParent()) {
    if (const auto* space = dyn_cast<NamespaceDecl>(context)) outermost = space;
  }
  return outermost && llvm::is_contained({"std", "__gnu_cxx", "ara"}, outermost->getName());
}

void Dependencies::describe(const NamedDecl* decl, Symbol& symbol) {
  const Found found = find(decl);
  symbol.depends.assign(found.nodes.begin(), found.nodes.end());
  symbol.library = !found.in_project;
  const auto* method = dyn_cast<CXXMethodDecl>(decl);
  const bool is_call_operator = method && method->getParent()->isLambda() && !closure_of_helper(decl);
  symbol.anchor = !symbol.depends.empty() && tu_.log().in_project(definition_of(decl)) &&
                  !is_instantiated(decl) && !isa<TagDecl>(decl) && !closure_of_helper(decl) &&
                  (is_call_operator || !(method && method->isDefaulted() && !method->isUserProvided()));
}

std::vector<NodeId> Dependencies::of(const Decl* decl) {
  const Found found = find(decl);
  return {found.nodes.begin(), found.nodes.end()};
}

Dependencies::Found Dependencies::find(const Decl* decl) {
  Found found;
  if (const CXXRecordDecl* closure = closure_of_helper(decl)) {
    add_tag(closure, Closures::called, found);
    return found;
  }
  decl = definition_of(decl);
  const Closures closures =
      only_calls_closures(decl) && !tu_.log().in_project(decl) ? Closures::called : Closures::evaluated;
  add_declaration(decl, closures, found);
  // A library may be written against a type that the project declares before it.
  if (const auto* function = dyn_cast<FunctionDecl>(decl); function && !tu_.log().in_project(decl)) {
    for (const ParmVarDecl* parameter : function->parameters())
      add_type(parameter->getType(), closures, found);
  }
  return found;
}

void Dependencies::add_declaration(const Decl* decl, Closures closures, Found& found) {
  if (tu_.log().in_project(decl)) {
    found.in_project = true;
    const auto* function = dyn_cast<FunctionDecl>(decl);
    if (NodeId body = function ? outliner_.body_of(function) : 0) found.nodes.insert(body);
    NodeId node = outliner_.node_at(decl->getLocation());
    if (node == 0 && isa<TagDecl>(decl->getDeclContext()))
      node = outliner_.node_at(cast<TagDecl>(decl->getDeclContext())->getLocation());
    if (node != 0) found.nodes.insert(node);
  }
  for (;; decl = cast<Decl>(decl->getDeclContext())) {
    const auto* function = dyn_cast<FunctionDecl>(decl);
    if (const TemplateArgumentList* list = function ? function->getTemplateSpecializationArgs() : nullptr)
      add_arguments(list->asArray(), closures, found);
    if (const auto* type = dyn_cast<ClassTemplateSpecializationDecl>(decl))
      add_arguments(type->getTemplateArgs().asArray(), closures, found);
    if (const auto* variable = dyn_cast<VarTemplateSpecializationDecl>(decl))
      add_arguments(variable->getTemplateArgs().asArray(), closures, found);
    if (decl->getDeclContext()->isFileContext()) {
      // A friend that is defined in a class template is instantiated with that class.
      const DeclContext* written_in = decl->getLexicalDeclContext();
      if (function && written_in->isRecord()) add_tag(cast<TagDecl>(written_in), closures, found);
      break;
    }
  }
}

void Dependencies::add_arguments(ArrayRef<TemplateArgument> arguments, Closures closures, Found& found) {
  for (const TemplateArgument& argument : arguments) {
    switch (argument.getKind()) {
      case TemplateArgument::Pack:
        add_arguments(argument.pack_elements(), closures, found);
        break;
      case TemplateArgument::Type:
        add_type(argument.getAsType(), closures, found);
        break;
      case TemplateArgument::Declaration:
        add_declaration(definition_of(argument.getAsDecl()), Closures::evaluated, found);
        add_type(argument.getAsDecl()->getType(), Closures::evaluated, found);
        break;
      case TemplateArgument::Template:
        if (const TemplateDecl* pattern = argument.getAsTemplate().getAsTemplateDecl())
          add_declaration(pattern, Closures::evaluated, found);
        break;
      case TemplateArgument::Integral:
      case TemplateArgument::StructuralValue:
      case TemplateArgument::NullPtr:
        add_type(argument.getNonTypeTemplateArgumentType(), Closures::evaluated, found);
        break;
      default:
        break;
    }
  }
}

void Dependencies::add_type(QualType qualified, Closures closures, Found& found) {
  const clang::Type* type = qualified.getCanonicalType()->getBaseElementTypeUnsafe();
  if (const auto* member = dyn_cast<MemberPointerType>(type))
    add_tag(member->getMostRecentCXXRecordDecl(), closures, found);
  if (!type->getPointeeType().isNull()) return add_type(type->getPointeeType(), closures, found);
  if (const auto* function = dyn_cast<FunctionProtoType>(type)) {
    for (QualType parameter : function->param_types()) add_type(parameter, closures, found);
    add_type(function->getReturnType(), closures, found);
  }
  if (const TagDecl* tag = type->getAsTagDecl()) add_tag(tag, closures, found);
}

void Dependencies::add_tag(const TagDecl* tag, Closures closures, Found& found) {
  auto [entry, is_new] = tags_.try_emplace({tag->getCanonicalDecl(), closures});
  Found& own = entry->second;
  const auto* record = dyn_cast<CXXRecordDecl>(tag);
  if (is_new && record && record->isLambda() && !record->isGenericLambda() && closures == Closures::called) {
    // The lambda's mangled name covers its text, so a caller depends only on its capture types and signature.
    own.in_project = tu_.log().in_project(record);
    for (const FieldDecl* capture : record->fields()) add_type(capture->getType(), closures, own);
    add_type(record->getLambdaCallOperator()->getType(), closures, own);
    if (!own.in_project) add_declaration(record, closures, own);
  } else if (is_new) {
    add_declaration(definition_of(tag), tu_.log().in_project(tag) ? Closures::evaluated : closures, own);
  }
  if (&own == &found) return;
  found.nodes.insert_range(own.nodes);
  found.in_project |= own.in_project;
}

std::vector<NodeId> Dependencies::positional(ArrayRef<const Decl*> decls) const {
  PositionFinder finder(outliner_);
  for (const Decl* decl : decls) {
    if (tu_.log().in_project(decl)) finder.TraverseDecl(decl);
  }
  finder.nodes.erase(0);
  return {finder.nodes.begin(), finder.nodes.end()};
}

}  // namespace ara::worker
