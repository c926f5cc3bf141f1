// Sees each change through to its one report: offers the patch and takes the player's verdict, or refuses.
#pragma once

#include <variant>

#include "compiler_server/pipeline/schedule/build_mode.hpp"
#include "compiler_server/pipeline/schedule/diagnostics.hpp"
#include "compiler_server/project/agent_edits/edit_queue.hpp"
#include "runtime/protocol/server.hpp"

namespace ara::server {

struct ReloadEvents {
  std::function<void(const FromServer&)> send;
  std::function<void(RequestId, const ReloadReport&)> reported;  // For each write that waited.
};

class Reloader {
 public:
  struct Uses {
    Workspace& workspace;
    const Project& project;
    const BuildMode& mode;
    PatchPlanner& planner;
    FileStates& sources;
    Work& work;  // Each report takes it, and clears it.
  };
  Reloader(Uses uses, ReloadEvents events) : uses_(uses), events_(std::move(events)) {}

  /// Begins a change, or adds to the one being built. `file` is empty if no text has changed.
  void note_change(Origin origin, const std::string& file, Instant now);
  /// The change that has begun is reported to this write too.
  void add_waiter(RequestId request);
  /// The planner may have other code for the same behaviour, which would make a silent patch.
  void note_idle_task();

  /// Call it when nothing is compiling. `errors` are those that keep the project from being built at all.
  void conclude(const std::vector<Diagnostic>& errors, Instant now);
  void take_verdict(Verdict verdict);
  /// When to call conclude() again. None if that time has passed: then it waits for something else.
  Deadline deadline(Instant now) const;

  bool has_change() const;
  /// Whether the player has a patch for a change, as opposed to a silent one or none.
  bool is_applying() const;
  bool has_offer() const { return std::holds_alternative<Offered>(phase_); }
  bool is_up_to_date() const { return uses_.planner.is_loaded() && !refusal_; }
  bool takes_silent_patches() const { return is_up_to_date() && silent_patch_ != SilentPatch::refused; }
  /// Why the player is not up to date; else what the manifests are warned of.
  const std::vector<Diagnostic>& diagnostics() const {
    return refusal_ ? *refusal_ : uses_.project.diagnostics;
  }

 private:
  /// The saves and agent writes that will share one report.
  struct Change {
    Origin origin = Origin::save;
    Instant began;
    Instant latest;    // When its last file was saved.
    Instant compiled;  // When it last finished compiling.
    std::set<std::string> files;
    std::vector<RequestId> waiting;
    PlanOptions options;
    std::vector<Diagnostic> notes;
    bool rechecked = false;  // By whole parses, after a fast route's code did not link.
  };

  struct Idle {};
  struct Compiling {
    Change change;
  };
  /// The outcome is known, but more files of the same save may be on their way.
  struct Waiting {
    Change change;
    Plan plan;
  };
  /// The player has a patch, and has yet to answer.
  struct Offered {
    std::optional<Change> change;  // None for a silent patch.
    Level level = Level::load;
    std::string journal;
    std::optional<Change> next;  // Saved meanwhile.
  };

  enum class SilentPatch : std::uint8_t { none, due, refused };  // A refusal lasts until the next L3.

  Change& open_change(Origin origin, Instant now);
  const Change* unoffered_change() const;
  void plan_change(Change change, const std::vector<Diagnostic>& errors, Instant now);
  void end_wait(Instant now);
  bool recheck(Change& change);
  void offer_silent_patch(Instant now);
  void offer(Plan plan, std::optional<Change> change);
  void complete_report(ReloadReport& report, const Change& change);
  void add_size_findings(ReloadReport& report);
  void refuse(const Change& change, std::vector<Diagnostic> diagnostics, Instant now);
  void take_failure(Offered offered, const Verdict& verdict);
  std::vector<Diagnostic> errors_in(const Verdict& verdict) const;
  void end(const Change& change, const ReloadReport& report);
  BuildView view() const { return {uses_.workspace, uses_.project, uses_.planner, uses_.sources}; }

  Uses uses_;
  ReloadEvents events_;
  std::variant<Idle, Compiling, Waiting, Offered> phase_;
  std::optional<std::vector<Diagnostic>> refusal_;  // The last one. It stands until a patch is applied.
  SilentPatch silent_patch_ = SilentPatch::none;
  std::map<std::string, Code> size_codes_;  // What each module was last told of its size.
};

}  // namespace ara::server
