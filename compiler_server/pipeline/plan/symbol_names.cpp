#include "compiler_server/pipeline/plan/symbol_names.hpp"

#include <llvm/Demangle/Demangle.h>

#include "runtime/protocol/patch.hpp"

namespace ara::server {

std::string readable(const std::string& linker_name) {
  std::string name =
      linker_name.substr(linker_name.starts_with(thread_local_prefix) ? thread_local_prefix.size() : 0);
  name = name.substr(0, name.find('.'));
  // The C++ runtime's demangler cannot read all that Clang writes for templates.
  return name.starts_with("_Z") ? llvm::demangle(name) : name;
}

std::string abridged(const std::string& linker_name) {
  constexpr std::size_t longest_whole = 80;
  std::string whole = readable(linker_name);
  if (whole.size() <= longest_whole) return whole;
  std::string name;
  int depth = 0;
  for (const char letter : whole) {
    if (letter == '>' && depth > 0) --depth;
    if (depth == 0) name += letter;
    const bool is_operator = depth == 0 && (name.ends_with("operator<") || name.ends_with("operator<<"));
    if (letter == '<' && !is_operator && depth++ == 0) name += "...";
  }
  return depth == 0 ? name : whole;
}

}  // namespace ara::server
