// Rewrites the parts of Clang's IR that assume a system linker and loader into forms that the player can
// replace one symbol at a time.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler_server/worker/frontend/clang.hpp"

namespace ara::worker {

/// Removes what Ara's markers leave in the code.
void strip_markers(llvm::Module& module);

struct Constructor {
  llvm::Function* function;
  std::uint64_t priority;
};
/// Removes llvm.global_ctors and the llvm.used lists, and returns the entries of llvm.global_ctors.
std::vector<Constructor> take_constructors(llvm::Module& module);

/// Ends the function that is being built with a tail call, which passes all its arguments on.
void forward_call(llvm::IRBuilderBase& builder, llvm::Value* target);
/// Makes each function alias a function of its own.
void replace_aliases(llvm::Module& module);

/// Gives each dynamically initialized thread-local its own guard; Clang uses one for the whole file.
/// `is_dynamic` identifies those variables. Returns (guard, variable) pairs.
std::vector<std::pair<llvm::GlobalVariable*, llvm::GlobalVariable*>> split_thread_local_guard(
    llvm::Module& module, const std::function<bool(const llvm::GlobalVariable&)>& is_dynamic);

/// Passes each __cxa_atexit or __cxa_thread_atexit call the variable being destroyed, in place of the DSO
/// handle.
void attribute_destructors(llvm::Module& module);

/// Makes code ask the player for the address of each thread-local, which becomes an ordinary variable.
void route_thread_locals(llvm::Module& module);

/// Keeps a constructor from setting vtable pointers: the object that it is given may be of a derived class.
void drop_vtable_stores(llvm::Function& constructor);

/// The function, and those with no name that it calls, such as the one that a variable's initializer is in.
std::vector<llvm::Function*> with_nameless_callees(llvm::Function& function);

/// The named variables that a function refers to, in order.
std::vector<llvm::GlobalVariable*> variables_in(llvm::Function& function);

/// Whether the name is that of a function which Clang generates to reach or initialize thread-locals.
bool is_thread_local_machinery(llvm::StringRef name);

/// Drops a function's body, or a variable's initializer.
void make_declaration(llvm::GlobalObject& global);

}  // namespace ara::worker
