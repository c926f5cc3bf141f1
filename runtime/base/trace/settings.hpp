// What `ara play` tells the processes below it about its recording, through the variable ARA_TRACE.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "runtime/base/support/clock.hpp"

namespace ara::trace {

/// It holds no path. The file is reached through the owner's descriptor, so settings that outlive their
/// `ara play` lead nowhere.
struct Destinations {
  pid_t owner = 0;
  Instant began;
  bool verbose = false;
  int descriptor = -1;  // The trace file in the owner; -1 for none.
};

/// What the trace file begins with: a first event, which no other recording has.
std::string opening_of(const Destinations& settings);

void export_settings(const Destinations& settings);
/// None if the variable is missing or malformed, or its owner has gone.
std::optional<Destinations> inherited_settings();
/// Keeps the programs that this process starts out of the recording.
void remove_settings();

}  // namespace ara::trace
