// Watches the guarded thread from another, and interrupts a call that has run for too long.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "host/process/faults/call_guard.hpp"

namespace ara::host {

class Watchdog {
 public:
  /// `blocked` is told once of each call that cannot be interrupted.
  Watchdog(std::chrono::milliseconds limit, std::function<void(const CaughtFault&)> blocked);
  ~Watchdog();

  std::chrono::milliseconds limit() const { return limit_; }

 private:
  void watch();
  /// False once it is time to stop.
  bool rest();

  std::chrono::milliseconds limit_;
  std::function<void(const CaughtFault&)> blocked_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace ara::host
