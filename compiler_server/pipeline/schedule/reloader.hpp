// Sees each change through to its one report: offers the patch and takes the player's verdict, or refuses.
#pragma once

#include "compiler_server/pipeline/schedule/build.hpp"
#include "compiler_server/project/agent_edits/edit_queue.hpp"
#include "runtime/protocol/server.hpp"

namespace ara::server {

struct ReloadEvents {
  std::function<void(const FromServer&)> send;
  std::function<void(RequestId, const ReloadReport&)> reported;  // For each write that waited.
};

class Reloader {
 public:
  Reloader(Build& build, ReloadEvents events) : build_(build), events_(std::move(events)) {}

  /// Begins a change, or adds to the one being built. `file` is empty if no text has changed.
  void note_change(Origin origin, const std::string& file, Instant now);
  /// The change that has begun is reported to this write too.
  void add_waiter(RequestId request);
  /// PatchPlanner may have other code for the same behaviour.
  void note_chore() { chore_result_ = true; }

  /// Call it when nothing is compiling. `errors` are those that keep the project from being built at all.
  void conclude(const std::vector<Diagnostic>& errors, Instant now);
  void take_verdict(Verdict verdict);
  Deadline deadline() const;

  bool has_change() const { return pending_ || is_applying(); }
  /// Whether the player has a patch for a change, as opposed to a silent one or none.
  bool is_applying() const { return offer_ && offer_->change; }
  bool has_offer() const { return offer_.has_value(); }
  bool is_up_to_date() const { return build_.planner.is_loaded() && !refusal_; }
  bool takes_chores() const { return is_up_to_date() && !chores_refused_; }
  /// Why the player is not up to date; else what the manifests are warned of.
  const std::vector<Diagnostic>& diagnostics() const {
    return refusal_ ? *refusal_ : build_.project.diagnostics;
  }

 private:
  struct Change {
    Origin origin = Origin::save;
    Instant began;
    Instant latest;  // Of its last file.
    std::set<std::string> files;
    std::vector<RequestId> waiting;
    PlanOptions options;
    std::vector<Diagnostic> notes;
    bool rechecked = false;  // By whole parses, after a shortcut's code did not link.
    // These hold until a file changes again.
    Deadline compiled;
    std::optional<Plan> plan;
    std::vector<Diagnostic> player_errors;
  };

  struct Offer {
    std::optional<Change> change;  // None for a silent patch.
    Level level = Level::load;
    std::string journal;
  };

  void conclude(Change& change, const std::vector<Diagnostic>& errors, Instant now);
  bool recheck(Change& change);
  static Instant quiet_at(const Change& change);
  void offer_chore_result(Instant now);
  void offer(Plan plan, std::optional<Change> change);
  void complete_report(ReloadReport& report, const Change& change);
  void add_size_findings(ReloadReport& report);
  void refuse(Change change, std::vector<Diagnostic> diagnostics, Instant now);
  void take_failure(Change change, Level level, const Verdict& verdict);
  void resume(Change change);
  void end(const Change& change, const ReloadReport& report);
  Change take_pending();

  Build& build_;
  ReloadEvents events_;
  std::optional<Change> pending_;
  std::optional<Offer> offer_;
  std::optional<std::vector<Diagnostic>> refusal_;  // The last one, until a patch is applied.
  std::map<std::string, Code> size_codes_;          // What each module was last told of its size.
  bool chore_result_ = false;
  bool chores_refused_ = false;
};

}  // namespace ara::server
