// How a name that a person wrote matches a C++ name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ara {

/// Whether `name` is `full_name` or its last parts: "Ship" or "arena::Ship" for "arena::Ship".
bool abbreviates(std::string_view name, std::string_view full_name);

/// The position of the one full name that `name` stands for. Throws, and calls them `what`, if there is none
/// or more than one.
std::size_t find_name(std::string_view what, std::string_view name,
                      const std::vector<std::string>& full_names);

/// Whether one of the names in an ARA_FORMERLY stands for `name`.
bool is_formerly(const std::vector<std::string>& former_names, const std::string& name);

}  // namespace ara
