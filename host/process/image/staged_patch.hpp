// A patch that is linked into memory but not yet running. `swaps.flip()` puts it into effect.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/process/image/swaps.hpp"

namespace ara::host {

struct Variable {
  std::string name;
  void* address = nullptr;
  AddressRange image;  // Its bytes as compiled, before any initializer ran.

  void restore_image() const;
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

/// A linker name as the user would write it.
std::string display_name(std::string_view symbol);

}  // namespace ara::host
