// The truth that the live game is held to: the same text, built by a plain clang++ and run from the start.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tests/differential/sample.hpp"

namespace ara::differential {

/// The arguments with which a sample's `results` command is called.
inline constexpr int inputs[] = {1, 3};

/// For each input, one number for each piece.
using Results = std::vector<std::vector<long>>;

class CleanBuild {
 public:
  explicit CleanBuild(std::filesystem::path folder);

  /// Empty if the text does not compile or link.
  std::optional<Results> run(Files files) const;

 private:
  /// Objects are kept by the text that they were made from. Empty if it does not compile.
  std::optional<std::string> compile(const std::string& name, const Files& files) const;

  std::filesystem::path folder_;
};

}  // namespace ara::differential
