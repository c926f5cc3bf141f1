// Wraps Clang's PCH reader (the external AST source), so that the worker can supply function bodies lazily
// and tell Clang that a definition exists elsewhere.
#pragma once

#include <clang/Sema/MultiplexExternalSemaSource.h>

#include "compiler_server/worker/frontend/clang.hpp"

namespace ara::worker {

class ExternalSource : public clang::MultiplexExternalSemaSource {
 public:
  /// The compiler's ASTContext owns the result.
  static ExternalSource& install(clang::CompilerInstance& compiler);

  /// Gives a function a lazy body: `make_body` is called the first time that Clang reads it.
  void defer_body(clang::FunctionDecl* function);

  std::function<clang::Stmt*(clang::FunctionDecl*)> make_body;
  /// Called whenever Clang needs a function's linkage. If it returns true, the function gets no code.
  std::function<bool(const clang::FunctionDecl*)> is_defined_elsewhere;
  /// Called for each class named in debug information. If it returns true, the class is only declared there,
  /// and the debugger has to find its members elsewhere.
  std::function<bool(const clang::CXXRecordDecl*)> is_described_elsewhere;

  ExtKind hasExternalDefinitions(const clang::Decl* decl) override;
  clang::Stmt* GetExternalDeclStmt(std::uint64_t offset) override;

 private:
  ExternalSource();

  std::vector<clang::FunctionDecl*> deferred_;
};

}  // namespace ara::worker
