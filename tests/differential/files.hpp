// A module's text, and the answers that it gives. Every module under test defines
//
//   int probe(int x, long* results);  // Writes at most 256 numbers, and returns how many.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "runtime/base/support/hash.hpp"

namespace ara::differential {

/// Texts by file name.
using Files = std::map<std::string, std::string>;

/// For each source file, a hash of all the text that its object depends on.
using CacheKeys = std::map<std::string, Hash>;

/// The arguments with which `probe` is called.
inline constexpr int inputs[] = {1, 3};

/// For each input, the numbers that `probe` gave.
using Results = std::vector<std::vector<long>>;

/// Turns a folder that holds `before` into one that holds `after`, and touches no other file.
void save_changes(const std::filesystem::path& folder, const Files& before, const Files& after);

/// Defines `bool name()`, which tells whether its file runs optimized code.
std::string optimizer_check(const std::string& name);

}  // namespace ara::differential
