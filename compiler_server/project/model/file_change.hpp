// What the watcher tells the rest of the server.
#pragma once

#include <string>

#include "runtime/base/support/clock.hpp"

namespace ara::server {

/// How long to wait for more saves before acting on a deletion, an error, an L3 or an L4, which cannot be
/// undone. For example, editors often delete and recreate a file to save it.
inline constexpr std::chrono::milliseconds quiet_period{100};

struct FileChange {
  std::string path;
  bool removed = false;  // If false, the file is new or may have changed.
  bool operator==(const FileChange&) const = default;
};

}  // namespace ara::server
