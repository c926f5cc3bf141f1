// Stands in front of Clang's reader of the precompiled header, to answer some of the questions that Clang
// asks it.
#pragma once

#include <clang/Sema/MultiplexExternalSemaSource.h>

#include "compiler_server/worker/frontend/clang.hpp"

namespace ara::worker {

class ExternalSource : public clang::MultiplexExternalSemaSource {
 public:
  /// The compiler's ASTContext owns the result.
  static ExternalSource& install(clang::CompilerInstance& compiler);

  /// Gives a function a body that `make_body` is asked for only when something looks at it.
  void defer_body(clang::FunctionDecl* function);

  std::function<clang::Stmt*(clang::FunctionDecl*)> make_body;
  /// Asked whenever Clang needs a function's linkage. If it says yes, no code is generated for the function.
  std::function<bool(const clang::FunctionDecl*)> is_defined_elsewhere;
  /// Asked of each class that debug information names. If it says yes, the debugger has to look up the
  /// members.
  std::function<bool(const clang::CXXRecordDecl*)> is_described_elsewhere;

  ExtKind hasExternalDefinitions(const clang::Decl* decl) override;
  clang::Stmt* GetExternalDeclStmt(std::uint64_t offset) override;

 private:
  ExternalSource();

  std::vector<clang::FunctionDecl*> deferred_;
};

}  // namespace ara::worker
