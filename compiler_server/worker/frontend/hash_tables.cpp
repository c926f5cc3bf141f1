// The tables are private to Clang, so this file is compiled with -fno-access-control.
#include "compiler_server/worker/frontend/hash_tables.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

namespace ara::worker {
using namespace clang;

namespace {

// About what a file's partial parse adds.
constexpr unsigned room_for_types = 4096;
constexpr unsigned room_for_specializations = 128;
constexpr unsigned many_specializations = 32;

template <class... Tables>
void reserve(unsigned room, Tables&... tables) {
  (tables.reserve(tables.size() + room), ...);
}

template <class Template>
void reserve_for(const Decl* decl) {
  const auto* pattern = dyn_cast<Template>(decl);
  if (!pattern || !pattern->RedeclarableTemplateDecl::Common) return;
  auto& table = pattern->getCommonPtr()->Specializations.Set;
  if (table.size() >= many_specializations) reserve(room_for_specializations, table);
}

}  // namespace

void reserve_type_tables(Sema& sema) {
  ASTContext& types = sema.getASTContext();
  reserve(room_for_types, types.PointerTypes, types.LValueReferenceTypes, types.RValueReferenceTypes,
          types.FunctionProtoTypes, types.DependentDecltypeTypes, types.TemplateTypeParmTypes,
          types.SubstTemplateTypeParmTypes, types.TemplateSpecializationTypes, types.TagTypes,
          types.TypedefTypes, types.UsingTypes, types.DependentNameTypes, types.PackExpansionTypes,
          types.ParenTypes, types.QualifiedTemplateNames, sema.SpecialMemberCache);
}

void reserve_specializations(const Decl* decl) {
  reserve_for<ClassTemplateDecl>(decl);
  reserve_for<FunctionTemplateDecl>(decl);
  reserve_for<VarTemplateDecl>(decl);
}

}  // namespace ara::worker
