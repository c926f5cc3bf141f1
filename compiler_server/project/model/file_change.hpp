// What the watcher tells the rest of the server.
#pragma once

#include <string>

#include "runtime/base/support/clock.hpp"

namespace ara::server {

/// How long to wait before believing what cannot be taken back: a deletion, an error, an L3 or L4.
inline constexpr std::chrono::milliseconds quiet_period{100};

struct FileChange {
  std::string path;
  bool removed = false;  // Else it is new, or may have other contents.
  bool operator==(const FileChange&) const = default;
};

}  // namespace ara::server
