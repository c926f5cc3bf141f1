#include "host/process/faults/call_stack.hpp"

#include <unwind.h>

// In assembly, because C++ cannot give a function a custom personality routine.
asm(R"(
  .pushsection .text
  .globl ara_call_recording_throws
  .hidden ara_call_recording_throws
  .type ara_call_recording_throws, @function
ara_call_recording_throws:
  .cfi_startproc
  .cfi_personality 0x1b, ara_record_throw
  pushq %rax
  .cfi_adjust_cfa_offset 8
  callq *%rsi
  popq %rax
  .cfi_adjust_cfa_offset -8
  retq
  .cfi_endproc
  .size ara_call_recording_throws, . - ara_call_recording_throws
  .popsection
)");

namespace ara::host {
namespace {

_Unwind_Reason_Code record_frame(_Unwind_Context* frame, void* erased_frames) {
  Frames& frames = *static_cast<Frames*>(erased_frames);
  const bool at_start =
      _Unwind_GetRegionStart(frame) == reinterpret_cast<std::uintptr_t>(&ara_call_recording_throws);
  if (at_start || frames.count == frames.addresses.size()) return _URC_END_OF_STACK;

  int interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
  frames.addresses[frames.count++] = interrupted != 0 ? address : address - 1;
  return _URC_NO_REASON;
}

}  // namespace

void record_frames(Call& call) {
  call.frames.count = 0;
  call.unwinding = true;
  _Unwind_Backtrace(record_frame, &call.frames);
  call.unwinding = false;
}

/// The personality routine of ara_call_recording_throws. The unwinder's search reaches it only if no frame
/// inside the guarded call catches the exception.
extern "C" [[gnu::used, gnu::visibility("hidden")]] _Unwind_Reason_Code ara_record_throw(
    int /*version*/, _Unwind_Action actions, _Unwind_Exception_Class /*language*/,
    _Unwind_Exception* /*exception*/, _Unwind_Context* /*frame*/) {
  if ((actions & _UA_SEARCH_PHASE) != 0 && current_call != nullptr) record_frames(*current_call);
  return _URC_CONTINUE_UNWIND;
}

}  // namespace ara::host
