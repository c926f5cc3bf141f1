// Owns one heap-allocated object of a module's type. Constructing and destroying it run module code.
#pragma once

#include <memory>

#include "runtime/data/schema/layout.hpp"

namespace ara {

struct AlignedDelete {
  std::size_t alignment = 1;
  void operator()(std::byte* memory) const;
};
using AlignedBytes = std::unique_ptr<std::byte, AlignedDelete>;

AlignedBytes allocate_aligned(std::size_t size, std::size_t alignment);

void construct_at(const Layout& layout, void* at);
void destroy_at(const Layout& layout, void* at);

class Object {
 public:
  /// Default-constructs the object.
  explicit Object(const Layout& layout);
  /// `make` constructs the value in the memory that it is given.
  Object(const Layout& layout, const std::function<void(void*)>& make);
  /// Takes ownership of a pointer that `release` returned.
  Object(const Layout& layout, void* released);
  Object(Object&&) = default;
  ~Object();

  const Layout& layout() const { return *layout_; }
  void* get() const { return memory_.get(); }
  void* release() { return memory_.release(); }
  /// Moves a component into raw memory, and leaves this empty.
  void relocate_to(void* room);

 private:
  const Layout* layout_;
  AlignedBytes memory_;
};

}  // namespace ara
