// Instantiates function templates only on demand. Most of those that an edited body calls are already running
// in the game, and instantiating them again would be most of the edit's time.
#pragma once

#include "compiler_server/worker/frontend/translation_unit.hpp"

namespace ara::worker {

class Instantiator {
 public:
  /// Defers instantiations for the rest of the translation unit's life.
  explicit Instantiator(TranslationUnit& tu);

  /// Drains Sema's pending instantiations: functions are set aside to wait; variables and vtables are
  /// instantiated.
  void take_pending();
  /// Whether the file uses the function, and it has yet to be instantiated.
  bool is_waiting(const clang::FunctionDecl* function) const {
    return waiting_.contains(function->getCanonicalDecl());
  }
  /// Does nothing unless the function is waiting. The functions that it calls are left waiting.
  void instantiate(const clang::FunctionDecl* function);

 private:
  class Observer;

  struct Request {
    clang::FunctionDecl* function = nullptr;
    clang::SourceLocation place;
    bool deferred = false;  // The function has a lazy body, from ExternalSource::defer_body().
  };

  TranslationUnit& tu_;
  llvm::DenseMap<const clang::Decl*, Request> waiting_;
  const clang::Decl* demanded_ = nullptr;
};

}  // namespace ara::worker
