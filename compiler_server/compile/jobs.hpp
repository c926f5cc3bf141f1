// Runs one step of a source's build in a worker, and takes its result into Program. Chooses no step.
#pragma once

#include "compiler_server/compile/precompiled_headers.hpp"
#include "compiler_server/compile/sources.hpp"

namespace ara::server {

/// What the parts of the build share.
struct Build {
  Workspace& workspace;
  const Project& project;
  Program& program;
  Sources& sources;
  WorkerPool& workers;
  Cache& cache;
  PrecompiledHeaders& headers;
  bool expects_edits = true;
  bool debugger = false;
};

struct JobEvents {
  std::function<void()> task_ended;
  std::function<void(const std::string& file)> first_read;  // It should be watched from now on.
  std::function<void(const std::string& source)> compiled;
};

/// When a step that is not in the background ends, its source is either failing or stale again.
class Jobs {
 public:
  Jobs(Build& build, JobEvents events) : build_(build), events_(std::move(events)) {}

  void precompile(Source& source, const std::string& header, bool background);
  void parse(Source& source, bool background);
  void edit(Source& source);
  void optimize(Source& source, bool background);

  // These need no worker. False if the cache has nothing that still stands.
  bool load_unit(Source& source);
  bool load_optimized(Source& source);
  void store_unit(Source& source);

  /// The sources that have a task.
  std::vector<Source*> running() const;

 private:
  void run(Source& source, Task task, const Job& job);
  CompileSetup setup_with_header(const Source& source);
  Unit unit_without_objects(const Source& source) const;

  void finish(Source& source, JobOutcome outcome);
  void finish_parse(Source& source, Task task, JobOutcome outcome);
  void finish_lost_parse(Source& source, const Task& task, const Loss& loss);
  void finish_edit(Source& source, JobOutcome outcome);
  void finish_optimize(Source& source, JobOutcome outcome);
  void accept(Source& source, JobResult result, bool background);
  void watch_inputs(const Source& source, const Inputs& inputs);
  bool read_newest(const Inputs& inputs);

  Hash optimized_key(const Source& source) const;

  Build& build_;
  JobEvents events_;
  std::set<std::string> started_;  // The sources that have a task, and some whose task was cut short.
};

}  // namespace ara::server
