// Names module functions for `perf`, in the file where it looks for a process's generated code.
#pragma once

#include <cstdio>

#include "host/linker/linked_object.hpp"

namespace ara::host {

/// The file is deleted at exit, unless ARA_KEEP_PERF_MAP is set. Failure to create it is ignored.
class PerfMap {
 public:
  PerfMap();
  ~PerfMap();
  PerfMap(const PerfMap&) = delete;
  PerfMap& operator=(const PerfMap&) = delete;

  void add(const LinkedObject& object);

 private:
  std::FILE* file_ = nullptr;
};

}  // namespace ara::host
