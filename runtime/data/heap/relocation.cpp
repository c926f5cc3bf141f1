#include "runtime/data/heap/relocation.hpp"

#include "runtime/data/blocks/allocation.hpp"
#include "runtime/data/heap/keyed_containers.hpp"

namespace ara::heap {
namespace {

constexpr BlockFacts new_object_block{.allocator = Allocator::new_object, .evidence = Evidence::exact};

/// The start of the region's object that contains the address.
Address object_around(const Block& block, Address address) {
  return address - (address - block.begin - cookie_size(block.facts)) % block.type()->size;
}

/// A value that was dropped from another dropped value comes after that, which may take it back.
std::vector<Root> with_dropped_values(std::span<const Root> given, const DroppedValues& dropped) {
  std::vector<std::pair<Address, Address>> owners;  // Each value, and its owner.
  for (const DroppedField& field : dropped.fields) {
    for (const DroppedValue& each : field.values) owners.emplace_back(each.value, each.owner);
  }
  std::ranges::sort(owners);
  const auto find = [&](Address inside) {
    return std::ranges::equal_range(owners, block_around(inside).begin, {},
                                    &std::pair<Address, Address>::first);
  };
  std::vector<std::pair<int, Address>> by_depth;
  for (const auto& [value, owner] : owners) {
    by_depth.emplace_back(0, value);
    for (auto outer = find(owner); !outer.empty(); outer = find(outer.front().second))
      ++by_depth.back().first;
  }
  std::ranges::sort(by_depth);
  std::vector<Root> roots(given.begin(), given.end());
  for (const auto& [depth, value] : by_depth) roots.push_back({value, Hold::undo});
  return roots;
}

}  // namespace

Relocation::Relocation(const RelocationRequest& request)
    : changes_(request.changes),
      code_(request.code),
      dropped_(request.dropped),
      graph_(std::in_place, with_dropped_values(request.roots, dropped_), changes_, code_,
             request.scan_foreign),
      plans_(changes_, code_),
      copier_(*graph_, plans_, forwarding_, dropped_),
      pointers_(*graph_, forwarding_, request.remade.has_value()) {
  for (const auto& [index, root] : graph_->root_regions) {
    if (root->hold != Hold::undo && root->hold != Hold::foreign) move_region(index, root->destination);
  }
  for (RegionIndex index = 0; index < graph_->regions.size(); ++index) {
    if (graph_->regions[index].hold == Hold::none) move_region(index, 0);
  }
  for (const FoundDeque& deque : graph_->deques) move_deque(deque);
  // Last, so that the others could take values back.
  for (const auto& [index, root] : graph_->root_regions) {
    if (root->hold == Hold::undo) move_region(index, 0);
  }
  if (request.remade) add_remade(*request.remade);
  forward_pointers();
  list_containers_to_rebuild();
}

void Relocation::move_region(RegionIndex index, Address destination) {
  Region& region = graph_->regions[index];
  if (region.type == nullptr || region.is_gone() || region.hold == Hold::restarting || region.is_in_deque ||
      region.runs != 0)
    return;
  if (destination == 0 && !changes_.must_move(*region.type)) return;
  const BlockFacts facts = region.block.facts;
  const TransferPlan& plan =
      destination != 0 ? plans_.of(*region.type, *block_at(destination).type()) : plans_.of(*region.type);
  const bool may_be_a_pool =
      facts.evidence == Evidence::cast && region.is_held_as_bytes && region.capacity() > 1;
  if (!is_typed(region) || may_be_a_pool) return obstruct(index, region.type->name + " in untyped memory");
  if (destination == 0 && facts.allocator == Allocator::borrowed)
    return obstruct(index, region.type->name + " in memory that is not the heap's");

  const std::size_t capacity = region.capacity();
  if (destination == 0) {
    const Block fresh = copier_.allocate(facts, plan.version, capacity);
    destination = fresh.begin + cookie_size(fresh.facts);
  }
  forwarding_.add(region, {region.first(), destination, capacity, &plan});
  const std::size_t live = (region.live.end - region.live.begin) / region.type->size;
  if (region.hold != Hold::replaced) copier_.copy(index, {region.first(), destination, live, &plan});
}

/// How many elements fit in a chunk depends on their size, so the deque is laid out afresh.
void Relocation::move_deque(const FoundDeque& deque) {
  const DequeHeader& old = deque.header;
  Region& old_map = *graph_->find(old.map);
  const Region& model = *graph_->find(old.begin.chunk_begin);
  const TransferPlan& plan = plans_.of(*model.type);
  std::size_t count = 0;
  old.for_each_chunk([&](Address, AddressRange live) { count += (live.end - live.begin) / plan.from->size; });

  const std::size_t per_chunk = elements_per_chunk(plan.to->size);
  const std::size_t chunks = count / per_chunk + 1;
  DequeHeader fresh{.map_size = std::max<std::size_t>(8, chunks + 2)};
  fresh.map = copier_.allocate(old_map.block.facts, plans_.of(*old_map.type).version, fresh.map_size).begin;
  const std::span entries(at<Address>(fresh.map) + 1, chunks);
  for (Address& entry : entries) entry = copier_.allocate(model.block.facts, plan.version, per_chunk).begin;
  const auto position = [&](std::size_t index) {
    const Address& chunk = entries[index / per_chunk];
    return DequePosition{chunk + index % per_chunk * plan.to->size, chunk, chunk + per_chunk * plan.to->size,
                         address_of(&chunk)};
  };
  fresh.begin = position(0);
  fresh.end = position(count);
  for (std::size_t index = 0; index <= count; index += per_chunk)
    pointers_.deque_chunks[position(index).chunk_begin] = position(index);
  pointers_.deques[old.map] = fresh;

  std::size_t done = 0;
  forwarding_.add(old_map, {.from = ~Address{0}});  // Nothing in it has a successor.
  old.for_each_chunk([&](Address chunk, AddressRange live) {
    Region& region = *graph_->find(chunk);
    do {
      const std::size_t length =
          std::min((live.end - live.begin) / plan.from->size, per_chunk - done % per_chunk);
      const Run run{live.begin, position(done).element, length, &plan};
      forwarding_.add(region, run);
      copier_.copy(static_cast<RegionIndex>(&region - graph_->regions.data()), run);
      done += length;
      live.begin += length * plan.from->size;
    } while (live.begin != live.end);
  });
}

void Relocation::add_remade(std::span<const RemadeObjects> remade) {
  std::vector<std::pair<Region*, Run>> runs;
  for (const RemadeObjects& objects : remade) {
    Region* region = graph_->find(address_of(objects.from));
    const Block target = block_around(address_of(objects.to));
    if (region == nullptr || !region->is_gone() || region->type == nullptr || !target || !target.type())
      continue;
    // The world may have changed a container's kind, and with it what surrounds the element.
    if (region->type->is_standard && region->type->name != target.type()->name) continue;
    runs.emplace_back(region, Run{object_around(region->block, address_of(objects.from)),
                                  object_around(target, address_of(objects.to)), objects.count,
                                  &plans_.of(*region->type, *target.type())});
  }
  std::ranges::sort(runs, {}, [](const auto& entry) { return entry.second.from; });
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (i == 0 || runs[i].second.from != runs[i - 1].second.from)
      forwarding_.add(*runs[i].first, runs[i].second);
  }
}

