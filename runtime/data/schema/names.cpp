#include "runtime/data/schema/names.hpp"

#include <algorithm>
#include <stdexcept>

#include "runtime/base/support/suggest.hpp"

namespace ara {

bool abbreviates(std::string_view name, std::string_view full_name) {
  if (!full_name.ends_with(name)) return false;
  full_name.remove_suffix(name.size());
  return full_name.empty() || full_name.ends_with("::");
}

std::size_t find_name(std::string_view what, std::string_view name,
                      const std::vector<std::string>& full_names) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < full_names.size(); ++i) {
    if (full_names[i] == name) return i;
    if (abbreviates(name, full_names[i])) found.push_back(i);
  }
  if (found.empty()) throw std::runtime_error(unknown_name(what, name, full_names));
  if (found.size() > 1) {
    throw std::runtime_error("the " + std::string(what) + " '" + std::string(name) + "' could be " +
                             full_names[found[0]] + " or " + full_names[found[1]] + "; give its full name");
  }
  return found.front();
}

bool is_formerly(const std::vector<std::string>& former_names, const std::string& name) {
  return std::ranges::any_of(former_names,
                             [&](const std::string& former) { return abbreviates(former, name); });
}

}  // namespace ara
