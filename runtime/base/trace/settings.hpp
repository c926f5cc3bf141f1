// The trace settings that `ara play` passes to its child processes, in the environment variable ARA_TRACE.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "runtime/base/support/clock.hpp"

namespace ara::trace {

/// Holds no path: the trace file is opened through the owner's descriptor, so settings that outlive their
/// `ara play` cannot write to any file.
struct Destinations {
  pid_t owner = 0;
  Instant began;
  bool verbose = false;
  int descriptor = -1;  // The trace file's descriptor in the owner process; -1 for none.
};

/// The text that the trace file begins with. It includes an event that is unique to this recording.
std::string opening_of(const Destinations& settings);

void export_settings(const Destinations& settings);
/// None if ARA_TRACE is missing or malformed, or the owner process has exited.
std::optional<Destinations> inherited_settings();
/// Keeps the programs that this process starts out of the recording.
void remove_settings();

}  // namespace ara::trace
