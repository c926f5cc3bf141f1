// Runs one step of a source's build in a worker, and takes its result into PatchPlanner. Chooses no step.
// The body and partial routes, which take two jobs each, are in fast_routes.cpp.
#pragma once

#include "compiler_server/pipeline/cache/precompiled_headers.hpp"
#include "compiler_server/pipeline/schedule/build_mode.hpp"
#include "compiler_server/pipeline/schedule/checkpoints.hpp"
#include "compiler_server/pipeline/schedule/file_states.hpp"

namespace ara::server {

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
  struct Uses {
    Workspace& workspace;
    const Project& project;
    const BuildMode& mode;
    PatchPlanner& planner;
    FileStates& sources;
    WorkerPool& workers;
    Cache& cache;
    PrecompiledHeaders& headers;
    Checkpoints& checkpoints;
    HeaderEdits& header_edits;
  };
  Jobs(Uses uses, JobEvents events) : uses_(uses), events_(std::move(events)) {}

  /// Drops the results that a change to the file has made wrong. The workspace must have admitted it.
  Effect note_file(const std::string& path, Admitted admitted);
  /// What has been compiled since the last report.
  Work& work() { return work_; }

  void precompile(FileState& source, const std::string& header, bool background);
  void parse_whole(FileState& source, bool background);
  void parse_part(FileState& source, const Checkpoints::Start& start, std::string why);
  void edit(FileState& source);
  void optimize(FileState& source, bool background);

  // These need no worker.
  /// Takes over what other units have made of an edit to its headers. False if they lack something.
  bool follow(FileState& source, const Rebuild& rebuild);
  /// Ends the tasks that were only waiting for what they had delegated.
  void take_waiting_results();
  void load_unit(FileState& source);
  /// False if the cache has none.
  bool load_optimized(FileState& source);
  void store_unit(FileState& source);
  /// Writes every checked unit that the cache lacks.
  void store_all_units();

  /// With the precompiled header that holds those includes.
  CompileSetup setup_with(const FileState& source, const Precompiled& precompiled) const;
  /// What the best precompiled header for its next whole parse would hold.
  Precompiled wanted_header(const FileState& source);
  /// Whether keeping its worker makes its next edit much faster than a checkpoint would.
  bool deserves_resident(const FileState& source) const;

  /// The sources that have a task.
  std::vector<FileState*> running() const;

 private:
  void run(FileState& source, Task task, const Job& job);
  Precompiled best_precompiled(const FileState& source, Precompiled wanted) const;

  void finish(FileState& source, JobOutcome outcome);
  void finish_whole(FileState& source, Task task, JobOutcome outcome);
  void finish_lost_parse(FileState& source, const Task& task, const Loss& loss);
  void finish_shortcut(FileState& source, Task task, JobOutcome outcome);
  void generate(FileState& source, Task task, JobResult surveyed);
  void take_generated(FileState& source, Task task, JobResult result);
  bool is_being_generated(SymbolId id) const;
  bool awaits_delegated(const Rebuild& rebuild) const;
  void give_up(FileState& source, const Task& task, std::string why);
  void fail(FileState& source, const Inputs& read, std::vector<Diagnostic> diagnostics);
  void finish_optimize(FileState& source, JobOutcome outcome);
  bool read_as_before(const FileState& source, const JobResult& result) const;
  void accept(FileState& source, UnitChange change, std::vector<Diagnostic> warnings, bool background);
  void note_built(FileState& source);
  void count(Route route, const std::string& why, const Generated* generated);
  void watch_inputs(const FileState& source, const Inputs& inputs);
  bool read_newest(const Inputs& inputs);

  Hash optimized_key(const FileState& source) const;

  Uses uses_;
  Work work_;
  JobEvents events_;
  std::set<std::string> started_;  // The sources that have a task, and some whose task was cut short.
};

}  // namespace ara::server
