// ara-worker: runs Clang for the compile server, one file or checkpoint to a process.
#include <clang/Basic/Stack.h>

#include "compiler_server/worker/compile/job_runner.hpp"
#include "compiler_server/worker/main/standby.hpp"
#include "runtime/base/ipc/channel.hpp"
#include "runtime/base/trace/trace.hpp"

namespace ara::worker {
namespace {

using server::JobResult;
using server::JobStatus;

/// Returns the next job to run. Handles ForkJobs itself, so it also returns in each forked child.
server::Job next_job(JobRunner& runner) {
  while (true) {
    Received received = receive_job();
    server::Job job = server::decode_job(received.bytes);
    const auto* fork = std::get_if<server::ForkJob>(&job);
    if (!fork || !received.socket) return job;
    const Instant began = Clock::now();
    if (!fork_worker(std::move(received.socket))) {
      trace::span_since(began, "fork");
      continue;
    }
    trace::name_process("ara-worker");
    if (!fork->warm_up) continue;
    let_patch_pass();
    map_code();
    runner.prepare();
    own_free_memory();
    if (fork->unshare) own_all_memory();
  }
}

void answer(const JobResult& result) {
  if (!send_frame(parent_descriptor, server::encode(result))) leave();
}

/// Each job gets exactly one answer: from this process, or from its Standby if this one gives up or crashes.
[[noreturn]] void serve_edits(JobRunner& runner) {
  for (bool is_being_edited = false;; is_being_edited = true) {
    std::optional<Standby> standby(std::in_place);
    if (standby->has_taken_over()) {
      trace::name_process("ara-worker");
      answer({.status = JobStatus::declined, .why_declined = standby->why()});
      continue;
    }
    runner.prepare();
    own_free_memory();
    if (is_being_edited) own_all_memory();
    // A BodyParseJob, and the GenerateJob that follows it.
    for (int step = 0; step < 2; ++step) {
      const JobResult result = runner.run(next_job(runner));
      if (result.status != JobStatus::done) standby->hand_over(result.why_declined);
      answer(result);
    }
    let_patch_pass();
    standby.reset();
    runner.settle();
  }
}

}  // namespace
}  // namespace ara::worker

int main() {
  using namespace ara::worker;
  end_with_server();
  ara::trace::name_process("ara-worker");
  clang::noteBottomOfStack();
  JobRunner runner;
  while (!runner.is_resident()) answer(runner.run(next_job(runner)));
  let_patch_pass();
  runner.settle();
  release_free_memory();
  serve_edits(runner);
}
