// Where `perf` looks for the names of a process's generated code.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace ara {

inline std::string perf_map_file(int process) { return "/tmp/perf-" + std::to_string(process) + ".map"; }

/// Deletes the map, unless ARA_KEEP_PERF_MAP is set. Call it once the process has ended, or is about to.
inline void discard_perf_map(int process) {
  if (std::getenv("ARA_KEEP_PERF_MAP") == nullptr) std::remove(perf_map_file(process).c_str());
}

}  // namespace ara
