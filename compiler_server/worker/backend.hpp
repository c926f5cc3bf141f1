// LLVM's passes and machine code generation.
#pragma once

#include "compiler_server/worker/clang.hpp"
#include "runtime/messages/patch.hpp"

namespace ara::worker {

void initialize_backend();

/// Does what even an unoptimized build must: inlines always_inline functions and splits coroutines.
void run_required_passes(llvm::Module& module);
void optimize(llvm::Module& module);
void drop_unused(llvm::Module& module);
std::shared_ptr<CodeObject> emit_object(llvm::Module& module, bool optimized);

}  // namespace ara::worker
