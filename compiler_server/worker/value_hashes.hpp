// Hashes of what code makes: its text, and the constants in it. They tell when a value is out of date.
#pragma once

#include "compiler_server/worker/session.hpp"

namespace ara::worker {

class ValueHashes {
 public:
  ValueHashes(Session& session, const clang::PrintingPolicy& policy) : session_(session), policy_(policy) {}

  Hash of(const clang::Stmt* code);
  /// Of its initializer. A constant also follows its fields' defaults, which reach no other existing value.
  Hash of(const clang::VarDecl* variable);
  /// Of its written initializers and its body.
  Hash of(const clang::CXXConstructorDecl* constructor);

 private:
  class ConstantFinder;
  void add_defaults(clang::QualType type, Hasher& hasher, std::set<const clang::Decl*>& seen);

  Session& session_;
  const clang::PrintingPolicy& policy_;
  llvm::DenseMap<const clang::Stmt*, Hash> known_;
};

}  // namespace ara::worker
