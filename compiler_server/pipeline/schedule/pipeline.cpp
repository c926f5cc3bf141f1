#include "compiler_server/pipeline/schedule/pipeline.hpp"

#include "runtime/base/project_paths/install.hpp"
#include "runtime/base/support/files.hpp"

namespace ara::server {
namespace {

/// Differs between builds of Ara, whose cached code must not be mixed.
Hash version_of(const Toolchain& toolchain) {
  return Hasher()
      .add(file_stamp(toolchain.worker))
      .add(file_stamp(toolchain.compiler))
      .add(file_stamp(own_program()))
      .value();
}

}  // namespace

Pipeline::Pipeline(Loop& loop, Workspace& workspace, const Project& project, const Toolchain& toolchain,
                   BuildMode build_mode, const JobEvents& job_events, ReloadEvents reload_events)
    : project(project),
      mode(build_mode),
      planner(workspace.root()),
      cache(workspace.root(), version_of(toolchain)),
      headers(workspace, cache),
      workers(loop, toolchain.worker, [this] { idle_tasks.evict(); }),
      checkpoints(workspace, planner, workers, job_events.task_ended),
      header_edits([this](const std::string& source) { return planner.unit(source); }),
      sources(workspace, project, planner),
      jobs({workspace, project, mode, planner, sources, workers, cache, headers, checkpoints, header_edits},
           job_events),
      scheduler({workspace, mode, planner, workers, sources, headers, checkpoints, header_edits, jobs}),
      reloader({workspace, project, mode, planner, sources, jobs.work()}, std::move(reload_events)),
      idle_tasks(
          {mode, planner, sources, workers, headers, checkpoints, jobs},
          {.task_started = [this] { reloader.note_idle_task(); }, .all_done = [this] { trim_cache(); }}) {}

void Pipeline::trim_cache() const {
  cache.trim(static_cast<std::uint64_t>(project.manifest.limits.cache_mb) << 20);
}

}  // namespace ara::server