void Relocation::forward_pointers() {
  const auto forward = [&](const PointerSite& site, Address place) {
    site.kind == PointerSite::Kind::erased ? move_content(TypeErased(*site.type, place))
                                           : pointers_.forward(site, place);
  };
  const LongList<Region>& regions = graph_->regions;
  pointers_.prepare();
  std::vector<bool> affected(regions.size());
  for (const auto& [from, to] : graph_->edges) {
    if (!pointers_.affects(to)) continue;
    affected[from] = true;
    if (regions[from].hold == Hold::foreign && !regions[to].is_gone())
      obstruct(from, changes_.next(*regions[to].type).name);
  }
  for (RegionIndex index = 0; index < regions.size(); ++index) {
    const Region& region = regions[index];
    if (!(affected[index] || region.has_stale_buffer) || region.runs != 0 || !region.block) continue;
    pointers_.begin(index, region.first(), /*is_a_copy=*/false);
    graph_->visit(region, forward);
  }
  for (std::size_t i = 0; i < copier_.built.size(); ++i) {
    const BuiltObjects built = copier_.built[i];  // A copy, as move_content() adds more.
    const std::vector<PointerSite>& sites = graph_->sites.of(*built.type);
    pointers_.begin(built.source, built.begin, /*is_a_copy=*/true);
    for (std::size_t n = 0; n < built.count && !sites.empty(); ++n)
      graph_->sites.visit(sites, built.begin + n * built.type->size, forward);
  }
}

/// The object in a std::function's or std::any's own buffer may have to move, and may no longer fit there.
void Relocation::move_content(const TypeErased& erased) {
  if (erased.manager == 0) return;
  const ObjectType* content = content_in_buffer(erased, code_);
  if (content == nullptr) {
    const ObjectType words{.size = code_.managers.contains(erased.manager) ? sizeof(Address)
                                                                           : erased.buffer_size};
    return pointers_.forward({.kind = PointerSite::Kind::words, .type = &words}, erased.buffer);
  }
  if (!changes_.must_move(*content)) {
    return graph_->sites.visit(
        graph_->sites.of(*content), erased.buffer,
        [&](const PointerSite& site, Address place) { pointers_.forward(site, place); });
  }
  const TransferPlan& plan = plans_.of(*content);
  const Block fresh = copier_.allocate(new_object_block, plan.version, 1);
  copier_.copy(pointers_.region(), {erased.buffer, fresh.begin, 1, &plan});
  if (erased.fits(*plan.to)) {
    contents_.emplace_back(erased.buffer, fresh);
  } else {
    pointers_.write(erased.buffer, fresh.begin);
  }
}

