// A patch that is linked into memory but not yet running. `swaps.flip()` puts it into effect.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "host/process/image/swaps.hpp"

namespace ara::host {

struct Variable {
  std::string name;  // As the user would write it.
  bool is_local_static = false;
  void* address = nullptr;
  AddressRange image;  // Its bytes as compiled, before any initializer ran.

  void restore_image() const { std::memcpy(address, at(image.begin), image.end - image.begin); }
};

using Initializer = void (*)();

struct StagedPatch {
  std::vector<std::string> undefined;  // Undefined symbols. If there are any, the patch cannot be applied.
  Swaps swaps;
  std::vector<Initializer> initializers;
  // The variables in Patch::destroyed and Patch::destroyed_first, at their addresses before the patch.
  std::vector<Variable> destroyed;
  std::vector<Variable> destroyed_first;
  std::vector<void*> defined_variables;
};

}  // namespace ara::host
