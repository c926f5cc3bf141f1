#include "runtime/data/blocks/allocation.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <new>

#include "runtime/data/blocks/guests.hpp"

namespace ara::heap {
namespace {

constexpr std::size_t largest_cleared = std::size_t{64} << 10;
constexpr std::size_t largest_stack = std::size_t{8} << 20;

[[gnu::tls_model("initial-exec")]] thread_local constinit std::vector<Address>* quarantined = nullptr;

std::size_t alignment_of(BlockFacts facts) {
  return facts.alignment_log == 0 ? 0 : std::size_t{1} << facts.alignment_log;
}

void* allocate_bytes(Allocator allocator, std::size_t size, std::size_t alignment) {
  const std::align_val_t aligned{alignment};
  if (allocator == Allocator::new_object) return alignment ? operator new(size, aligned) : operator new(size);
  if (allocator == Allocator::new_array)
    return alignment ? operator new[](size, aligned) : operator new[](size);
  void* memory = nullptr;
  if (posix_memalign(&memory, std::max(alignment, block_alignment), size) != 0) throw std::bad_alloc();
  return memory;
}

// No `?:` here: Clang 22 takes both arms of one to be free of side effects, and calls both.
void free_bytes(Allocator allocator, void* memory, std::size_t alignment) {
  const std::align_val_t aligned{alignment};
  if (allocator == Allocator::malloc) return std::free(memory);
  if (allocator == Allocator::new_object && alignment == 0) return operator delete(memory);
  if (allocator == Allocator::new_object) return operator delete(memory, aligned);
  if (alignment == 0) return operator delete[](memory);
  operator delete[](memory, aligned);
}

bool can_host_guests(const ObjectType& type) {
  return type.has_raw_bytes || innermost_element(type).form == Form::floating;
}

/// Whether the block, whose type is not settled, is better described by `type`.
bool takes_type(const Block& block, const ObjectType& type, Evidence evidence) {
  const ObjectType* known = block.type();
  if (known == nullptr) return type.size <= block.facts.size;
  if (block.facts.evidence != Evidence::cast || block.facts.has_guests) return false;
  // A cast to a base or a header may come before the one to the whole object.
  const bool is_whole = type.size == block.facts.size && has_part(type, 0, known->id);
  return is_whole || (evidence != Evidence::cast && known->id == type.id);
}

}  // namespace

void* track(void* memory, std::size_t size, Allocator allocator, std::size_t alignment) {
  if (memory == nullptr || size > largest_block) return memory;
  const auto log = static_cast<std::uint64_t>(alignment == 0 ? 0 : std::min(std::countr_zero(alignment), 15));
  record_block({address_of(memory), BlockFacts{.size = size, .allocator = allocator, .alignment_log = log}});
  return memory;
}

void* track_fresh(void* memory, std::size_t size, Allocator allocator, std::size_t alignment) {
  if (memory != nullptr && size <= largest_cleared) std::memset(memory, 0, size);
  return track(memory, size, allocator, alignment);
}

bool untrack(void* memory) {
  Block block = block_at(address_of(memory));
  if (!block) return true;
  if (block.facts.has_guests) forget_guests(block);
  if (quarantined == nullptr || block.facts.allocator == Allocator::borrowed) {
    erase_block(block.begin);
    return true;
  }
  if (!block.facts.is_freed) quarantined->push_back(block.begin);
  block.facts.is_freed = true;
  update_block(block);
  return false;
}

void note_type(const void* address, TypeId id, Evidence evidence) {
  const Address place = address_of(address);
  const Version version = current_version(id);
  if (place == 0 || version == Version::none || was_cast(place, version)) return;
  Block block = block_around(place);
  if (!block) {
    const bool is_on_stack = place - address_of(__builtin_frame_address(0)) < largest_stack;
    if (!is_on_stack) note_guest(block, place, version);
    return;
  }
  const ObjectType* known = block.type();
  if (known != nullptr && block.facts.evidence != Evidence::cast && !can_host_guests(*known)) return;
  const ObjectType& type = *type_of(version);
  // A lone object in a larger block is a header, and what follows it is unknown.
  const bool is_header =
      evidence == Evidence::lone && type.size != block.facts.size && type.form >= Form::overlay;
  if (evidence == Evidence::lone) evidence = Evidence::cast;
  if (place == block.begin && !is_header && takes_type(block, type, evidence)) {
    block.facts.version = version;
    block.facts.evidence = evidence;
    mark_in_use(version);
    return update_block(block);
  }
  if (place < block.end() && place != block.begin) remember_cast(place, version);
  if (type.form == Form::integer || type.form == Form::floating) return;
  if (known != nullptr && known->id == id &&
      (place - block.begin) % std::max<std::size_t>(known->size, 1) == 0)
    return;
  if (place == block.begin && place < block.end()) remember_cast(place, version);
  note_guest(block, place, version);
}

void borrow(Address begin, std::size_t size, Version version) {
  record_block({begin, BlockFacts{.size = size, .version = version, .evidence = Evidence::exact}});
}

void give_back(Address begin) { untrack(at(begin)); }

std::size_t cookie_size(BlockFacts facts) {
  const ObjectType* type = type_of(facts.version);
  const bool has_cookie = facts.allocator == Allocator::new_array && facts.evidence == Evidence::exact &&
                          type && type->has_cookie;
  return has_cookie ? std::max(sizeof(std::size_t), type->alignment) : 0;
}

Block allocate_like(BlockFacts model, Version version, std::size_t count) {
  const ObjectType& type = *type_of(version);
  // `delete` passes the alignment of the new type. A C allocation keeps what it was asked for.
  std::size_t alignment = type.alignment > block_alignment ? type.alignment : 0;
  if (model.evidence == Evidence::cast) alignment = std::max(alignment, alignment_of(model));
  model.version = version;
  const std::size_t cookie = cookie_size(model);
  const std::size_t size = cookie + count * type.size;
  void* memory = allocate_bytes(model.allocator, size, alignment);
  Block block = block_at(address_of(track_fresh(memory, size, model.allocator, alignment)));
  if (!block) throw std::bad_alloc();
  block.facts.version = version;
  block.facts.evidence = model.evidence;
  mark_in_use(version);
  update_block(block);
  if (cookie != 0) store_to(block.begin + cookie - sizeof count, count);
  return block;
}

void deallocate(Address begin) {
  const BlockFacts facts = block_at(begin).facts;
  if (untrack(at(begin))) free_bytes(facts.allocator, at(begin), alignment_of(facts));
}

Quarantine::~Quarantine() {
  close();
  std::ranges::for_each(blocks_, deallocate);
}

void Quarantine::open() { quarantined = &blocks_; }

void Quarantine::close() { quarantined = nullptr; }

}  // namespace ara::heap
