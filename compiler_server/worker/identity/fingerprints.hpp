// Names and hashes for types and declarations that come out the same in every parse of the same
// program, whatever has moved in the file.
#pragma once

#include "compiler_server/worker/identity/value_hashes.hpp"

namespace ara::worker {

class Fingerprints {
 public:
  explicit Fingerprints(TranslationUnit& tu);

  /// Before a body is parsed again, or its types would be numbered on from those of its last version.
  void forget_local_numbers();

  DeclarationId id(const clang::NamedDecl* decl);
  std::string mangled(clang::QualType type);
  /// The name that the player knows a function by.
  std::string linker_name(const clang::FunctionDecl* function);
  /// The symbols that a function or a variable outside a function can have: a constructor has several.
  struct Variant {
    clang::GlobalDecl global;
    SymbolId id{};
  };
  llvm::SmallVector<Variant, 1> variants(const clang::NamedDecl* decl);
  /// The project's class of that mangled name, if it has a vtable.
  const clang::CXXRecordDecl* dynamic_class(llvm::StringRef mangled_type);
  /// What sets this file's internal symbols apart from those of others.
  std::string file_suffix() const;
  std::string spelling(clang::QualType type) const;
  std::string spelling(const clang::NamedDecl* decl) const;

  /// Covers all that lies within an object of the type, and its vtable.
  Hash layout(clang::QualType type);
  /// Likewise, but without mangled names, for use before lambdas have their numbers.
  Hash capture_layout(clang::QualType type);
  /// The types that an object of this one could hold, stopping at the project's own.
  std::vector<DeclarationId> leads_to(clang::QualType type);
  /// If the function puts an argument into a std::function or std::any: what that leads to.
  std::vector<DeclarationId> erased_by(const clang::NamedDecl* function);
  /// Whether destroying it runs a destructor that is written in the project.
  bool has_own_destructor(clang::QualType type);

  const clang::PrintingPolicy& policy() const { return policy_; }
  ValueHashes& values() { return values_; }

 private:
  struct Reach;
  std::string mangled(const clang::NamedDecl* decl);
  std::string mangled(clang::GlobalDecl global);
  Hash scope_of(const clang::NamedDecl* decl);
  Hash record_layout(const clang::CXXRecordDecl* record);
  void reach(clang::QualType type, Reach& found);
  void reach(llvm::ArrayRef<clang::TemplateArgument> arguments, Reach& found);

  TranslationUnit& tu_;
  std::unique_ptr<clang::MangleContext> mangler_;
  clang::PrintingPolicy policy_;
  ValueHashes values_{tu_, policy_};
  llvm::DenseMap<const clang::Decl*, Hash> layouts_;
  llvm::StringMap<const clang::CXXRecordDecl*> dynamic_classes_;
  std::size_t types_searched_ = 0;
};

/// The outermost function that a declaration is local to, or null.
const clang::FunctionDecl* outermost_function(const clang::Decl* decl);

/// Whether it is an instantiation, or lies within one.
bool is_instantiated(const clang::Decl* decl);

/// Whether a new body can be parsed into the function in place of its old one.
bool stands_alone(const clang::FunctionDecl* function);

/// The marker of that name from <ara/markers.hpp>, or null.
const clang::AnnotateAttr* marker(const clang::Decl* decl, llvm::StringRef name);

bool is_behaviour(const clang::CXXRecordDecl* record);

}  // namespace ara::worker
