// The worker processes that run Clang, and the limits on their time and memory.
#pragma once

#include <functional>

#include "compiler_server/jobs/job.hpp"
#include "compiler_server/pipeline/workers/process_groups.hpp"
#include "compiler_server/project/manifest/manifest.hpp"
#include "runtime/base/event_loop/pipe.hpp"
#include "runtime/base/support/clock.hpp"

namespace ara::server {

/// Why a job gave no result.
struct Loss {
  std::string message;
  bool worth_retrying = false;  // The failure may not be the source file's fault.
};

using JobOutcome = std::variant<JobResult, Loss>;

inline JobResult* result_with(JobStatus status, JobOutcome& outcome) {
  JobResult* result = std::get_if<JobResult>(&outcome);
  return result != nullptr && result->status == status ? result : nullptr;
}

class WorkerPool;

/// One worker. Destroying it kills its processes, and its job's callback is never called. It is safe to
/// destroy it from that callback.
class WorkerProcess {
 public:
  /// A new process; or a fork of `original`, which must have no job.
  WorkerProcess(WorkerPool& pool, SocketPair sockets, const WorkerProcess* original = nullptr,
                ForkJob fork = {});
  ~WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  /// One job at a time.
  void run(const Job& job, std::function<void(JobOutcome)> on_outcome);
  std::unique_ptr<WorkerProcess> fork(ForkJob job) const;
  void lower_priority() const { run_only_when_idle(group_); }
  void use_cores(Cores cores);
  bool is_alive() const { return alive_; }
  /// As last measured.
  std::uint64_t memory() const { return usage_.memory; }

 private:
  friend class WorkerPool;

  void receive(const std::string& bytes);
  void finish(JobOutcome outcome);
  void lose(Loss loss);
  void check(Usage usage, Instant now);

  WorkerPool& pool_;
  GroupId group_ = 0;  // For a fork, 0 until it has sent its process id.
  int socket_;         // The pipe owns it.
  Pipe pipe_;
  bool alive_ = true;
  Cores cores_ = Cores::all;
  std::function<void(JobOutcome)> on_outcome_;  // Set while a job runs.
  bool measured_ = true;
  Usage usage_;
  double seconds_before_job_ = 0;
  Instant last_progress_;
};

/// Must outlive its workers.
class WorkerPool {
 public:
  /// `on_measured` is called twice a second while jobs run, and once after the last job.
  WorkerPool(Loop& loop, std::string program, std::function<void()> on_measured);

  void set_limits(const CompilerLimits& limits) { limits_ = limits; }
  std::size_t job_limit() const { return static_cast<std::size_t>(limits_.jobs); }
  std::uint64_t memory_limit() const { return static_cast<std::uint64_t>(limits_.memory_mb) << 20; }
  /// The memory use of the server and all workers, as last measured.
  std::uint64_t memory() const;

  /// Returns a worker that has not run a job yet.
  std::unique_ptr<WorkerProcess> take();
  /// Keeps an unneeded worker alive until end_retired(), since killing it would slow down the current edit.
  void retire(std::unique_ptr<WorkerProcess> worker) {
    if (worker) retired_.push_back(std::move(worker));
  }
  void end_retired() { retired_.clear(); }
  /// Starts a spare worker for take(), so that a save need not wait for Clang's libraries to load.
  void keep_one_ready();
  /// Delays the next measurement, at most once, so that an edit need not wait the milliseconds that it takes.
  void postpone_measuring();

 private:
  friend class WorkerProcess;

  void measure_soon();
  void measure_now();

  Loop& loop_;
  std::string program_;
  std::function<void()> on_measured_;
  CompilerLimits limits_;
  ProcessGroups groups_;
  std::set<WorkerProcess*> workers_;
  std::uint64_t own_memory_ = 0;
  Timer timer_;
  enum class Measuring : std::uint8_t { idle, due, postponed } measuring_ = Measuring::idle;
  // Declared last: a worker's destructor uses `workers_` and `groups_`.
  std::unique_ptr<WorkerProcess> ready_;
  std::vector<std::unique_ptr<WorkerProcess>> retired_;
};

}  // namespace ara::server
