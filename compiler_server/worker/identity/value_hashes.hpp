// Hashes of what code makes: its text, and the constants in it. They tell when a value is out of date.
#pragma once

#include "compiler_server/worker/frontend/translation_unit.hpp"

namespace ara::worker {

class ValueHashes {
 public:
  ValueHashes(TranslationUnit& tu, const clang::PrintingPolicy& policy) : tu_(tu), policy_(policy) {}

  Hash of(const clang::Stmt* code);
  /// Of its initializer. A constant also follows the defaults that it takes, which reach no other existing
  /// value.
  Hash of(const clang::VarDecl* variable);
  /// Of its written initializers and its body.
  Hash of(const clang::CXXConstructorDecl* constructor);

 private:
  class ConstantFinder;
  class DefaultFinder;

  TranslationUnit& tu_;
  const clang::PrintingPolicy& policy_;
  llvm::DenseMap<const clang::Stmt*, Hash> known_;
};

}  // namespace ara::worker
