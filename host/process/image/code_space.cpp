#include "host/process/image/code_space.hpp"

#include <sys/mman.h>

#include <system_error>

namespace ara::host {
namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20;
constexpr std::size_t stubs_size = 32 * megabyte;
constexpr std::size_t cells_size = 2 * stubs_size;
constexpr std::size_t code_size = 768 * megabyte;
constexpr std::size_t images_size = 1152 * megabyte;
constexpr std::size_t storage_size = 4096 * megabyte;

Address round_up(Address address, std::size_t alignment) {
  return (address + alignment - 1) / alignment * alignment;
}

Address reserve(std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot reserve addresses for module code");
  }
  return address_of(memory);
}

void protect(Address begin, Address end, int access) {
  if (mprotect(at(begin), end - begin, access) != 0) {
    throw LinkError("cannot map memory for module code: " + std::generic_category().message(errno));
  }
}

}  // namespace

Address Arena::take(std::size_t size, std::size_t alignment) {
  const Address begin = round_up(next_, alignment);
  if (begin > range_.end || size > range_.end - begin) {
    throw LinkError("module code or data has outgrown its " +
                    std::to_string((range_.end - range_.begin) / megabyte) + " MB of addresses");
  }
  if (const Address end = round_up(begin + size, page_size); end > writable_end_) {
    protect(writable_end_, end, PROT_READ | PROT_WRITE);
    writable_end_ = end;
  }
  next_ = begin + size;
  return begin;
}

void Arena::seal() {
  protect(sealed_end_, writable_end_, PROT_READ | PROT_EXEC);
  next_ = sealed_end_ = writable_end_;
}

CodeSpace::CodeSpace()
    : base_(reserve(stubs_size + cells_size + code_size + images_size + storage_size)),
      stubs(base_, stubs_size),
      cells(stubs.range().end, cells_size),
      code(cells.range().end, code_size),
      images(code.range().end, images_size),
      storage(images.range().end, storage_size) {}

}  // namespace ara::host
