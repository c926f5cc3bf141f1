// Waiting for what no event announces: a picture on a display, or the silent swap to optimized code.
#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace ara::test {

/// False if the condition has not come true within a minute.
inline bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

}  // namespace ara::test
