// Hashes a function's IR or a variable's initial bytes, so that equal hashes mean the same code. Debug
// information is ignored. References to other symbols are hashed by name; string literals and other nameless
// globals by content.
#pragma once

#include "compiler_server/jobs/unit.hpp"
#include "compiler_server/worker/frontend/clang.hpp"

namespace ara::worker {

class IrHasher {
 public:
  struct Digest {
    Hash hash = 0;
    Hash lines = 0;
    std::set<server::SymbolId> uses;
    std::set<server::SymbolId> addresses;
  };

  /// A referenced global with local linkage is treated as nameless, and hashed by content.
  Digest digest(const llvm::GlobalObject& global);

 private:
  class Walk;
  Hash type(const llvm::Type* type);
  Hash attributes(llvm::AttributeList list);
  Hash attributes(llvm::AttributeSet set);

  llvm::DenseMap<const llvm::Type*, Hash> types_;
  llvm::DenseMap<llvm::AttributeSet, Hash> attribute_sets_;
  std::map<const llvm::GlobalObject*, Digest> nameless_;
};

}  // namespace ara::worker
