#include "host/link/perf_map.hpp"

#include <unistd.h>

#include <cinttypes>
#include <cstdlib>

namespace ara::host {

PerfMap::PerfMap() : path_("/tmp/perf-" + std::to_string(getpid()) + ".map") {
  std::remove(path_.c_str());
  file_ = std::fopen(path_.c_str(), "wxe");  // Exclusive: anyone could have put a link at this name.
}

PerfMap::~PerfMap() {
  if (file_ == nullptr) return;
  std::fclose(file_);
  if (std::getenv("ARA_KEEP_PERF_MAP") == nullptr) std::remove(path_.c_str());
}

void PerfMap::add(const LinkedObject& object) {
  if (file_ == nullptr) return;
  for (const auto& [slot, image] : object.symbols) {
    if (!object.code.contains(image.begin)) continue;
    std::fprintf(file_, "%" PRIxPTR " %" PRIxPTR " %s\n", image.begin, image.end - image.begin,
                 display_name(slot->name).c_str());
  }
  std::fflush(file_);
}

}  // namespace ara::host
