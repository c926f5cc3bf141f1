// The three small pieces of x86-64 code that the linker writes itself.
#pragma once

#include "host/process/image/code_space.hpp"

namespace ara::host {

inline constexpr std::size_t stub_size = 8;

/// Jumps to the address that `cell` holds.
Address write_stub(Arena& arena, Address cell);
/// Jumps to `fast` on the thread whose pthread_t is in `thread_cell`, and to `plain` on any other.
Address write_gate(Arena& arena, Address thread_cell, Address fast, Address plain);
/// Jumps to `handler(name)`. The name must outlive the code.
Address write_trap(Arena& arena, void (*handler)(const char*), const char* name);

}  // namespace ara::host
