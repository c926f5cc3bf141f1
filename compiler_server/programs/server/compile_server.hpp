// The compile server of one project. Every event, whether a message, a save, a result or a time, ends in
// advance(), which does whatever has become possible.
#pragma once

#include "compiler_server/pipeline/schedule/reloader.hpp"
#include "compiler_server/pipeline/schedule/scheduler.hpp"
#include "compiler_server/project/asset_rules/asset_builder.hpp"
#include "compiler_server/project/watch/watcher.hpp"

namespace ara::server {

class CompileServer {
 public:
  using Send = std::function<void(const FromServer&)>;

  CompileServer(Loop& loop, const Start& start, Send send);

  void receive(ToServer message);
  /// Leaves what has been compiled in the cache, for the next start.
  void prepare_to_exit();

 private:
  void handle(const Start&) {}
  void handle(const Sync& sync);
  void handle(Pulse pulse);
  void handle(Verdict verdict);
  void handle(const ReadRequest& request);
  void handle(const WriteRequest& request);
  void handle(const DebuggerChanged& change);

  void advance();
  void take_saves(Instant now);
  void take_batch(const Batch& batch, Origin origin, Instant now);
  bool admit(const FileChange& change, Origin origin, Instant now);
  void begin_change(Origin origin, const std::string& file, Instant now);
  void pass_on_asset(const FileChange& change);
  void pass_on_recent_assets(Clock::duration unwatched);
  void reload_project();
  void build();
  void do_chores(Instant now);
  void trim_cache();
  void answer_waiting();
  void set_timer(Instant now);

  bool is_code(const std::string& path) const;
  bool is_code_unsettled() const;
  bool is_settled() const;
  void send_status();
  void send_progress(const std::string& source);
  void send_problems();
  void send_late_errors(const std::vector<Diagnostic>& errors);
  void warn(std::string message);

  Send send_;
  Toolchain toolchain_;
  Workspace workspace_;
  Watcher watcher_;
  EditQueue queue_;
  NativeLibraries libraries_;
  Project project_;
  PatchPlanner planner_;
  Cache cache_;
  PrecompiledHeaders headers_;
  WorkerPool workers_;  // Before checkpoints_ and sources_, which own its workers.
  Checkpoints checkpoints_;
  HeaderEdits header_edits_;
  FileStates sources_;
  Build build_;
  Scheduler scheduler_;
  Reloader reloader_;
  AssetBuilder assets_;
  ReadWatch file_events_;
  Timer timer_;

  bool project_is_stale_ = true;
  bool status_is_stale_ = true;
  Deadline chores_due_;  // Empty while there are none.
  std::optional<Settings> settings_;
  std::optional<std::vector<ModuleStatus>> status_;
  std::vector<RequestId> syncs_;
  std::map<RequestId, WriteReply> code_writes_;  // Waiting for their report.
  std::vector<WriteReply> asset_writes_;         // Waiting, as a sync does.
};

}  // namespace ara::server
