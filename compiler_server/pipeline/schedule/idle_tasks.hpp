// Uses the time between edits: checks what the fast routes made, fills the cache, optimizes the game, and
// prepares workers for the next save. One task runs at a time, and any save ends it.
#pragma once

#include "compiler_server/pipeline/schedule/jobs.hpp"

namespace ara::server {

/// What the rest of the server is doing.
enum class Activity : std::uint8_t {
  editing,   // A change is being compiled or applied.
  patching,  // A silent patch is waiting for the player's verdict.
  broken,    // The player is not up to date, or takes no silent patches.
  saving,    // A file is half written, or was deleted a moment ago.
  quiet,
};

class IdleTasks {
 public:
  struct Uses {
    const BuildMode& mode;
    const PatchPlanner& planner;
    FileStates& sources;
    WorkerPool& workers;
    PrecompiledHeaders& headers;
    Checkpoints& checkpoints;
    Jobs& jobs;
  };
  struct Events {
    std::function<void()> task_started;  // The task may produce code for a silent patch.
    std::function<void()> all_done;
  };
  IdleTasks(Uses uses, Events events) : uses_(uses), events_(std::move(events)) {}

  /// Does or starts the most useful task, if it is time.
  void advance(Activity activity, Instant now);
  /// When advance() has to be called again, if nothing else happens first.
  Deadline deadline() const { return deadline_; }
  bool is_running() const;

  /// Call this on an edit. Cancels the running idle task, and resumes idle work after a pause.
  void postpone(Instant now);
  /// Cancels the running idle task, and resumes idle work at once.
  void restart(Instant now);

  /// Ends residents and then checkpoints, least recently used first, until all fits in the memory limit.
  void evict();

 private:
  bool start_next();
  bool start(IdleTask task, FileState& source);
  bool precompile(FileState& source);
  bool build_checkpoint(FileState& source);
  IdleTask task_for(const FileState& source) const;
  bool is_waiting_for_worker() const;
  bool has_room() const;

  Uses uses_;
  Events events_;
  Deadline due_;  // Empty while there is nothing to do.
  Deadline deadline_;
};

}  // namespace ara::server
