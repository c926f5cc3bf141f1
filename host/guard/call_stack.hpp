// Records where a guarded call was when it went wrong. x86-64 and the Itanium unwinder.
#pragma once

#include "host/guard/call.hpp"

namespace ara::host {

/// Fills in the call's frames, from the caller up to where the call began.
void record_frames(Call& call);

/// Calls the function. An exception about to leave it has its frames recorded first, while they still stand.
extern "C" void ara_call_recording_throws(void* argument, void (*function)(void*));

}  // namespace ara::host
