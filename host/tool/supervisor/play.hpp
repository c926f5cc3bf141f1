// `ara play` and `ara check`: the process that outlives both the player and the compile server.
#pragma once

#include "host/tool/supervisor/supervisor.hpp"

namespace ara::supervisor {

/// Who ran `ara play`. The `start` action waits on descriptor 3 to hear that the socket is open, or why not.
enum class Launcher : std::uint8_t {
  user,
  free_client,
  tied_client,  // The game stops when the client closes that descriptor.
};

/// Each runs until the session ends and returns the exit status, or throws if it cannot start.
int play(const SupervisorOptions& options, Launcher launcher);
int check(const ProjectPaths& project);

}  // namespace ara::supervisor
