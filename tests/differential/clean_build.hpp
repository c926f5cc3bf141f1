// The truth that the live game is held to: the same text, built by a plain clang++ and run from the start.
//
// A long run makes thousands of these builds. So objects are cached, library headers are precompiled, and
// the objects are linked into a shared library with no runtime, which a loader that is built once runs.
#pragma once

#include <deque>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "tests/differential/files.hpp"
#include "tests/support/scratch.hpp"

namespace ara::differential {

struct Outcome {
  enum class Status {
    answered,
    does_not_build,
    misbehaves,  // It crashed, hung, tripped a sanitizer, or gave other answers when asked again.
  };
  Status status = Status::answered;
  Results results;
  std::string messages;  // From the step that failed.
};

class CleanBuild {
 public:
  /// `library_includes` are precompiled for the sources that begin with exactly that text.
  CleanBuild(std::filesystem::path folder, std::string library_includes, std::vector<std::string> flags = {});

  /// Builds the sources that have a key.
  Outcome run(const Files& files, const CacheKeys& keys);

 private:
  test::Finished compile(std::vector<std::string> arguments) const;
  /// Built at the first call.
  std::string library_pch() const;
  void trim_cache(const std::vector<std::string>& in_use);

  std::filesystem::path folder_;
  std::string library_includes_;
  std::vector<std::string> flags_;
  Files on_disk_;
  std::deque<std::string> objects_;  // The oldest first.
};

/// Line numbers by file name.
using Lines = std::map<std::string, std::set<int>>;

/// The lines of `files` that `probe` executes, found by a build in `folder` that records coverage.
Lines reached_lines(const std::filesystem::path& folder, const Files& files);

}  // namespace ara::differential
