// What the parts of the build share.
#pragma once

#include "compiler_server/pipeline/cache/precompiled_headers.hpp"
#include "compiler_server/pipeline/schedule/checkpoints.hpp"
#include "compiler_server/pipeline/schedule/file_states.hpp"

namespace ara::server {

struct Build {
  Workspace& workspace;
  const Project& project;
  PatchPlanner& planner;
  FileStates& sources;
  WorkerPool& workers;
  Cache& cache;
  PrecompiledHeaders& headers;
  Checkpoints& checkpoints;
  HeaderEdits& header_edits;
  bool expects_edits = true;
  bool debugger = false;
  Work work;  // Since the last report.
};

/// Tells the parts of the build of a change that the workspace has admitted.
Effect note_file(Build& build, const std::string& path, Admitted admitted);

}  // namespace ara::server
