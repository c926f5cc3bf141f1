#include "compiler_server/worker/outline/lookup_keys.hpp"

#include <clang/AST/DeclFriend.h>

#include "compiler_server/worker/frontend/translation_unit.hpp"

namespace ara::worker {
using namespace clang;

namespace {

Hash word_of(const NamedDecl* decl) { return hash_of(decl->getName()); }

/// The key of the outermost class or enum around a type, or the type's own. All code that uses the type
/// depends on this key, directly or indirectly.
std::optional<Key> key_of(const TagDecl* tag) {
  while (const auto* outer = dyn_cast<TagDecl>(tag->getDeclContext())) tag = outer;
  if (tag->getIdentifier()) return name_key(word_of(tag));
  if (const TypedefNameDecl* alias = tag->getTypedefNameForAnonDecl()) return name_key(word_of(alias));
  return std::nullopt;
}

/// Lists the project's types that a type is made of.
class TypeKeys {
 public:
  explicit TypeKeys(PreprocessorLog& log) : log_(log) {}

  void add(QualType qualified) {
    const clang::Type* type = qualified.getCanonicalType()->getBaseElementTypeUnsafe();
    if (!type->getPointeeType().isNull()) return add(type->getPointeeType());
    if (const auto* pattern = dyn_cast<TemplateSpecializationType>(type)) {
      const TemplateDecl* decl = pattern->getTemplateName().getAsTemplateDecl();
      if (const auto* record = dyn_cast_or_null<ClassTemplateDecl>(decl)) add(record->getTemplatedDecl());
      add(pattern->template_arguments());
    } else if (const TagDecl* tag = type->getAsTagDecl()) {
      add(tag);
      if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(tag))
        add(instance->getTemplateArgs().asArray());
    }
  }

  void add(ArrayRef<TemplateArgument> arguments) {
    for (const TemplateArgument& argument : arguments) {
      if (argument.getKind() == TemplateArgument::Pack) add(argument.pack_elements());
      if (argument.getKind() == TemplateArgument::Type) add(argument.getAsType());
    }
  }

  std::vector<Key> keys;

 private:
  void add(const TagDecl* tag) {
    if (std::optional<Key> key = log_.in_project(tag) ? key_of(tag) : std::nullopt) keys.push_back(*key);
  }

  PreprocessorLog& log_;
};

/// The converting constructors that can turn an argument of another type into `parameter`.
std::vector<const CXXConstructorDecl*> conversions_to(PreprocessorLog& log, QualType parameter) {
  const CXXRecordDecl* record = parameter.getNonReferenceType()->getAsCXXRecordDecl();
  if (record && !record->hasDefinition()) {
    const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(record);
    record = instance ? instance->getSpecializedTemplate()->getTemplatedDecl() : nullptr;
  }
  if (!record || !record->hasDefinition() || !log.in_project(record)) return {};
  std::vector<const CXXConstructorDecl*> found;
  for (const Decl* member : record->getDefinition()->decls()) {
    if (const auto* inherited = dyn_cast<ConstructorUsingShadowDecl>(member))
      member = inherited->getTargetDecl();
    const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(member->getAsFunction());
    if (constructor && constructor->getNumParams() > 0 && constructor->isConvertingConstructor(false) &&
        constructor->getMinRequiredArguments() <= 1 && !constructor->isCopyOrMoveConstructor())
      found.push_back(constructor);
  }
  return found;
}

/// Returns types such that every call that does not name the function (an operator, say) involves at least
/// one of them. Empty if there is no such list.
std::vector<Key> operands_of(PreprocessorLog& log, const FunctionDecl* function) {
  TypeKeys convertible(log);
  bool from_anything = false;
  for (const ParmVarDecl* parameter : function->parameters()) {
    TypeKeys own(log);
    own.add(parameter->getType());
    if (own.keys.empty()) continue;
    const std::vector<const CXXConstructorDecl*> conversions = conversions_to(log, parameter->getType());
    if (conversions.empty()) return {own.keys.front()};
    convertible.add(parameter->getType());
    for (const CXXConstructorDecl* conversion : conversions) {
      const QualType from = conversion->getParamDecl(0)->getType().getNonReferenceType();
      const std::size_t known = convertible.keys.size();
      convertible.add(from);
      from_anything |= convertible.keys.size() == known && (from->isDependentType() || from->isRecordType());
    }
  }
  return from_anything ? std::vector<Key>() : convertible.keys;
}

/// Whether the name may be looked up where the outline cannot see it: by the language (`begin` in a
/// range-for), or by a library in the PCH.
bool is_looked_up_unseen(const IdentifierInfo* name) {
  return name->isFromAST() || name->isStr("begin") || name->isStr("end") || name->isStr("get") ||
         name->getName().starts_with("await_") || name->getName().ends_with("_suspend") ||
         llvm::is_contained({"get_return_object", "return_void", "return_value", "yield_value",
                             "unhandled_exception", "get_return_object_on_allocation_failure"},
                            name->getName());
}

void describe_member(PreprocessorLog& log, const NamedDecl* member, Node& node) {
  const auto* record = cast<TagDecl>(member->getDeclContext());
  const FunctionDecl* function = member->getAsFunction();
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(function);
  TypeKeys owner(log);
  owner.add(member->getASTContext().getCanonicalTagType(record));
  if (std::optional<Key> key = log.in_project(record) ? key_of(record) : std::nullopt) owner.keys = {*key};
  node.affects_all |= owner.keys.empty();

  const auto* variable = dyn_cast<VarDecl>(member);
  if ((function && function->getTemplateSpecializationKind() == TSK_ExplicitSpecialization) ||
      (variable && variable->getTemplateSpecializationKind() == TSK_ExplicitSpecialization)) {
    // The specialization replaces the member that its class would instantiate, under the same mangled name.
    return llvm::append_range(node.provides, owner.keys);
  }
  // Where a virtual function is defined decides where its class's vtable is.
  if (member->getIdentifier() && !(method && method->isVirtual()) && log.in_project(record)) {
    node.kind = NodeKind::member;
    node.provides.insert(node.provides.end(), {name_key(word_of(member)), member_key(word_of(member))});
    node.operands = owner.keys;
    node.found_by_type |= is_looked_up_unseen(member->getIdentifier());
  } else if (!function || method->isVirtual() || function->isInlined() || function->isTemplated() ||
             !has_separate_body(function) || !log.in_project(record)) {
    llvm::append_range(node.provides, owner.keys);
  }
}

void describe_function(PreprocessorLog& log, const FunctionDecl* function, Node& node) {
  if (const auto* guide = dyn_cast<CXXDeductionGuideDecl>(function)) {
    node.provides.push_back(name_key(word_of(guide->getDeducedTemplate())));
    node.affects_all |= !log.in_project(guide->getDeducedTemplate());
    return;
  }
  if (const IdentifierInfo* suffix = function->getLiteralIdentifier())
    return node.provides.push_back(name_key(hash_of(suffix->getName())));

  const IdentifierInfo* name = function->getIdentifier();
  std::vector<Key> operands = operands_of(log, function);
  const FunctionTemplateDecl* primary = function->getPrimaryTemplate();
  const bool specializes_library = primary && !log.in_project(primary->getCanonicalDecl());
  if (!name || specializes_library || is_looked_up_unseen(name)) {
    node.found_by_type = true;
    node.affects_all |= operands.empty() && (!name || specializes_library || function->isTemplated());
  }
  llvm::append_range(node.operands, operands);
}

void describe_specialization(PreprocessorLog& log, const TemplateDecl* primary,
                             ArrayRef<TemplateArgument> arguments, TemplateSpecializationKind kind,
                             Node& node) {
  node.affects_all |= kind != TSK_ExplicitSpecialization;
  if (log.in_project(primary->getCanonicalDecl())) return;
  TypeKeys operands(log);
  operands.add(arguments);
  node.found_by_type = true;
  node.affects_all |= operands.keys.empty();
  if (!operands.keys.empty()) node.operands.push_back(operands.keys.front());
}

}  // namespace

