// Brings the stale sources up to date, each by the fastest route that can serve it: see next_step.hpp.
#pragma once

#include "compiler_server/pipeline/schedule/jobs.hpp"

namespace ara::server {

class Scheduler {
 public:
  struct Uses {
    Workspace& workspace;
    const BuildMode& mode;
    const PatchPlanner& planner;
    const WorkerPool& workers;
    FileStates& sources;
    PrecompiledHeaders& headers;
    Checkpoints& checkpoints;
    HeaderEdits& header_edits;
    Jobs& jobs;
  };
  explicit Scheduler(Uses uses) : uses_(uses) {}

  /// Starts what the stale sources need, as far as there are free job slots.
  void advance();
  /// Whether a source is stale, or is being compiled for anything but an idle task.
  bool is_busy() const;

 private:
  // Each of these gives the queue that the source belongs in afterwards. Queue::stale means to try again.
  Queue attend_to(FileState& source);
  Queue optimize_for_first_load(FileState& source);
  Queue follow_headers(FileState& source, const std::vector<std::string>& changed);
  Queue parse_part(FileState& source, const std::vector<std::string>& changed);
  Queue parse_whole(FileState& source);
  Queue fall_back_to_whole(FileState& source, std::string why);

  bool has_code_to_give(const FileState& source) const;
  void release_waiting();
  bool is_surveying() const;
  bool is_compiling() const;
  bool has_free_slot() const;

  Uses uses_;
  bool had_shared_ = false;  // The last value seen of HeaderEdits::has_shared().
};

}  // namespace ara::server
