// Tells the user what a migration lost, and how to keep it.
#pragma once

#include "runtime/protocol/report.hpp"

namespace ara::host {

/// Empty if nothing was lost, as when the type has no objects.
std::vector<Diagnostic> loss_warnings(const Migration& migration);

}  // namespace ara::host
