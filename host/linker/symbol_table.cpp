#include "host/linker/symbol_table.hpp"

#include <llvm/Demangle/Demangle.h>

#include "host/process/image/machine_code.hpp"
#include "host/process/image/thread_storage.hpp"

namespace ara::host {
namespace {

constexpr std::size_t stubs_per_page = page_size / stub_size;
constexpr std::size_t cells_size = 2 * sizeof(Address);

void call_undefined() { fail_guarded_call("called a function that nothing defines"); }

}  // namespace

Slot& SymbolTable::slot(std::string_view name) {
  if (Slot* known = find(name)) return *known;

  const std::size_t index = slots_.size();
  if (index % stubs_per_page == 0) write_page_of_stubs();
  Slot& slot = slots_.emplace_back();
  slot.name = name;
  slot.stub = space_.stubs.range().begin + index * stub_size;
  slot.jump_cell = space_.cells.range().begin + index * cells_size;
  slot.address_cell = slot.jump_cell + sizeof(Address);
  slot.binding.code = address_of(call_undefined);
  *at<Address>(slot.jump_cell) = slot.binding.code;

  const std::lock_guard lock(mutex_);
  by_name_.emplace(slot.name, &slot);
  return slot;
}

Slot* SymbolTable::find(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

void* SymbolTable::address(std::string_view name) const {
  const Slot* slot = find(name);
  return slot != nullptr ? *at<void*>(slot->address_cell) : nullptr;
}

// A page at a time, because a page that other threads are running cannot be made writable again.
void SymbolTable::write_page_of_stubs() {
  for (std::size_t i = 0; i < stubs_per_page; ++i) {
    write_stub(space_.stubs, space_.cells.take(cells_size, cells_size));
  }
  space_.stubs.seal();
}

std::string display_name(std::string_view symbol) {
  if (symbol.starts_with(thread_local_prefix)) symbol.remove_prefix(thread_local_prefix.size());
  // A suffix after a dot only tells apart symbols that have the same C++ name. The C++ runtime's demangler
  // would not do here: it does not know Clang's newer manglings.
  return llvm::demangle(symbol.substr(0, symbol.find('.', 1)));
}

}  // namespace ara::host
