// The recent reloads, newest first, each with where its time went and what it did to state.
#pragma once

#include <cstdint>
#include <deque>

#include "runtime/protocol/report.hpp"

namespace ara {

class Timeline {
 public:
  void add(const ReloadReport& report, std::uint64_t tick);
  void draw() const;

 private:
  struct Entry {
    int number = 0;
    std::uint64_t tick = 0;
    ReloadReport report;
  };

  std::deque<Entry> entries_;
  int count_ = 0;
};

}  // namespace ara
