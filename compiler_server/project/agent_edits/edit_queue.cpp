#include "compiler_server/project/agent_edits/edit_queue.hpp"

#include <algorithm>

namespace ara::server {
namespace {

void append(Batch& to, const Batch& later) {
  to.modules.insert(later.modules.begin(), later.modules.end());
  for (const FileChange& change : later.changes) {
    std::erase_if(to.changes, [&](const FileChange& earlier) { return earlier.path == change.path; });
    to.changes.push_back(change);
  }
  to.waiting.insert(to.waiting.end(), later.waiting.begin(), later.waiting.end());
}

}  // namespace

template <class Predicate>
Batch EditQueue::take_if(Predicate wanted) {
  Batch taken;
  for (const Waiting& waiting : batches_) {
    if (wanted(waiting)) append(taken, waiting.batch);
  }
  std::erase_if(batches_, wanted);
  return taken;
}

bool EditQueue::is_echo(const std::string& path, Hash contents) {
  const auto claim = claims_.find(path);
  if (claim == claims_.end()) return false;
  if (claim->second == contents) return true;
  claims_.erase(claim);
  return false;
}

void EditQueue::add(Batch edit, Instant now) {
  Batch joined = take_if([&](const Waiting& waiting) {
    return std::ranges::any_of(edit.modules,
                               [&](const auto& name) { return waiting.batch.modules.contains(name); });
  });
  append(joined, edit);
  batches_.push_back({std::move(joined), now + batch_period});
}

Batch EditQueue::absorb(const std::string& module) {
  return take_if([&](const Waiting& waiting) { return waiting.batch.modules.contains(module); });
}

Batch EditQueue::take_due(Instant now) {
  return take_if([&](const Waiting& waiting) { return waiting.due <= now; });
}

Deadline EditQueue::deadline() const {
  Deadline next;
  for (const Waiting& waiting : batches_) next = earliest(next, waiting.due);
  return next;
}

}  // namespace ara::server
