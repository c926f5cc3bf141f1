// `ara new`. Each function writes all its files, or throws before the first if one of them exists.
#pragma once

#include <filesystem>
#include <string>

namespace ara::cli {

void new_project(const std::filesystem::path& folder);
/// In the root of the project around the current folder.
void new_module(const std::string& name);
/// In the module named; or else the one around the current folder, the project's only one, or `game`.
void new_behaviour(const std::string& name, const std::string& module);

}  // namespace ara::cli
