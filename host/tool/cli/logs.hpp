// `ara logs`: prints the event log on disk, so it needs no game.
#pragma once

#include "runtime/base/project_paths/project_paths.hpp"

namespace ara::cli {

struct LogOptions {
  bool follow = false;  // Keep printing until interrupted, across log rotations and later sessions.
  bool json = false;
};

void print_logs(const ProjectPaths& project, LogOptions options);

}  // namespace ara::cli
