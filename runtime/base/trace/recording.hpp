// The recording that `ara play` owns, and that the processes it starts join with name_process.
#pragma once

#include <filesystem>
#include <string_view>

#include "runtime/base/support/descriptor.hpp"

namespace ara::trace {

struct Options {
  std::filesystem::path file;  // For a Chrome trace; empty for none.
  bool verbose = false;        // Logs each event to standard error.
};

/// One at a time in a process, made before any other thread runs.
class Recording {
 public:
  /// Replaces the file. Throws std::runtime_error, which names it, if it cannot be written.
  explicit Recording(const Options& options);
  /// Makes the file strict JSON. Whatever a process records after that is lost.
  ~Recording();
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

 private:
  void open(const std::filesystem::path& file, std::string_view opening);
  void finish() const;

  std::filesystem::path file_;
  Descriptor descriptor_;  // Other processes reach the file through it.
};

}  // namespace ara::trace
