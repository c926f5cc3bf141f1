#include "runtime/base/support/demangle.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace ara {

std::string demangle(const std::string& mangled) {
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
  return plain ? plain.get() : mangled;
}

}  // namespace ara
