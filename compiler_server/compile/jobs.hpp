// Runs one step of a source's build in a worker, and takes its result into Program. Chooses no step.
#pragma once

#include "compiler_server/compile/precompiled_headers.hpp"
#include "compiler_server/compile/source_states.hpp"

namespace ara::server {

/// What the parts of the build share.
struct Build {
  Workspace& workspace;
  const Project& project;
  Program& program;
  SourceStates& sources;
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
  /// A whole parse refuses code that already runs, as -Werror does for a function that has become unused.
  std::function<void(const std::vector<Diagnostic>&)> late_errors;
};

/// When a step that is not in the background ends, its source is either failing or stale again.
class Jobs {
 public:
  Jobs(Build& build, JobEvents events) : build_(build), events_(std::move(events)) {}

  void precompile(SourceState& source, const std::string& header, bool background);
  void parse(SourceState& source, bool background);
  void edit(SourceState& source);
  void optimize(SourceState& source, bool background);

  // These need no worker.
  void load_unit(SourceState& source);
  /// False if the cache has none.
  bool load_optimized(SourceState& source);
  void store_unit(SourceState& source);

  /// The sources that have a task.
  std::vector<SourceState*> running() const;

 private:
  void run(SourceState& source, Task task, const Job& job);
  CompileSetup setup_with_header(const SourceState& source);
  Unit unit_without_objects(const SourceState& source) const;

  void finish(SourceState& source, JobOutcome outcome);
  void finish_parse(SourceState& source, Task task, JobOutcome outcome);
  void finish_lost_parse(SourceState& source, const Task& task, const Loss& loss);
  void finish_edit(SourceState& source, JobOutcome outcome);
  void finish_optimize(SourceState& source, JobOutcome outcome);
  bool read_as_before(const SourceState& source, const JobResult& result) const;
  void accept(SourceState& source, JobResult result, bool background);
  void watch_inputs(const SourceState& source, const Inputs& inputs);
  bool read_newest(const Inputs& inputs);

  Hash optimized_key(const SourceState& source) const;

  Build& build_;
  JobEvents events_;
  std::set<std::string> started_;  // The sources that have a task, and some whose task was cut short.
};

}  // namespace ara::server
