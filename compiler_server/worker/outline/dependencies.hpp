// Records, from the AST, which nodes of the outline a symbol is generated from.
#pragma once

#include "compiler_server/worker/identity/fingerprints.hpp"
#include "compiler_server/worker/outline/outliner.hpp"

namespace ara::worker {

/// True for the standard library and Ara's headers, which only call the lambdas that they are given. Other
/// templates may evaluate a lambda at compile time.
bool only_calls_closures(const clang::Decl* decl);

/// Caches its results, so an instance is valid only until the next edit.
class Dependencies {
 public:
  Dependencies(TranslationUnit& tu, const Outliner& outliner) : tu_(tu), outliner_(outliner) {}

  /// Fills in `depends`, `anchor` and `library`.
  void describe(const clang::NamedDecl* decl, Symbol& symbol);
  std::vector<NodeId> of(const clang::Decl* decl);

  /// The nodes in which the code of these declarations reads its own line or column.
  std::vector<NodeId> positional(llvm::ArrayRef<const clang::Decl*> decls) const;

 private:
  /// What a template may do with a lambda among its arguments: only call it, or evaluate it at compile time.
  enum class Closures : std::uint8_t { called, evaluated };

  struct Found {
    llvm::SmallSetVector<NodeId, 4> nodes;
    bool in_project = false;
  };

  Found find(const clang::Decl* decl);
  void add_declaration(const clang::Decl* decl, Closures closures, Found& found);
  void add_type(clang::QualType type, Closures closures, Found& found);
  void add_tag(const clang::TagDecl* tag, Closures closures, Found& found);
  void add_arguments(llvm::ArrayRef<clang::TemplateArgument> arguments, Closures closures, Found& found);

  TranslationUnit& tu_;
  const Outliner& outliner_;
  std::map<std::pair<const clang::Decl*, Closures>, Found> tags_;
};

}  // namespace ara::worker
