// Runs a tool and keeps what it prints.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/support/descriptor.hpp"

namespace ara::server {

/// A file in memory for a child to write to, so that nobody has to keep a pipe drained.
class CapturedOutput {
 public:
  CapturedOutput();
  int descriptor() const { return file_.get(); }
  /// At most the last 64 KB of output, without trailing white space.
  std::string text() const;

 private:
  Descriptor file_;
};

/// Waits for the command, and returns its standard output. Throws std::runtime_error, with all that it
/// printed, if it fails.
std::string run_command(const std::vector<std::string>& arguments);

}  // namespace ara::server
