// A patch that is linked into memory, and one flip of its swaps away from running.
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
  std::vector<std::string> undefined;  // If there are any, it cannot be applied.
  Swaps swaps;
  std::vector<Initializer> initializers;
  // The variables that Patch lists under the same names, at their addresses before the patch.
  std::vector<Variable> destroyed;
  std::vector<Variable> destroyed_first;
  std::vector<void*> defined_variables;
};

/// A linker name as the user would write it.
std::string display_name(std::string_view symbol);

}  // namespace ara::host
