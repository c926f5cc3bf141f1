// Workers that have parsed what many sources begin with, and are only ever forked. They form a tree: a root
// has loaded a precompiled header, and those below it have also parsed a run of the project's headers.
#pragma once

#include <deque>

#include "compiler_server/pipeline/cache/inputs.hpp"
#include "compiler_server/pipeline/plan/patch_planner.hpp"
#include "compiler_server/pipeline/workers/worker_pool.hpp"

namespace ara::server {

struct Checkpoint {
  enum class State : std::uint8_t { building, ready, failed };

  State state = State::building;
  std::unique_ptr<WorkerProcess> worker;
  std::deque<std::unique_ptr<WorkerProcess>> forks;  // Forked in advance, and waiting for jobs.
  Hash root = 0;                                     // The key of this checkpoint's root. 0 if it is a root.
  std::size_t preloaded = 0;                         // Roots only: the Use::version that it has preloaded.
  bool has_unshared_fork = false;                    // forks.front() has its own copy of the shared pages.
  bool is_awaited = false;                           // An edit is waiting for it to be built.
  Inputs inputs;
  std::vector<SectionPtr> sections;
  std::vector<Diagnostic> warnings;
  Instant used;

  std::unique_ptr<WorkerProcess> take_fork();
};

class Checkpoints {
 public:
  /// `on_built` is called whenever a checkpoint becomes ready or fails.
  Checkpoints(Workspace& workspace, PatchPlanner& planner, WorkerPool& workers,
              std::function<void()> on_built)
      : workspace_(workspace), planner_(planner), workers_(workers), on_built_(std::move(on_built)) {}

  struct Start {
    Checkpoint* checkpoint = nullptr;  // Null if the precompiled header cannot be used.
    std::size_t preamble_size = 0;     // How many bytes of the source the checkpoint covers.
  };
  enum class Need : std::uint8_t { now, idle };
  /// The checkpoint to parse the source from. If it is not ready, starts building it and returns none.
  std::optional<Start> start_for(const CompileSetup& setup, const Unit& unit, Need need);
  /// Records the library declarations that the unit uses, so that its root can preload them in idle time.
  void note_use(const CompileSetup& setup, const Unit& unit);
  /// Counts the checkpoints being built: for Need::now those that an edit awaits, for Need::idle all of them.
  std::size_t building(Need need) const;

  /// Ends the checkpoints that have read the header, or may have.
  void header_changed(const std::string& path);
  /// Ends all checkpoints but the working roots. Call this when an #include may find a different file.
  void forget_headers();
  void forget_all();

  /// Forks the most recently used checkpoints, ahead of the next edit.
  void fork_ahead();
  /// Ends the least recently used checkpoint, but always keeps a few. False if it ended none.
  bool evict_one();

 private:
  struct Use {
    LibraryUse all;
    std::size_t version = 0;
  };

  Checkpoint* find(Hash key, Need need);
  bool preload(Hash root, Checkpoint& checkpoint);
  void build(Hash key, Checkpoint start, const Job& job, Need need);
  void finish(Checkpoint& checkpoint, JobOutcome outcome);
  void forget_if(const std::function<bool(const Checkpoint&)>& is_outdated);
  std::vector<Checkpoint*> latest_first();

  Workspace& workspace_;
  PatchPlanner& planner_;
  WorkerPool& workers_;
  std::function<void()> on_built_;
  std::map<Hash, Checkpoint> all_;
  std::map<Hash, Use> uses_;  // By root.
};

}  // namespace ara::server
