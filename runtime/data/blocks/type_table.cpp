#include "runtime/data/blocks/type_table.hpp"

#include <array>
#include <atomic>
#include <stdexcept>
#include <unordered_map>

namespace ara::heap {
namespace {

constexpr std::size_t most_versions = std::size_t{1} << version_bits;

/// An entry of an open-addressed table. Only one thread writes, and entries are never removed.
struct CurrentEntry {
  TypeId id;
  Version version;
};

// These are read by module code that allocates, also while the process exits. So they have no destructors.
// Entries and flags are used through std::atomic_ref: Clang takes seconds to initialize as many std::atomics.
constinit std::array<CurrentEntry, 2 * most_versions> current_entries{};
constinit std::array<const ObjectType*, most_versions> versions{};
constinit std::array<bool, most_versions> in_use{};

struct Interned {
  std::vector<TypePtr> types{nullptr};
  std::unordered_map<Hash, Version> by_layout;
  std::unordered_map<Hash, const ObjectType*> extended_enums;  // By the layout of the earlier version.
};

Interned& interned() {
  static Interned& never_destroyed = *new Interned();
  return never_destroyed;
}

CurrentEntry& entry_for(TypeId id) {
  for (auto index = static_cast<std::size_t>(id);; ++index) {
    CurrentEntry& entry = current_entries[index % current_entries.size()];
    const TypeId found = std::atomic_ref(entry.id).load(std::memory_order_acquire);
    if (found == id || found == TypeId::none) return entry;
  }
}

}  // namespace

Version current_version(TypeId id) {
  return std::atomic_ref(entry_for(id).version).load(std::memory_order_acquire);
}

const ObjectType* type_of(Version version) { return versions[static_cast<std::size_t>(version)]; }

void mark_in_use(Version version) {
  const std::atomic_ref flag(in_use[static_cast<std::size_t>(version)]);
  if (!flag.load(std::memory_order_relaxed)) flag.store(true, std::memory_order_relaxed);
}

Version intern(const TypePtr& type) {
  Interned& all = interned();
  if (const auto known = all.by_layout.find(type->layout); known != all.by_layout.end()) return known->second;
  if (type->element) intern(type->element);
  for (const Member& member : type->members) intern(member.type);
  if (all.types.size() == most_versions)
    throw std::length_error("too many versions of types have been loaded");
  versions[all.types.size()] = type.get();
  all.types.push_back(type);
  return all.by_layout[type->layout] = static_cast<Version>(all.types.size() - 1);
}

Version version_of(const ObjectType& type) { return interned().by_layout.at(type.layout); }

Version make_current(TypeId id, Version version) {
  CurrentEntry& entry = entry_for(id);
  std::atomic_ref(entry.id).store(id, std::memory_order_release);
  const Version previous = std::atomic_ref(entry.version).exchange(version, std::memory_order_acq_rel);
  const ObjectType* before = type_of(previous);
  const ObjectType* after = type_of(version);
  if (before && after && after->form == Form::enumeration) {
    if (same_bytes(*before, *after)) interned().extended_enums[before->layout] = after;
    interned().extended_enums.erase(after->layout);
  }
  return previous;
}

std::vector<const ObjectType*> types_in_use() {
  std::vector<const ObjectType*> used;
  for (std::size_t i = 1; i < interned().types.size(); ++i) {
    if (std::atomic_ref(in_use[i]).load(std::memory_order_relaxed)) used.push_back(versions[i]);
  }
  return used;
}

const ObjectType& with_later_enumerators(const ObjectType& enumeration) {
  const auto later = interned().extended_enums.find(enumeration.layout);
  return later == interned().extended_enums.end() ? enumeration : with_later_enumerators(*later->second);
}

}  // namespace ara::heap
