// Records, from the AST, which nodes of the outline a symbol is generated from.
#pragma once

#include "compiler_server/worker/identity/fingerprints.hpp"
#include "compiler_server/worker/outline/outliner.hpp"

namespace ara::worker {

/// The standard library and Ara's headers only call the lambdas that they are given. Other templates may
/// evaluate one at compile time.
bool only_calls_closures(const clang::Decl* decl);

/// Good until the next edit.
class Dependencies {
 public:
  Dependencies(TranslationUnit& tu, const Outliner& outliner) : tu_(tu), outliner_(outliner) {}

  /// Fills in `depends`, `anchor` and `library`.
  void describe(const clang::NamedDecl* decl, Symbol& symbol);
  std::vector<NodeId> of(const clang::Decl* decl);

  /// The nodes in which the code of these declarations reads its own line or column.
  std::vector<NodeId> positional(llvm::ArrayRef<const clang::Decl*> decls) const;

 private:
  /// How much a template can know of a lambda among its arguments.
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
