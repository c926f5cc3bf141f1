// The state of each source file's build, and which sources a change to a file makes stale.
#pragma once

#include "compiler_server/compile/inputs.hpp"
#include "compiler_server/compile/workers.hpp"
#include "compiler_server/program/program.hpp"

namespace ara::server {

enum class TaskKind : std::uint8_t { precompile, parse, edit, optimize };

struct Task {
  TaskKind kind = TaskKind::parse;
  bool background = false;         // Nobody waits for it, and any save ends it.
  std::unique_ptr<Worker> worker;  // Null for an edit, which the resident runs.
  std::string header;              // The precompiled header that it builds or uses.
};

/// What has gone wrong on the way to compiling the source's present text.
struct Setbacks {
  bool edit_declined = false;
  std::string suspect_header;  // A parse with it was declined or crashed.
  bool worker_lost = false;
};

/// What has been done or tried for the unit as it now is.
struct Chores {
  bool checked = false;  // By a parse of the whole file, which alone gives some warnings.
  bool cached = false;
  bool precompiled = false;
  bool parsed = false;
  bool optimized = false;
};

struct SourceState {
  CompileSetup setup;
  bool built = false;  // Program's unit was made with this setup, in these surroundings.
  bool cache_tried = false;
  Hash surroundings = 0;
  std::vector<Diagnostic> warnings;
  std::vector<Diagnostic> errors;  // With their notes and warnings. Empty unless it is failing.
  Setbacks setbacks;
  Chores chores;
  Instant edited;
  std::unique_ptr<Worker> resident;  // Always at the same text as Program's unit.
  std::optional<Task> task;

  const std::string& path() const { return setup.source; }
  bool has_resident() const { return resident && resident->is_alive(); }
};

/// The order in which sources deserve attention.
inline bool edited_later(const SourceState* a, const SourceState* b) {
  return a->edited != b->edited ? a->edited > b->edited : a->path() < b->path();
}

enum class Effect : std::uint8_t {
  none,
  retry,  // No text that was compiled has changed, but a failure may have ended.
  change,
};

class SourceStates {
 public:
  SourceStates(Workspace& workspace, const Project& project, Program& program)
      : workspace_(workspace), project_(project), program_(program) {}

  /// Call it whenever the project has been loaded without errors.
  void follow_project();
  Effect file_changed(const std::string& path, Admitted admitted);
  /// Whether any compile has read the file.
  bool uses(const std::string& path) const { return readers_.contains(path); }

  /// Records what a compile of the source has read. Returns the files that none had read before.
  std::vector<std::string> note_inputs(const SourceState& source, const Inputs& inputs);
  /// Records that Program's unit is of the source's present setup and surroundings.
  void note_built(SourceState& source);
  void fail(SourceState& source, std::vector<Diagnostic> diagnostics);
  void clear_failure(SourceState& source);
  /// The next compile of it is a whole parse.
  void start_afresh(SourceState& source);

  std::map<std::string, SourceState>& all() { return sources_; }
  const std::map<std::string, SourceState>& all() const { return sources_; }
  /// Those that may need compiling.
  std::set<std::string>& stale() { return stale_; }
  const std::set<std::string>& stale() const { return stale_; }
  const std::set<std::string>& failing() const { return failing_; }
  /// Those whose last compile the player has yet to take.
  std::set<std::string>& unconfirmed() { return unconfirmed_; }
  std::vector<SourceState*> latest_edited_first();

 private:
  void retry_failures();
  /// Ends any compile of it that has become pointless.
  void make_stale(SourceState& source);
  void follow_outside_inputs(const Unit& newest);
  void drop_unlisted();
  bool check_surroundings(SourceState& source);
  bool may_end_failure(const std::string& path) const;

  Workspace& workspace_;
  const Project& project_;
  Program& program_;
  std::map<std::string, SourceState> sources_;
  std::set<std::string> stale_;
  std::set<std::string> failing_;
  std::set<std::string> unconfirmed_;
  // These two keep what a source once read: a needless look at a source costs little.
  std::unordered_map<std::string, std::set<std::string>> readers_;  // By path.
  std::unordered_map<std::string, std::set<std::string>> seekers_;  // By file name.
  std::unordered_map<std::string, Hash> outside_stamps_;            // As the latest compile found each.
};

}  // namespace ara::server