bool is_separate_member(const Decl* member) {
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(member->getAsFunction());
  if (method) return method->getIdentifier() && !method->isVirtual();
  return isa<VarDecl, VarTemplateDecl>(member);
}

bool names_only_a_namespace(const Decl* decl) {
  const auto* directive = dyn_cast<UsingDirectiveDecl>(decl);
  return directive && isa<NamespaceDecl>(directive->getNominatedNamespaceAsWritten());
}

void describe_lookup(PreprocessorLog& log, const Decl* decl, Node& node) {
  if (isa<StaticAssertDecl, EmptyDecl>(decl)) return;
  const auto* named = dyn_cast<NamedDecl>(decl);
  const auto* record = dyn_cast<RecordDecl>(decl);
  if (!named || isa<UsingDirectiveDecl, UsingEnumDecl>(decl) ||
      (record && record->isAnonymousStructOrUnion()) || (isa<UsingDecl>(decl) && !named->getIdentifier())) {
    node.name = named && !record ? "a using-directive" : "a declaration with no name";
    node.affects_all = true;
    return;
  }
  if (node.name.empty() && named->getDeclName()) node.name = named->getQualifiedNameAsString();
  node.is_template |= decl->isTemplated() || isa<TemplateDecl>(decl);

  const bool is_type = isa<TagDecl, ClassTemplateDecl>(decl);
  if (decl->getDeclContext()->isRecord() && !is_type) return describe_member(log, named, node);
  if (named->getIdentifier()) node.provides.push_back(name_key(word_of(named)));
  if (const auto* outer = dyn_cast<TagDecl>(decl->getDeclContext())) {
    if (std::optional<Key> key = key_of(outer)) node.provides.push_back(*key);
  }

  if (const FunctionDecl* function = decl->getAsFunction()) {
    describe_function(log, function, node);
  } else if (const auto* type = dyn_cast<ClassTemplateSpecializationDecl>(decl)) {
    describe_specialization(log, type->getSpecializedTemplate(), type->getTemplateArgs().asArray(),
                            type->getSpecializationKind(), node);
  } else if (const auto* variable = dyn_cast<VarTemplateSpecializationDecl>(decl)) {
    describe_specialization(log, variable->getSpecializedTemplate(), variable->getTemplateArgs().asArray(),
                            variable->getSpecializationKind(), node);
  } else if (const auto* enumeration = dyn_cast<EnumDecl>(decl); enumeration && !enumeration->isScoped()) {
    for (const EnumConstantDecl* each : enumeration->enumerators())
      node.provides.push_back(name_key(word_of(each)));
  } else if (const auto* bindings = dyn_cast<DecompositionDecl>(decl)) {
    for (const BindingDecl* each : bindings->bindings()) node.provides.push_back(name_key(word_of(each)));
  }
}

}  // namespace ara::worker
