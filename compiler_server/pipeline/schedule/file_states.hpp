// The state of each source file's build, and which sources a change to a file makes stale.
#pragma once

#include "compiler_server/pipeline/cache/inputs.hpp"
#include "compiler_server/pipeline/impact/header_edits.hpp"
#include "compiler_server/pipeline/plan/patch_planner.hpp"
#include "compiler_server/pipeline/workers/worker_pool.hpp"

namespace ara::server {

enum class TaskKind : std::uint8_t { precompile, whole, partial, edit, optimize };

struct Task {
  TaskKind kind = TaskKind::whole;
  bool background = false;                // Nobody waits for it, and any save ends it.
  std::unique_ptr<WorkerProcess> worker;  // Null for an edit, which the resident runs.
  std::string header;                     // The precompiled header that it builds or uses.
  Precompiled precompiled;                // What that holds.
  std::string why;                        // No faster route served.
  std::vector<SectionPtr> sections;       // That the worker's checkpoint has, and so does not send.
  Instant began = Clock::now();

  // From the first job of an edit, for the second.
  Survey survey;
  std::vector<Diagnostic> warnings;
  std::optional<Rebuild> rebuild;
  std::optional<JobResult> result;  // Of the second, while other sources generate what it has delegated.
};

/// What has gone wrong on the way to compiling the source's present text.
struct RetryState {
  std::string edit_declined;          // Why the resident could not take it.
  std::optional<Outline> outline;     // From a partial parse that skipped bodies which turned out
  std::unordered_set<NodeId> needed;  // to be affected: these.
  std::string whole_because;
  std::string suspect_header;  // A parse with it was declined or crashed.
  bool has_waited = false;     // For other sources to generate what it shares with them.
  bool delegation_failed = false;
  bool misordered = false;  // So none of its includes is hoisted.
  bool worker_lost = false;
};

/// What has been done or tried for the unit as it now is.
struct IdleTasks {
  /// By a parse of the whole file, which confirms any shortcut, and alone gives some warnings.
  bool checked = false;
  bool cached = false;
  bool precompiled = false;
  bool has_better_header = false;  // Than the unit was parsed with.
  bool parsed = false;
  bool checkpointed = false;
  bool optimized = false;
};

struct FileState {
  CompileSetup setup;
  bool built = false;  // PatchPlanner's unit was made with this setup, in these surroundings.
  bool cache_tried = false;
  Hash surroundings = 0;
  std::vector<Diagnostic> warnings;
  std::vector<Diagnostic> errors;  // With their notes and warnings. Empty unless it is failing.
  RetryState retry;
  std::optional<Projection> projection;  // While only headers have changed, and it has yet to follow them.
  IdleTasks chores;
  Instant edited;
  Instant compiled;                         // For an edit, to it or to a header.
  std::unique_ptr<WorkerProcess> resident;  // Always at the same text as PatchPlanner's unit.
  std::optional<Task> task;

  const std::string& path() const { return setup.source; }
  bool has_resident() const { return resident && resident->is_alive(); }
};

/// The order in which sources deserve attention.
inline bool edited_later(const FileState* a, const FileState* b) {
  return std::tie(b->edited, b->compiled, a->path()) < std::tie(a->edited, a->compiled, b->path());
}

enum class Effect : std::uint8_t {
  none,
  retry,  // No text that was compiled has changed, but a failure may have ended.
  change,
};

class FileStates {
 public:
  FileStates(Workspace& workspace, const Project& project, PatchPlanner& planner)
      : workspace_(workspace), project_(project), planner_(planner) {}

  /// Call it whenever the project has been loaded without errors.
  void follow_project();
  Effect file_changed(const std::string& path, Admitted admitted);
  /// Whether any compile has read the file.
  bool uses(const std::string& path) const { return readers_.contains(path); }
  /// Whether a source is also another's header.
  bool is_included(const std::string& source) const { return readers_.at(source).size() > 1; }

  /// Records what a compile of the source has read. Returns the files that none had read before.
  std::vector<std::string> note_inputs(const FileState& source, const Inputs& inputs);
  /// Records that PatchPlanner's unit is of the source's present setup and surroundings.
  void note_built(FileState& source);
  void fail(FileState& source, std::vector<Diagnostic> diagnostics);
  void clear_failure(FileState& source);
  /// The next compile of it is a whole parse.
  void start_afresh(FileState& source, std::string why);
  /// Starts afresh each source that has read an unwatched header of this one's which has changed. True if
  /// any.
  bool check_outside_inputs(const FileState& source);
  /// Whether a source has failed inside one of these headers. If so, this one waits until a failure ends.
  bool hold_back(FileState& source, const std::vector<std::string>& changed);

  std::map<std::string, FileState>& all() { return sources_; }
  const std::map<std::string, FileState>& all() const { return sources_; }
  /// Those that may need compiling.
  std::set<std::string>& stale() { return stale_; }
  const std::set<std::string>& stale() const { return stale_; }
  const std::set<std::string>& failing() const { return failing_; }
  /// Those whose last compile the player has yet to take.
  std::set<std::string>& unconfirmed() { return unconfirmed_; }
  std::vector<FileState*> latest_edited_first();

 private:
  void retry_failures();
  void release_held_back();
  /// Ends any compile of it that has become pointless.
  void make_stale(FileState& source);
  void follow_outside_inputs(const Unit& newest);
  void drop_unlisted();
  bool check_surroundings(FileState& source);
  bool may_end_failure(const std::string& path) const;

  Workspace& workspace_;
  const Project& project_;
  PatchPlanner& planner_;
  std::map<std::string, FileState> sources_;
  std::set<std::string> stale_;
  std::set<std::string> failing_;
  std::set<std::string> held_back_;
  std::set<std::string> unconfirmed_;
  // These two keep what a source once read: a needless look at a source costs little.
  std::unordered_map<std::string, std::set<std::string>> readers_;  // By path.
  std::unordered_map<std::string, std::set<std::string>> seekers_;  // By file name.
  std::unordered_map<std::string, Hash> outside_file_stamps_;  // When each was last seen to be unchanged.
  std::unordered_map<std::string, Hash> outside_stamps_;       // As the latest compile found each.
};

}  // namespace ara::server
