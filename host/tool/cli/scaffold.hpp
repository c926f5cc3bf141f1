// `ara new`. Each function writes all its files, or throws and writes nothing if one of them already exists.
#pragma once

#include <filesystem>
#include <string>

namespace ara::cli {

void new_project(const std::filesystem::path& folder);
/// Creates the module in the root of the project that contains the current folder.
void new_module(const std::string& name);
/// Creates the behaviour in `module`. If that is empty, uses the module that contains the current folder, or
/// else the project's only module, or else `game`.
void new_behaviour(const std::string& name, const std::string& module);

}  // namespace ara::cli
