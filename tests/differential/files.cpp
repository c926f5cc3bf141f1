#include "tests/differential/files.hpp"

#include "runtime/base/support/files.hpp"

namespace ara::differential {

void save_changes(const std::filesystem::path& folder, const Files& before, const Files& after) {
  for (const auto& [name, text] : after) {
    const auto old = before.find(name);
    if (old == before.end() || old->second != text) write_file_atomically(folder / name, text);
  }
  for (const auto& [name, text] : before) {
    if (!after.contains(name)) std::filesystem::remove(folder / name);
  }
}

std::string optimizer_check(const std::string& name) {
  // Only an optimizer knows that the variable is a constant.
  return "bool " + name + "() { int one = 1; return __builtin_constant_p(one); }\n";
}

}  // namespace ara::differential
