// Serves an agent's `read` and `write` actions. A write goes to disk at once, and is built later in a batch.
#pragma once

#include <functional>

#include "compiler_server/project/agent_edits/edit_queue.hpp"
#include "compiler_server/project/model/project.hpp"
#include "runtime/protocol/server.hpp"

namespace ara::server {

class AgentEdits {
 public:
  /// `is_code` says whether the build reads a file.
  AgentEdits(const Project& project, std::function<void(const FromServer&)> send,
             std::function<bool(const std::string& path)> is_code)
      : project_(project), send_(std::move(send)), is_code_(std::move(is_code)) {}

  void read(const ReadRequest& request) const;
  void write(const WriteRequest& request);

  /// Whether a change that the watcher saw was caused by an agent's write.
  bool is_echo(const FileChange& change);
  /// The writes that have yet to be built.
  EditQueue& queue() { return queue_; }
  const EditQueue& queue() const { return queue_; }

  /// Answers a write that has waited for its reload.
  void report(RequestId request, const ReloadReport& report);
  bool has_asset_writes() const { return !asset_writes_.empty(); }
  /// Answers the writes that changed no code. Call this once all builds have finished, as for `sync`.
  void answer_asset_writes();

 private:
  const Project& project_;
  std::function<void(const FromServer&)> send_;
  std::function<bool(const std::string&)> is_code_;
  EditQueue queue_;
  std::map<RequestId, WriteReply> code_writes_;
  std::vector<WriteReply> asset_writes_;
};

}  // namespace ara::server
