// thread_local for module code. Each such variable has one image, after a header, and each thread copies it
// on first use.
#pragma once

#include <cstdint>

namespace ara::host {

/// Lies directly before the image.
struct PerThreadHeader {
  std::uint64_t id = 0;  // Each definition has its own, so that threads start again from the new image.
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  void* library = nullptr;  // These two: of a library's variable, of which the library keeps the copies.
  const char* native_name = nullptr;
};

std::uint64_t next_per_thread_id();

const PerThreadHeader& header_of(const void* image);

/// __ara_thread_local: the calling thread's copy.
void* thread_copy(void* image);

/// The image that the calling thread copied to `copy`; or `copy` itself, if it is no such thing.
void* image_of(void* copy);

/// Frees the calling thread's copies.
void release_thread_copies();

}  // namespace ara::host
