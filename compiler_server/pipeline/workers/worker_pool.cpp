#include "compiler_server/pipeline/workers/worker_pool.hpp"

#include <utility>

#include "runtime/base/trace/trace.hpp"

namespace ara::server {
namespace {

constexpr std::chrono::milliseconds measuring_period{500};
/// A worker that has a job and uses no processor time for this long is stuck.
constexpr std::chrono::seconds stuck_after{10};

Loss past_limit(const std::string& amount, const std::string& key) {
  return {"compiling this file took more than " + amount + "; if it needs that, raise [compiler] " + key +
          " in ara.project.toml"};
}

}  // namespace

WorkerProcess::WorkerProcess(WorkerPool& pool, SocketPair sockets, const WorkerProcess* original,
                             ForkJob fork)
    : pool_(pool),
      socket_(sockets.ours.get()),
      pipe_(
          pool.loop_, std::move(sockets.ours), [this](const std::string& bytes) { receive(bytes); },
          [this] { lose({"the compiler crashed on this file", true}); }) {
  if (original) {
    send_with_descriptor(original->socket_, encode(fork), sockets.theirs.get());
  } else {
    group_ = pool.groups_.start(pool.program_, sockets.theirs.get());
  }
  pool_.workers_.insert(this);
}

// A fork that has not sent its process id cannot be killed here. It finds its socket closed when it sends it.
WorkerProcess::~WorkerProcess() {
  if (alive_) pool_.groups_.kill(group_);
  pool_.workers_.erase(this);
}

std::unique_ptr<WorkerProcess> WorkerProcess::fork(ForkJob job) const {
  return std::make_unique<WorkerProcess>(pool_, make_socket_pair(), this, job);
}

void WorkerProcess::use_cores(Cores cores) {
  if (alive_ && group_ != 0 && std::exchange(cores_, cores) != cores) set_cores(group_, cores);
}

void WorkerProcess::receive(const std::string& bytes) {
  if (group_ != 0) return finish(decode_result(bytes));
  group_ = std::stoi(bytes);
  pool_.groups_.adopt(group_);
  measured_ = false;
  pool_.measure_soon();
}

void WorkerProcess::run(const Job& job, std::function<void(JobOutcome)> on_outcome) {
  on_outcome_ = std::move(on_outcome);
  seconds_before_job_ = usage_.seconds;
  last_progress_ = Clock::now();
  pipe_.send(encode(job));
  pool_.measure_soon();
}

void WorkerProcess::finish(JobOutcome outcome) {
  measured_ = false;
  if (on_outcome_) {
    std::exchange(on_outcome_, nullptr)(std::move(outcome));
  } else if (alive_) {
    lose({});  // A result that nobody asked for: later ones could not be matched to their jobs.
  }
}

void WorkerProcess::lose(Loss loss) {
  if (!std::exchange(alive_, false)) return;
  trace::note("worker lost", loss.message);
  pool_.groups_.kill(group_);
  usage_ = {};
  finish(std::move(loss));
}

void WorkerProcess::check(Usage usage, Instant now) {
  if (usage.seconds != usage_.seconds) last_progress_ = now;
  usage_ = usage;
  measured_ = true;
  if (!on_outcome_) return;
  if (usage.memory > pool_.memory_limit()) {
    lose(past_limit(std::to_string(pool_.memory_limit() >> 20) + " MB of memory", "memory_mb"));
  } else if (usage.seconds - seconds_before_job_ > pool_.limits_.seconds) {
    lose(past_limit(std::to_string(static_cast<int>(pool_.limits_.seconds)) + " s", "seconds"));
  } else if (now - last_progress_ > stuck_after) {
    pool_.ready_.reset();  // Whatever stopped this worker may have stopped the spare too.
    lose({"the compiler stopped answering while it compiled this file", true});
  }
}

WorkerPool::WorkerPool(Loop& loop, std::string program, std::function<void()> on_measured)
    : loop_(loop),
      program_(std::move(program)),
      on_measured_(std::move(on_measured)),
      groups_(loop),
      timer_(loop) {}

std::uint64_t WorkerPool::memory() const {
  std::uint64_t total = own_memory_;
  for (const WorkerProcess* worker : workers_) total += worker->memory();
  return total;
}

std::unique_ptr<WorkerProcess> WorkerPool::take() {
  keep_one_ready();
  return std::move(ready_);
}

void WorkerPool::keep_one_ready() {
  if (!ready_ || !ready_->is_alive()) ready_ = std::make_unique<WorkerProcess>(*this, make_socket_pair());
}

void WorkerPool::measure_soon() {
  if (measuring_ != Measuring::idle) return;
  measuring_ = Measuring::due;
  timer_.start(measuring_period, [this] { measure_now(); });
}

void WorkerPool::postpone_measuring() {
  if (measuring_ != Measuring::due) return;
  measuring_ = Measuring::postponed;
  timer_.start(measuring_period, [this] { measure_now(); });
}

void WorkerPool::measure_now() {
  measuring_ = Measuring::idle;
  std::set<GroupId> wanted;
  std::vector<WorkerProcess*> due;
  for (WorkerProcess* worker : workers_) {
    if (worker->on_outcome_) measure_soon();
    if (!worker->alive_ || (!worker->on_outcome_ && worker->measured_)) continue;
    due.push_back(worker);
    if (worker->group_ != 0) wanted.insert(worker->group_);
  }
  own_memory_ = own_memory();
  const Instant now = Clock::now();
  std::map<GroupId, Usage> usage = measure(wanted);
  for (WorkerProcess* worker : due) {
    // An earlier check's callback may have destroyed this worker.
    if (workers_.contains(worker)) worker->check(usage[worker->group_], now);
  }
  on_measured_();
}

}  // namespace ara::server
