// Owns the parts that compile a project, and connects each to those that it uses.
#pragma once

#include "compiler_server/pipeline/schedule/idle_tasks.hpp"
#include "compiler_server/pipeline/schedule/reloader.hpp"
#include "compiler_server/pipeline/schedule/scheduler.hpp"
#include "compiler_server/project/model/toolchain.hpp"

namespace ara::server {

struct Pipeline {
  /// The workspace and the project must outlive it.
  Pipeline(Loop& loop, Workspace& workspace, const Project& project, const Toolchain& toolchain,
           BuildMode mode, const JobEvents& job_events, ReloadEvents reload_events);

  /// Shrinks the cache to the manifest's size limit.
  void trim_cache() const;

  const Project& project;
  BuildMode mode;
  PatchPlanner planner;
  Cache cache;
  PrecompiledHeaders headers;
  WorkerPool workers;  // Before checkpoints and sources, which own its workers.
  Checkpoints checkpoints;
  HeaderEdits header_edits;
  FileStates sources;
  Jobs jobs;
  Scheduler scheduler;
  Reloader reloader;
  IdleTasks idle_tasks;
};

}  // namespace ara::server
