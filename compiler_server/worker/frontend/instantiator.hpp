// Instantiates function templates only on demand. Most of those that an edited body calls are already running
// in the game, and instantiating them again would be most of the edit's time.
#pragma once

#include "compiler_server/worker/frontend/translation_unit.hpp"

namespace ara::worker {

class Instantiator {
 public:
  /// Takes over for the rest of the session.
  explicit Instantiator(TranslationUnit& tu);

  /// Takes the functions that Sema has queued, and instantiates the variables and vtables.
  void take_pending();
  /// Whether the file uses the function, and it has yet to be instantiated.
  bool is_waiting(const clang::FunctionDecl* function) const {
    return waiting_.contains(function->getCanonicalDecl());
  }
  /// Does nothing unless it is waiting. What it calls in turn is left waiting.
  void instantiate(const clang::FunctionDecl* function);

 private:
  class Observer;

  struct Request {
    clang::FunctionDecl* function = nullptr;
    clang::SourceLocation place;
    bool deferred = false;  // It has a body that is no more than a promise.
  };

  TranslationUnit& tu_;
  llvm::DenseMap<const clang::Decl*, Request> waiting_;
  const clang::Decl* demanded_ = nullptr;
};

}  // namespace ara::worker
