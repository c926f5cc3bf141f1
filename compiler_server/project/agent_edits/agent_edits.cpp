#include "compiler_server/project/agent_edits/agent_edits.hpp"

#include <utility>

#include "compiler_server/project/agent_edits/agent_files.hpp"
#include "runtime/base/support/files.hpp"

namespace ara::server {
namespace {

Hash hash_if_there(const std::optional<std::string>& contents) { return contents ? hash_of(*contents) : 0; }

}  // namespace

void AgentEdits::read(const ReadRequest& request) const {
  ReadReply reply{.token = request.token};
  try {
    reply.text = read_for_agent(project_, request.path);
    reply.hash = hash_text(reply.text);
  } catch (const std::runtime_error& error) {
    reply.error = error.what();
  }
  send_(reply);
}

void AgentEdits::write(const WriteRequest& request) {
  WriteReply reply{.token = request.token};
  std::vector<PlannedWrite> writes;
  try {
    writes = plan_writes(project_, request.files);
    perform_writes(writes);
  } catch (const std::runtime_error& error) {
    reply.error = error.what();
    send_(reply);
    return;
  }

  // The watcher is not polled until this returns, so it is safe to claim the files after writing them.
  Batch batch;
  for (const PlannedWrite& write : writes) {
    reply.hashes.push_back(write.after ? hash_text(*write.after) : "");
    const Module* module = project_.module_of(write.path);
    if (module == nullptr && !is_code_(write.path)) continue;
    queue_.claim(write.path, hash_if_there(write.after));
    batch.modules.insert(module != nullptr ? module->name : "");
    batch.changes.push_back({write.path, !write.after});
  }
  if (!request.wait) {
    send_(reply);
  } else if (batch.changes.empty()) {
    asset_writes_.push_back(std::move(reply));
  } else {
    batch.waiting.push_back(request.token);
    code_writes_[request.token] = std::move(reply);
  }
  if (!batch.changes.empty()) queue_.add(std::move(batch), Clock::now());
}

bool AgentEdits::is_echo(const FileChange& change) {
  return queue_.is_claimed(change.path) && queue_.is_echo(change.path, hash_if_there(read_file(change.path)));
}

void AgentEdits::report(RequestId request, const ReloadReport& report) {
  WriteReply reply = std::move(code_writes_.extract(request).mapped());
  reply.report = report;
  send_(reply);
}

void AgentEdits::answer_asset_writes() {
  for (const WriteReply& reply : std::exchange(asset_writes_, {})) send_(reply);
}

}  // namespace ara::server
