#include "compiler_server/worker/frontend/preload.hpp"

#include <clang/Serialization/ASTReader.h>

#include "compiler_server/worker/frontend/hash_tables.hpp"

namespace ara::worker {
using namespace clang;

namespace {

/// The order matters: a compound type gets the greatest value among its parts.
enum class TypeOrigin : std::uint8_t { standard, unknown, other };

TypeOrigin origin_of(ArrayRef<TemplateArgument> arguments);

bool is_in_std(const Decl* decl) {
  const NamespaceDecl* outermost = nullptr;
  for (const DeclContext* context = decl->getDeclContext(); context; context = context->getParent()) {
    if (const auto* space = dyn_cast<NamespaceDecl>(context)) outermost = space;
  }
  return outermost && (outermost->getName() == "std" || outermost->getName() == "__gnu_cxx");
}

TypeOrigin origin_of(const TagDecl* tag) {
  if (!is_in_std(tag)) return TypeOrigin::other;
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(tag);
  const TagDecl* pattern = instance ? instance->getSpecializedTemplate()->getTemplatedDecl() : tag;
  if (const CXXRecordDecl* chosen = instance ? instance->getTemplateInstantiationPattern() : nullptr)
    pattern = chosen;
  const bool is_at_hand = tag->getDeclContext()->isFileContext() && pattern->getDefinition() &&
                          pattern->getDefinition()->isFromASTFile();
  return std::max(is_at_hand ? TypeOrigin::standard : TypeOrigin::unknown,
                  instance ? origin_of(instance->getTemplateArgs().asArray()) : TypeOrigin::standard);
}

TypeOrigin origin_of(QualType qualified) {
  const clang::Type* type = qualified.getCanonicalType()->getBaseElementTypeUnsafe();
  if (type->isPointerType() || type->isReferenceType()) return origin_of(type->getPointeeType());
  if (const auto* function = dyn_cast<FunctionProtoType>(type)) {
    TypeOrigin origin = origin_of(function->getReturnType());
    for (QualType parameter : function->param_types()) origin = std::max(origin, origin_of(parameter));
    return origin;
  }
  if (const auto* pattern = dyn_cast<TemplateSpecializationType>(type)) {
    const auto* name = dyn_cast_or_null<ClassTemplateDecl>(pattern->getTemplateName().getAsTemplateDecl());
    return std::max(name && !is_in_std(name) ? TypeOrigin::other : TypeOrigin::unknown,
                    origin_of(pattern->template_arguments()));
  }
  if (const TagDecl* tag = type->getAsTagDecl()) return origin_of(tag);
  return type->isBuiltinType() ? TypeOrigin::standard : TypeOrigin::unknown;
}

TypeOrigin origin_of(ArrayRef<TemplateArgument> arguments) {
  TypeOrigin origin = TypeOrigin::standard;
  for (const TemplateArgument& argument : arguments) {
    const TemplateArgument::ArgKind kind = argument.getKind();
    origin = std::max(origin, kind == TemplateArgument::Pack       ? origin_of(argument.pack_elements())
                              : kind == TemplateArgument::Type     ? origin_of(argument.getAsType())
                              : kind == TemplateArgument::Integral ? origin_of(argument.getIntegralType())
                                                                   : TypeOrigin::unknown);
  }
  return origin;
}

bool redefines_standard_types(TranslationUnit& tu) {
  bool found = false;
  for (Decl* written : tu.written) {
    for_each_flattened(written, [&](const Decl* decl) {
      if (!is_in_std(decl)) return;
      const FunctionDecl* function = decl->getAsFunction();
      const auto* type = dyn_cast<ClassTemplateSpecializationDecl>(
          isa<CXXMethodDecl>(decl) ? cast<CXXMethodDecl>(decl)->getParent() : decl);
      found |= (type       ? origin_of(type->getTemplateArgs().asArray())
                : function ? origin_of(function->getType())
                           : TypeOrigin::unknown) != TypeOrigin::other;
    });
  }
  return found;
}

GlobalDeclID precompiled_id(unsigned index) { return GlobalDeclID(/*ModuleFileIndex=*/1, index); }

class SizedTypes : public DynamicRecursiveASTVisitor {
 public:
  bool VisitUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr* size) override {
    if (const TagDecl* type = size->getTypeOfArgument()->getAsTagDecl())
      found.push_back(type->getCanonicalDecl());
    return true;
  }

  std::vector<const Decl*> found;
};

}  // namespace

bool is_standard_type(const ClassTemplateSpecializationDecl* type) {
  return type->hasDefinition() && origin_of(type) == TypeOrigin::standard;
}

std::optional<LibraryUse> library_use(TranslationUnit& tu, std::set<std::string> standard_types) {
  if (redefines_standard_types(tu)) return std::nullopt;
  LibraryUse use{.types = std::move(standard_types)};
  const IntrusiveRefCntPtr<ASTReader> reader = tu.compiler().getASTReader();
  if (!reader) return use;
  use.declarations.resize(reader->getTotalNumDecls());
  for (unsigned i = 0; i < use.declarations.size(); ++i)
    use.declarations[i] = reader->GetExistingDecl(precompiled_id(i)) != nullptr;
  for (const Finished& item : tu.finished) {
    const auto* function = dyn_cast<FunctionDecl>(item.decl);
    const FunctionDecl* pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
    if (pattern && pattern->isFromASTFile()) use.bodies.insert(pattern->getGlobalID().getLocalDeclIndex());
  }
  return use;
}

std::vector<const Decl*> preload(TranslationUnit& tu, const LibraryUse& use) {
  const IntrusiveRefCntPtr<ASTReader> reader = tu.compiler().getASTReader();
  // The counts differ if the PCH has been rebuilt since `use` was recorded.
  const bool is_same_header = reader && reader->getTotalNumDecls() == use.declarations.size();
  for (unsigned i = 0; is_same_header && i < use.declarations.size(); ++i) {
    const Decl* decl = use.declarations[i] ? reader->GetDecl(precompiled_id(i)) : nullptr;
    if (decl && use.bodies.contains(i)) decl->getBody();
  }
  std::string text;
  for (const std::string& type : use.types) {
    text += "static_assert(sizeof(" + type + ") > 0);\n";
    // A class with a member of this type would make Sema evaluate these traits.
    text += "static_assert(__is_nothrow_constructible(" + type + ") + __is_nothrow_destructible(" + type +
            ") >= 0);\n";
  }
  tu.compiler().getDiagnostics().setIgnoreAllWarnings(true);
  SizedTypes sized;
  for (Decl* decl :
       tu.parse_in(tu.context().getTranslationUnitDecl(), tu.add_buffer(text, std::string(preload_buffer))))
    sized.TraverseDecl(decl);
  tu.compiler().getDiagnostics().setIgnoreAllWarnings(tu.compiler().getDiagnosticOpts().IgnoreWarnings);
  reserve_type_tables(tu.sema());
  for (unsigned i = 0; reader && i < reader->getTotalNumDecls(); ++i) {
    const Decl* decl = reader->GetExistingDecl(precompiled_id(i));
    if (!decl) continue;
    reserve_specializations(decl);
    // Debug information gives each type's line, for which Clang reads the header and counts its lines.
    if (isa<TypeDecl>(decl)) tu.sources().getPresumedLoc(decl->getLocation());
  }
  return std::move(sized.found);
}

}  // namespace ara::worker
