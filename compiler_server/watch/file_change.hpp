// What the watcher tells the rest of the server, and the clock that they share.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace ara::server {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
/// When something next needs attention, if it ever does.
using Deadline = std::optional<Instant>;

inline Deadline earliest(Deadline a, Deadline b) { return !a || (b && *b < *a) ? b : a; }

/// How long to wait before believing what cannot be taken back: a deletion, an error, an L3 or L4.
inline constexpr std::chrono::milliseconds quiet_period{100};

struct FileChange {
  std::string path;
  bool removed = false;  // Else it is new, or may have other contents.
  bool operator==(const FileChange&) const = default;
};

}  // namespace ara::server
