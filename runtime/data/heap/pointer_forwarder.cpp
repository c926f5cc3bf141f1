#include "runtime/data/heap/pointer_forwarder.hpp"

#include <bit>

namespace ara::heap {

void PointerForwarder::prepare() {
  for (const Region& region : graph_.regions) {
    is_affected_.push_back(region.runs != 0 || (settles_ && region.is_gone()));
    const Run* first = region.runs != 0 ? &forwarding_.runs_of(region).front() : nullptr;
    const bool is_at_start = first != nullptr && first->from == region.block.begin;
    starts_.add(is_at_start ? first->to : 0, is_at_start ? first->plan->from->id : TypeId::none);
  }
}

void PointerForwarder::begin(RegionIndex region, Address first, bool is_a_copy) {
  region_ = region;
  first_ = first;
  is_a_copy_ = is_a_copy;
}

void PointerForwarder::write(Address place, Address value) {
  if (is_a_copy_) {
    store_to(place, value);
  } else {
    writes_.add(place, value);
  }
}

void PointerForwarder::write_all(Address place, const auto& words) {
  for (const Address word : std::bit_cast<std::array<Address, sizeof words / sizeof(Address)>>(words))
    write(std::exchange(place, place + sizeof word), word);
}

void PointerForwarder::apply() const {
  for (const auto& [place, value] : writes_) store_to(place, value);
}

void PointerForwarder::forward(const PointerSite& site, Address place) {
  using Kind = PointerSite::Kind;
  switch (site.kind) {
    case Kind::pointer:
    case Kind::link:
      return forward_pointer(site, place);
    case Kind::bytes:
      if (!graph_.regions[region_].block.facts.has_guests) return;
      [[fallthrough]];
    case Kind::words:
      return for_each_word({place, place + site.type->size},
                           [&](Address word) { forward_pointer(site, word); });
    case Kind::string:
      return forward_string(place);
    case Kind::vector:
      return forward_vector(site, place);
    case Kind::deque:
      if (const auto fresh = deques.find(load_from(place)); fresh != deques.end())
        write_all(place, fresh->second);
      return;
    case Kind::deque_iterator:
      return forward_deque_iterator(site, place);
    default:
      return;
  }
}

/// Nothing if the pointer stays as it is, and 0 if it cannot follow.
std::optional<Address> PointerForwarder::successor(Address value, TypeId pointee) {
  if (const std::uint32_t mark = mark_at(value);
      mark != 0 && starts_[mark - 1].first != 0 && starts_[mark - 1].second == pointee)
    return starts_[mark - 1].first;
  const Region* target = value == 0 ? nullptr : graph_.find(value);
  if (target == nullptr || !affects(target - graph_.regions.data())) return std::nullopt;
  if (const std::optional<Address> found = forwarding_.forward(*target, value, pointee)) return found;
  graph_.obstacles.push_back(
      {region_, "a pointer into " + (target->type ? target->type->name : "a freed block")});
  return 0;
}

void PointerForwarder::forward_pointer(const PointerSite& site, Address place) {
  const bool is_pointer = site.type->form == Form::pointer;
  const std::optional<Address> value =
      successor(load_from(place), is_pointer ? site.type->target : TypeId::none);
  if (!value || (*value == 0 && !is_pointer)) return;
  write(place, *value);
  const Region& region = graph_.regions[region_];
  if (site.kind != PointerSite::Kind::link && region.is_node)
    changed_in_nodes_[region.type->id].insert((place - first_) % region.type->size);
}

/// A short string points into itself.
void PointerForwarder::forward_string(Address place) {
  if (!is_a_copy_) return;
  const Address text = load_from(place);
  const Region* around = &graph_.regions[region_];
  if (text - around->block.begin >= around->block.facts.size) around = graph_.find(text);
  if (around != nullptr && around->runs != 0) write(place, place + short_string_offset);
}

void PointerForwarder::forward_vector(const PointerSite& site, Address place) {
  const auto header = load_from<VectorHeader>(place);
  const Region* buffer = graph_.find(header.begin);
  if (buffer == nullptr || buffer->runs == 0) return;
  if (buffer->block.facts.evidence != Evidence::storage) {
    const ObjectType words{.size = site.type->size};
    return forward({.kind = PointerSite::Kind::words, .type = &words}, place);
  }
  const Run& run = forwarding_.runs_of(*buffer).front();
  const auto moved = [&](Address end) {
    return run.to + (end - run.from) / run.plan->from->size * run.plan->to->size;
  };
  write_all(place, VectorHeader{run.to, moved(header.end), moved(header.capacity_end)});
}

void PointerForwarder::forward_deque_iterator(const PointerSite& site, Address place) {
  const std::optional<Address> element = successor(load_from(place), site.type->target);
  if (!element) return;
  const auto chunk = deque_chunks.find(block_around(*element).begin);
  if (chunk == deque_chunks.end())
    return graph_.obstacles.push_back({region_, "an iterator of a std::deque"});
  DequePosition position = chunk->second;
  position.element = *element;
  // An iterator never rests at the end of a chunk.
  if (position.element == position.chunk_end)
    position = deque_chunks.at(load_from(position.map_entry + sizeof(Address)));
  write_all(place, position);
}

bool PointerForwarder::has_changed(TypeId node, AddressRange offsets) const {
  const auto changed = changed_in_nodes_.find(node);
  return changed != changed_in_nodes_.end() &&
         std::ranges::any_of(changed->second, [&](std::uint64_t offset) { return offsets.contains(offset); });
}

}  // namespace ara::heap
