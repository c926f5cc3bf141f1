// Finds the definitions that an edit's code needs and the game lacks, by following calls from the edited
// declarations through the AST. Instantiates templates as it reaches them.
#pragma once

#include "compiler_server/worker/codegen/known_symbols.hpp"
#include "compiler_server/worker/frontend/instantiator.hpp"

namespace ara::worker {

class Demand {
 public:
  /// `name_closures` is called before any new function is examined, since its mangled name may contain a
  /// lambda's number.
  Demand(TranslationUnit& tu, Instantiator& instantiator, KnownSymbols& known,
         std::function<void()> name_closures);

  /// Adds all that the declaration defines, even what is live: that is, up to date in the running game.
  void add_written(clang::Decl* decl);
  /// Adds a function or a variable, unless it is live.
  void add_used(const clang::ValueDecl* decl);
  /// Adds `decl` even if it seems live. Returns false if it has no definition here, or was already added.
  bool add_missing(const clang::ValueDecl* decl);
  /// Walks everything added so far, and adds what it uses, transitively.
  void follow();

  /// To feed to the generator, in order.
  std::vector<clang::Decl*> definitions;

 private:
  class Walker;

  void add_definition(const clang::ValueDecl* decl);

  TranslationUnit& tu_;
  Instantiator& instantiator_;
  KnownSymbols& known_;
  std::function<void()> name_closures_;
  llvm::DenseSet<const clang::Decl*> seen_;
  llvm::DenseSet<const clang::Decl*> defined_;
  std::vector<const clang::ValueDecl*> used_;
  std::vector<clang::Decl*> unwalked_;
};

}  // namespace ara::worker
