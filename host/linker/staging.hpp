// Works out what a patch does to memory, without doing any of it that running code could see.
#pragma once

#include <unordered_map>
#include <vector>

#include "host/linker/linked_object.hpp"
#include "host/linker/native_symbols.hpp"
#include "host/process/image/swaps.hpp"

namespace ara::host {

/// All that has been linked and accepted.
struct LinkedImage {
  CodeSpace space;
  SymbolTable table{space};
  NativeSymbols native;
  std::unordered_map<Hash, LinkedObject*> objects;
  std::unordered_map<Hash, std::vector<Slot*>> stand_ins;  // By unit. A slot may since have been redefined.
  Address tick_thread_cell = space.images.take(sizeof(Address), sizeof(Address));
};

struct Variable {
  std::string name;
  void* address = nullptr;
  const Binding* binding = nullptr;

  /// Puts back the bytes that it had before its initializer ran.
  void restore_image() const;
};

using Initializer = void (*)();

/// A patch that is linked, and one flip of `swaps` away from running.
struct StagedPatch {
  std::vector<std::string> undefined;  // If there are any, it cannot be applied.
  Swaps swaps;
  std::vector<Initializer> initializers;
  std::vector<Variable> destroyed;  // These two at their addresses before the patch.
  std::vector<Variable> destroyed_first;
  std::vector<void*> defined_variables;

  // For the linker's own records, once the patch is accepted.
  std::unordered_map<Hash, LinkedObject*> objects;
  std::unordered_map<Slot*, Binding> bindings;
};

/// Completes `staged`, whose objects are already linked. Throws LinkError.
void stage_definitions(const Patch& patch, bool allow_optimized, LinkedImage& linked, StagedPatch& staged);

}  // namespace ara::host
