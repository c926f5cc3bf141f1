// The state of each source file's build, and which sources a change to a file makes stale.
#pragma once

#include <array>
#include "compiler_server/pipeline/cache/inputs.hpp"
#include "compiler_server/pipeline/impact/header_edits.hpp"
#include "compiler_server/pipeline/plan/patch_planner.hpp"
#include "compiler_server/pipeline/schedule/next_step.hpp"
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

/// What has gone wrong on the way to compiling the source's present text. A save clears it.
struct RetryState {
  /// Rules out the routes that are faster than `route`.
  void fall_back(Route route, std::string reason) {
    if (route < fastest) return;
    fastest = route;
    why = std::move(reason);
  }

  Route fastest = Route::body;
  std::string why;                    // Why no faster route serves.
  std::optional<Outline> outline;     // From a partial parse that skipped bodies which turned out
  std::unordered_set<NodeId> needed;  // to be affected: these.
  std::string whole_because;
  std::string suspect_header;  // A parse with it was declined or crashed.
  bool has_waited = false;     // For other sources to generate what it shares with them.
  bool delegation_failed = false;
  bool misordered = false;  // So none of its includes is hoisted.
  bool worker_lost = false;
};

/// What a source is waiting for. It is in one of these at a time.
enum class Queue : std::uint8_t {
  none,
  stale,             // For the scheduler to look at it.
  awaiting_outline,  // For another includer's parse to show what the edited headers now declare.
  awaiting_code,     // For other includers to generate the code that it shares with them.
  held_back,         // For an error in one of its headers to be fixed.
};

struct FileState {
  CompileSetup setup;
  Stage stage = Stage::cache_unread;
  Queue queue = Queue::none;  // Only FileStates changes it.
  Warmup warmup = Warmup::needs_pch;
  IdleAttempts tried;
  RetryState retry;
  Hash surroundings = 0;
  std::vector<Diagnostic> warnings;
  std::vector<Diagnostic> errors;        // With their notes and warnings. Empty unless it is failing.
  std::optional<Projection> projection;  // While only headers have changed, and it has yet to follow them.
  Instant edited;
  Instant compiled;                         // For an edit, to it or to a header.
  std::unique_ptr<WorkerProcess> resident;  // Always at the same text as PatchPlanner's unit.
  std::optional<Task> task;

  const std::string& path() const { return setup.source; }
  /// Whether the planner has a unit that was made with this setup, in these surroundings.
  bool is_built() const { return stage >= Stage::unchecked; }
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
  /// Records the surroundings in which the source's unit has just been built.
  void note_built(FileState& source);
  void fail(FileState& source, std::vector<Diagnostic> diagnostics);
  void clear_failure(FileState& source);
  /// The next compile of it is a whole parse.
  void start_afresh(FileState& source, std::string why);
  /// Starts afresh each source that has read an unwatched header of this one's which has changed. True if
  /// any.
  bool check_outside_inputs(const FileState& source);
  /// Whether some source has failed inside one of these headers.
  bool has_error_in(const std::vector<std::string>& headers) const;

  void enqueue(FileState& source, Queue queue);
  /// Takes the source out of the stale queue, if it is there.
  void mark_handled(FileState& source);
  /// Moves every source of that queue to the stale one.
  void release(Queue queue);
  /// Not for Queue::none.
  const std::set<FileState*>& in(Queue queue) const { return queues_.at(static_cast<std::size_t>(queue)); }

  std::map<std::string, FileState>& all() { return sources_; }
  const std::map<std::string, FileState>& all() const { return sources_; }
  const std::set<std::string>& failing() const { return failing_; }
  /// Those whose last compile the player has yet to take.
  std::set<std::string>& unconfirmed() { return unconfirmed_; }
  const std::set<std::string>& unconfirmed() const { return unconfirmed_; }
  std::vector<FileState*> latest_edited_first();

 private:
  void retry_failures();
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
  std::array<std::set<FileState*>, static_cast<std::size_t>(Queue::held_back) + 1> queues_;
  std::set<std::string> failing_;
  std::set<std::string> unconfirmed_;
  // These two keep what a source once read: a needless look at a source costs little.
  std::unordered_map<std::string, std::set<std::string>> readers_;  // By path.
  std::unordered_map<std::string, std::set<std::string>> seekers_;  // By file name.
  std::unordered_map<std::string, Hash> outside_file_stamps_;  // When each was last seen to be unchanged.
  std::unordered_map<std::string, Hash> outside_stamps_;       // As the latest compile found each.
};

}  // namespace ara::server
