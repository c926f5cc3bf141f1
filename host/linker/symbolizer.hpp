// Turns addresses in module code into functions and lines, from the debug information of the linked objects.
#pragma once

#include <span>
#include <vector>

#include "host/linker/linked_object.hpp"
#include "runtime/base/support/diagnostic.hpp"

namespace ara::host {

/// Returns frames innermost first; an address in inlined code gives several. File paths are absolute.
std::vector<StackFrame> describe_addresses(const LinkedObject& object, std::span<const Address> addresses);

}  // namespace ara::host
