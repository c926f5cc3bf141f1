// A task queue: other threads post tasks, and one thread runs them when it is ready.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "runtime/base/support/clock.hpp"

namespace ara {

class Mailbox {
 public:
  using Task = std::function<void()>;

  /// Thread-safe.
  void post(Task task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    arrived_.notify_one();
  }

  /// Runs the waiting tasks in order, for as long as `may_run` holds. Tasks that arrive meanwhile wait for
  /// the next call, so a busy sender cannot hold up this thread.
  void run_waiting(const std::function<bool()>& may_run) {
    std::unique_lock lock(mutex_);
    for (std::size_t waiting = tasks_.size(); waiting > 0 && may_run(); --waiting) {
      const Task task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
      lock.lock();
    }
  }

  /// Blocks until a task is waiting or the deadline passes.
  void wait_until(Instant deadline) {
    std::unique_lock lock(mutex_);
    arrived_.wait_until(lock, deadline, [this] { return !tasks_.empty(); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Task> tasks_;
};

}  // namespace ara
