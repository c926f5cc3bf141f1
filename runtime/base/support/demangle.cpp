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

bool is_standard_symbol(std::string_view mangled) {
  if (!mangled.starts_with("_Z")) return false;
  // These letters mark a guard, a local name, a nested name and a const method. A user's name has a length
  // first.
  const std::size_t name = mangled.find_first_not_of("GVZNK", 2);
  return name != std::string_view::npos &&
         (mangled.substr(name).starts_with("St") || mangled.find("9__gnu_cxx") != std::string_view::npos);
}

}  // namespace ara
