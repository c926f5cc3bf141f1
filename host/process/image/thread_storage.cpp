#include "host/process/image/thread_storage.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "host/process/image/destructors.hpp"

namespace ara::host {
namespace {

struct Copy {
  void* image = nullptr;
  void* memory = nullptr;
  bool owned = false;
};

// Indexed by PerThreadHeader::id. A raw pointer, so that it outlives the destructors that run at thread exit.
thread_local std::vector<Copy>* copies = nullptr;

Copy make_copy(void* image) {
  const PerThreadHeader& header = header_of(image);
  if (header.native_name != nullptr) return {image, dlsym(header.library, header.native_name), false};
  void* memory =
      std::aligned_alloc(header.alignment, (header.size / header.alignment + 1) * header.alignment);
  if (memory == nullptr) throw std::bad_alloc();
  std::memcpy(memory, image, header.size);
  return {image, memory, true};
}

}  // namespace

std::uint64_t next_per_thread_id() {
  static std::atomic<std::uint64_t> next = 0;
  return next++;
}

const PerThreadHeader& header_of(const void* image) { return static_cast<const PerThreadHeader*>(image)[-1]; }

void* thread_copy(void* image) {
  if (copies == nullptr) {
    copies = new std::vector<Copy>();
    clean_up_when_thread_ends();
  }
  const std::uint64_t id = header_of(image).id;
  if (id >= copies->size()) copies->resize(id + 1);
  Copy& copy = (*copies)[id];
  if (copy.memory == nullptr) copy = make_copy(image);
  return copy.memory;
}

void* image_of(void* copy) {
  if (copies == nullptr || copy == nullptr) return copy;
  const auto found = std::ranges::find(*copies, copy, &Copy::memory);
  return found == copies->end() ? copy : found->image;
}

void release_thread_copies() {
  if (copies == nullptr) return;
  for (const Copy& copy : *copies) {
    if (copy.owned) std::free(copy.memory);
  }
  delete copies;
  copies = nullptr;
}

}  // namespace ara::host
