// Records where a guarded call was when it went wrong. x86-64 and the Itanium unwinder.
#pragma once

#include <functional>

#include "host/process/faults/call.hpp"

namespace ara::host {

/// Fills in the call's frames, from the caller up to where the call began.
void record_frames(Call& call);

/// Calls `caller(work)`. If an exception is about to escape, records the backtrace before the stack unwinds.
extern "C" void ara_call_recording_throws(const std::function<void()>* work,
                                          void (*caller)(const std::function<void()>*));

}  // namespace ara::host
