#include "host/process/image/thread_storage.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

#include "runtime/data/blocks/allocation.hpp"
#include "runtime/data/blocks/type_changes.hpp"

namespace ara::host {
namespace {

struct AllThreads {
  std::mutex mutex;
  std::vector<ThreadStorage*> storages;
};

AllThreads& all_threads() {
  static AllThreads& never_destroyed = *new AllThreads();
  return never_destroyed;
}

// A raw pointer, because a global ara::Host uses it after its thread's thread-locals are destroyed.
thread_local ThreadStorage* own_storage = nullptr;

/// A copy whose variable has since started again is still an object of its type, unless the type has changed.
bool can_run(const Destructor& destructor) {
  if (header_of(destructor.variable).id == destructor.per_thread_id) return true;
  const heap::ObjectType* type = heap::block_at(address_of(destructor.argument)).type();
  return type != nullptr && !heap::TypeChanges().must_move(*type);
}

struct ThreadEnd {
  ~ThreadEnd() { destroy_thread_locals(); }
};

/// The destructors of other keys may still read thread-locals, so this sets itself again until the last
/// round.
pthread_key_t release_key() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* rounds_left) {
      const Address left = address_of(rounds_left) - 1;
      if (left == 0) {
        release_thread_copies();
      } else {
        pthread_setspecific(release_key(), at(left));
      }
    });
    return made;
  }();
  return key;
}

ThreadStorage::Copy make_copy(void* image) {
  const PerThreadHeader& header = header_of(image);
  if (header.native_name != nullptr) return {image, dlsym(header.library, header.native_name), false};
  const std::size_t alignment = std::max(header.alignment, heap::block_alignment);
  void* memory = std::aligned_alloc(alignment, (header.size / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  std::memcpy(memory, image, header.size);
  if (const heap::Block model = heap::block_at(address_of(image)))
    heap::borrow(address_of(memory), header.size, model.facts.version);
  return {image, memory, true};
}

}  // namespace

std::uint64_t next_per_thread_id() {
  static std::atomic<std::uint64_t> next = 0;
  return next++;
}

const PerThreadHeader& header_of(const void* image) { return static_cast<const PerThreadHeader*>(image)[-1]; }

ThreadStorage& this_thread_storage() {
  if (own_storage != nullptr) return *own_storage;
  thread_local const ThreadEnd end;
  pthread_setspecific(release_key(), at(PTHREAD_DESTRUCTOR_ITERATIONS - 1));
  const std::lock_guard lock(all_threads().mutex);
  return *(own_storage = all_threads().storages.emplace_back(new ThreadStorage()));
}

void* thread_copy(void* image) { return thread_copy_in(this_thread_storage(), image); }

void* thread_copy_in(ThreadStorage& storage, void* image) {
  const std::uint64_t id = header_of(image).id;
  if (id >= storage.copies.size()) storage.copies.resize(id + 1);
  ThreadStorage::Copy& copy = storage.copies[id];
  if (copy.memory == nullptr) copy = make_copy(image);
  return copy.memory;
}

std::vector<ThreadStorage*> threads_with_copy(void* image) {
  const std::uint64_t id = header_of(image).id;
  const std::lock_guard lock(all_threads().mutex);
  std::vector<ThreadStorage*> found = all_threads().storages;
  std::erase_if(found, [&](const ThreadStorage* each) {
    return id >= each->copies.size() || each->copies[id].memory == nullptr;
  });
  return found;
}

void* image_of(void* copy) {
  const std::vector<ThreadStorage::Copy>& copies = this_thread_storage().copies;
  const auto found = std::ranges::find(copies, copy, &ThreadStorage::Copy::memory);
  return copy == nullptr || found == copies.end() ? copy : found->image;
}

void destroy_thread_locals() {
  while (own_storage != nullptr && !own_storage->destructors.empty()) {
    const Destructor last = own_storage->destructors.back();
    own_storage->destructors.pop_back();
    if (can_run(last)) last.run();
  }
}

void release_thread_copies() {
  if (own_storage == nullptr) return;
  {
    const std::lock_guard lock(all_threads().mutex);
    std::erase(all_threads().storages, own_storage);
  }
  for (const ThreadStorage::Copy& copy : own_storage->copies) {
    if (!copy.owned) continue;
    heap::give_back(address_of(copy.memory));
    std::free(copy.memory);
  }
  delete std::exchange(own_storage, nullptr);
}

}  // namespace ara::host
