// LLVM's passes and machine code generation.
#pragma once

#include <llvm/IR/LegacyPassManager.h>

#include "compiler_server/worker/frontend/clang.hpp"
#include "runtime/protocol/patch.hpp"

namespace ara::worker {

void initialize_backend();

/// Does what even an unoptimized build must: inlines always_inline functions and splits coroutines.
void run_required_passes(llvm::Module& module);
void optimize(llvm::Module& module);
void drop_unused(llvm::Module& module);

/// Compiles one module to an object. For a small module, constructing the writer is much of the time, so it
/// can be done in advance.
class ObjectWriter {
 public:
  ObjectWriter(const llvm::Triple& triple, bool optimized);
  std::shared_ptr<CodeObject> write(llvm::Module& module);

 private:
  llvm::SmallString<0> bytes_;
  llvm::raw_svector_ostream stream_{bytes_};
  llvm::legacy::PassManager passes_;
};

}  // namespace ara::worker
