#include "host/process/image/staged_patch.hpp"

#include <cstring>

#include "runtime/base/support/demangle.hpp"
#include "runtime/protocol/patch.hpp"

namespace ara::host {

void Variable::restore_image() const { std::memcpy(address, at(image.begin), image.end - image.begin); }

std::string display_name(std::string_view symbol) {
  if (symbol.starts_with(thread_local_prefix)) symbol.remove_prefix(thread_local_prefix.size());
  // Drop the suffix after a dot, which only distinguishes symbols that have the same C++ name.
  const std::string name(symbol.substr(0, symbol.find('.', 1)));
  return name.starts_with("_Z") ? demangle(name) : name;
}

}  // namespace ara::host
