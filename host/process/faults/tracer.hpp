// Whether this process is being debugged.
#pragma once

namespace ara::host {

/// Anything that traces the process counts.
bool debugger_attached();

}  // namespace ara::host