/// After a rewind, a node's key may be older than the current version of its type.
static bool has_moving_part(const ObjectType& type, TypeId part, const TypeChanges& changes) {
  if (!changes.must_move(type)) return false;
  return type.id == part || (type.element && has_moving_part(*type.element, part, changes)) ||
         std::ranges::any_of(type.members,
                             [&](const Member& each) { return has_moving_part(*each.type, part, changes); });
}

void Relocation::list_containers_to_rebuild() {
  for (const KeyedContainer& keyed : graph_->keyed) {
    const Region* node = graph_->find(first_node(*keyed.type, keyed.place));
    const ObjectType* key = current_type(keyed.type->target);
    if (node == nullptr || key == nullptr) continue;
    const ObjectType& container = changes_.next(*keyed.type);
    const bool is_reordered = code_.reordered.contains(container.ordering) || changes_.must_move(*key) ||
                              has_moving_part(*node->type, key->id, changes_);
    if (node->block.facts.evidence != Evidence::storage) {
      if (is_reordered)
        obstruct(keyed.region, "a set or map of " + key->name + " with an allocator of its own");
      continue;
    }
    const ObjectType& node_type = changes_.next(*node->type);
    const Address key_begin = key_offset(node_type);
    if (!is_reordered &&
        !pointers_.has_changed(node_type.id, {key_begin, key_begin + changes_.next(*key).size}))
      continue;

    const Region& region = graph_->regions[keyed.region];
    const std::optional<Address> place =
        region.runs == 0 ? keyed.place : forwarding_.forward(region, keyed.place, container.id);
    const auto function = code_.key_functions.find(container.ordering);
    if (function == code_.key_functions.end())
      obstruct(keyed.region, "a set or map of " + key->name + " that no code adds to");
    if (place && function != code_.key_functions.end())
      rebuilt_.push_back({*place, &container, &node_type, function->second});
  }
}

void Relocation::apply() {
  follow_dropped_values();
  pointers_.apply();
  for (const auto& [buffer, block] : contents_) std::memcpy(at(buffer), at(block.begin), block.facts.size);
  copier_.keep();
  dropped_.follow_types(changes_);
  LongList<Address> old_blocks;
  for (const Region& region : graph_->regions) {
    if (region.runs == 0 || region.is_gone()) continue;
    if (region.block.facts.has_guests) move_guests(region);
    if (region.block.facts.allocator != Allocator::borrowed) old_blocks.add(region.block.begin);
  }
  graph_.reset();
  std::ranges::for_each(old_blocks, deallocate);
}

void Relocation::follow_dropped_values() {
  const auto follow = [&](Address& address, TypeId type) {
    const Region* region = graph_->find(address);
    if (region != nullptr && region->runs != 0)
      address = forwarding_.forward(*region, address, type).value_or(0);
  };
  for (DroppedField& field : dropped_.fields) {
    for (DroppedValue& dropped : field.values) {
      follow(dropped.owner, field.owner);
      follow(dropped.value, TypeId::none);
    }
  }
}

void Relocation::move_guests(const Region& region) {
  for (const Guests& guests : guests_in(region.block)) {
    for (const Address guest : {guests.lowest, guests.highest}) {
      const std::optional<Address> place = forwarding_.forward(region, guest, TypeId::none);
      if (place && !changes_.must_move(*type_of(guests.version)))
        note_guest(block_around(*place), *place, guests.version);
    }
  }
}

void Relocation::finish() {
  copier_.initialize_members();
  for (const auto& [buffer, block] : std::exchange(contents_, {})) {
    std::memcpy(at(buffer), at(block.begin), block.facts.size);
    deallocate(block.begin);
  }
  for (const Rebuilt& each : rebuilt_) {
    if (rebuild(*each.container, each.place, *each.node, each.key_function) != 0)
      merged_keys_.insert(current_type(each.container->target)->name);
  }
}

std::vector<Migration> Relocation::migrations() const {
  std::vector<Migration> all = plans_.migrations();
  for (const std::string& key : merged_keys_)
    all.push_back({.type = "a set or map of " + key,
                   .count = 1,
                   .lost_values = {"the entries whose keys have become equal"}});
  return all;
}

}  // namespace ara::heap
