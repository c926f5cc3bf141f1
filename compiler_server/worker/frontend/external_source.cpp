#include "compiler_server/worker/frontend/external_source.hpp"

#include <clang/Serialization/ASTReader.h>

namespace ara::worker {
using namespace clang;

namespace {

// Past any offset in a precompiled header.
constexpr std::uint64_t first_deferred_offset = std::uint64_t{1} << 60;

}  // namespace

ExternalSource::ExternalSource()
    : MultiplexExternalSemaSource(llvm::makeIntrusiveRefCnt<ExternalSemaSource>(),
                                  llvm::makeIntrusiveRefCnt<ExternalSemaSource>()) {}

ExternalSource& ExternalSource::install(CompilerInstance& compiler) {
  IntrusiveRefCntPtr<ExternalSource> source(new ExternalSource());
  if (IntrusiveRefCntPtr<ASTReader> reader = compiler.getASTReader()) source->AddSource(reader);
  compiler.getASTContext().setExternalSource(source);
  // At generation 0, Clang would never ask this source for a declaration's redeclarations.
  source->incrementGeneration(compiler.getASTContext());
  return *source;
}

void ExternalSource::defer_body(FunctionDecl* function) {
  function->setLazyBody(first_deferred_offset + deferred_.size());
  deferred_.push_back(function);
}

Stmt* ExternalSource::GetExternalDeclStmt(std::uint64_t offset) {
  if (offset < first_deferred_offset) return MultiplexExternalSemaSource::GetExternalDeclStmt(offset);
  return make_body(deferred_[offset - first_deferred_offset]);
}

ExternalASTSource::ExtKind ExternalSource::hasExternalDefinitions(const Decl* decl) {
  const auto* function = dyn_cast<FunctionDecl>(decl);
  if (function && is_defined_elsewhere && is_defined_elsewhere(function)) return EK_Always;
  const auto* record = dyn_cast<CXXRecordDecl>(decl);
  if (record && is_described_elsewhere && is_described_elsewhere(record)) return EK_Always;
  return MultiplexExternalSemaSource::hasExternalDefinitions(decl);
}

}  // namespace ara::worker
