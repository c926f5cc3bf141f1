// Writes Values into live objects, matching fields by name and type. A field with no match is left unchanged.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/data/migration/plan.hpp"
#include "runtime/data/value/value.hpp"

namespace ara {

/// How to carry over ARA_NATIVE fields. Valid only while the objects that the Values were read from are
/// alive.
struct NativePolicy {
  std::vector<Hash> changed_types;  // A field that refers to one of these types is not kept.
  bool take = false;  // Also keep non-trivially-copyable fields, by swapping them out of the old object.
};

bool leads_to_any(const schema::Field& field, const std::vector<Hash>& types);

/// Calls module code. Caches migration plans by layout address, so the layouts must outlive it.
class Assigner {
 public:
  explicit Assigner(std::optional<NativePolicy> natives = std::nullopt) : natives_(std::move(natives)) {}

  /// Writes `value` into the object at `at`. `earlier`, if given, is the same value from before its type's
  /// last change. Data that the change dropped is restored from it, so that undoing an edit loses nothing.
  void assign(const Layout& to, void* at, const Value& value, const Value* earlier = nullptr);

  /// What assign() has had to leave out so far, worded as for Migration::lost_values.
  const std::set<std::string>& lost_values() const { return lost_values_; }

 private:
  struct Element;

  const MigrationPlan& plan(const Layout& from, const Layout& to);
  bool keys_regain_a_field(const Layout& to, const Value& value, const Value& earlier);
  void assign_enum(const Layout& to, void* at, const Value& value, const Value* earlier);
  bool drops_key(const Layout& to, const Value& key);
  void assign_record(const Layout& to, char* at, const Value& value, const Value* earlier);
  void assign_field(const Layout& to, std::size_t index, char* record, const Value& value,
                    const Value* earlier);
  void keep_native(const Layout& to, std::size_t index, char* record, const Value& value) const;
  void assign_list(const Layout& to, char* at, const Value& value, const Value* earlier);
  void assign_map(const Layout& to, void* at, const Value& value, const Value* earlier);
  void put_back_lost_keys(const Layout& to, void* at, const Value& value, const Value& earlier);
  void assign_variant(const Layout& to, void* at, const Value& value, const Value* earlier);
  void assign_dropped(const Layout& to, std::size_t index, char* record, const Value& earlier);
  void put(const Layout& to, void* at, const Element& element);

  std::optional<NativePolicy> natives_;
  std::map<std::pair<const Layout*, const Layout*>, MigrationPlan> plans_;
  std::set<std::string> lost_values_;
};

}  // namespace ara
