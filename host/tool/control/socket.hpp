// The control socket of a playing project: .ara/run/control.sock, which only its owner can reach.
// A connection carries one request and its answer, each a frame of JSON. Hanging up cancels the request.
//   {"client": "ctl", "action": "step", "arguments": {"ticks": 3}}  ->  {"tick": 3, "faults": []}
#pragma once

#include <optional>

#include "runtime/base/ipc/channel.hpp"
#include "runtime/base/project_paths/project_paths.hpp"
#include "runtime/base/support/descriptor.hpp"

namespace ara::control {

inline constexpr FrameSize max_request_size = 64U << 20;

/// Also the lock that lets a project play only once at a time. The system releases it if the process dies.
class Listener {
 public:
  /// Throws if the project is already playing, or .ara/ cannot be written.
  explicit Listener(const ProjectPaths& project);
  ~Listener();

  /// Whether its file has been deleted, as `git clean` does, so that nobody can reach it.
  bool is_lost() const;
  int descriptor() const { return socket_.get(); }
  /// Empty if nobody is waiting.
  Descriptor accept();

 private:
  Descriptor folder_;
  Descriptor lock_;
  Descriptor socket_;
};

/// Empty if the project is not playing. Throws if it is not ours to reach.
Descriptor connect_to(const ProjectPaths& project);

}  // namespace ara::control
