// ara-worker: runs Clang for the compile server, one file to a process.
#include <clang/Basic/Stack.h>

#include "compiler_server/worker/jobs.hpp"
#include "compiler_server/worker/spare.hpp"
#include "runtime/messages/channel.hpp"

namespace ara::worker {
namespace {

using server::JobResult;
using server::JobStatus;

server::Job next_job() {
  std::optional<std::string> frame = receive_frame(parent_descriptor);
  if (!frame) leave();
  return server::decode_job(*frame);
}

void answer(const JobResult& result) {
  if (!send_frame(parent_descriptor, server::encode(result))) leave();
}

/// Each job gets exactly one answer: from this process, or from its spare if this one gives up or crashes.
[[noreturn]] void serve_edits(Worker& worker) {
  while (true) {
    std::optional<Spare> spare(std::in_place);
    if (spare->has_taken_over()) {
      answer({.status = JobStatus::declined, .why_declined = spare->why()});
      continue;
    }
    worker.prepare();
    own_free_memory();
    JobResult result = worker.run(next_job());
    if (result.status != JobStatus::done) spare->hand_over(result.why_declined);
    answer(result);
    let_patch_pass();
    spare.reset();
    worker.settle(std::move(result));
  }
}

}  // namespace
}  // namespace ara::worker

int main() {
  using namespace ara::worker;
  end_with_server();
  clang::noteBottomOfStack();
  Worker worker;
  while (true) {
    JobResult result = worker.run(next_job());
    answer(result);
    if (!worker.is_resident()) continue;
    worker.settle(std::move(result));
    release_free_memory();
    serve_edits(worker);
  }
}
