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
  std::deque<std::unique_ptr<WorkerProcess>> forks;  // Made ahead of their jobs.
  Hash root = 0;                                     // The key of the one above it. 0 for a root.
  std::size_t preloaded = 0;       // Of a root: the version of the libraries' use that it has loaded.
  bool has_unshared_fork = false;  // The first of `forks`.
  bool is_awaited = false;         // By an edit, while it is built.
  Inputs inputs;
  std::vector<SectionPtr> sections;
  std::vector<Diagnostic> warnings;
  Instant used;

  std::unique_ptr<WorkerProcess> take_fork();
};

class Checkpoints {
 public:
  /// `on_built` comes whenever one has become ready or has failed.
  Checkpoints(Workspace& workspace, PatchPlanner& planner, WorkerPool& workers,
              std::function<void()> on_built)
      : workspace_(workspace), planner_(planner), workers_(workers), on_built_(std::move(on_built)) {}

  struct Start {
    Checkpoint* checkpoint = nullptr;  // Null if the precompiled header cannot be used.
    std::size_t preamble_size = 0;     // The bytes of the source that it stands for.
  };
  enum class Need : std::uint8_t { now, idle };
  /// Where a parse of the source should begin. None while that is being built, which this starts.
  std::optional<Start> start_for(const CompileSetup& setup, const Unit& unit, Need need);
  /// Notes what the unit uses of its libraries, for its root to load when there is time.
  void note_use(const CompileSetup& setup, const Unit& unit);
  /// How many are being built for an edit; or for `idle`, at all.
  std::size_t building(Need need) const;

  /// Ends those that have read the header, or may have.
  void header_changed(const std::string& path);
  /// An #include may now find another file.
  void forget_headers();
  void forget_all();

  /// Forks those that were used last, ahead of the next edit.
  void fork_ahead();
  /// Ends the one that was used longest ago, unless it is among the last few. False if none.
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
