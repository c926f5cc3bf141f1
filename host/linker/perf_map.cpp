#include "host/linker/perf_map.hpp"

#include <unistd.h>

#include <cinttypes>

#include "runtime/base/support/perf_map_file.hpp"

namespace ara::host {

PerfMap::PerfMap() {
  const std::string path = perf_map_file(getpid());
  std::remove(path.c_str());
  file_ = std::fopen(path.c_str(), "wxe");  // Exclusive: anyone could have put a symlink at this path.
}

PerfMap::~PerfMap() {
  if (file_ == nullptr) return;
  std::fclose(file_);
  discard_perf_map(getpid());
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
