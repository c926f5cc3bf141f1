// Finds the names that no module defines: in Ara's replacements for C++ runtime functions, then in the
// project's libraries, then in the rest of the process.
#pragma once

#include <string>
#include <vector>

#include "host/process/image/code_space.hpp"

namespace ara::host {

struct NativeSymbol {
  Address address = 0;      // Zero if there is none.
  void* library = nullptr;  // A handle with which dlsym finds it.
};

/// Libraries stay loaded until the process ends, as the code that calls them does.
class NativeSymbols {
 public:
  NativeSymbols();

  /// Throws LinkError.
  void load(const std::string& library);
  NativeSymbol find(const char* name) const;

 private:
  std::vector<void*> libraries_;  // In the order searched.
  std::size_t project_libraries_ = 0;
};

}  // namespace ara::host
