// Whether this process is being debugged.
#pragma once

namespace ara::host {

/// True under any ptrace tracer, such as gdb or strace.
bool debugger_attached();

}  // namespace ara::host
