// Turns addresses in module code into functions and lines, from the debug information of the linked objects.
#pragma once

#include <span>
#include <vector>

#include "host/link/linked_object.hpp"

namespace ara::host {

struct SourceFrame {
  std::string function;
  std::string file;  // Absolute; empty if unknown.
  std::uint32_t line = 0;
};

/// Innermost first: an address in inlined code stands for several frames.
std::vector<SourceFrame> describe_addresses(const LinkedObject& object, std::span<const Address> addresses);

}  // namespace ara::host
