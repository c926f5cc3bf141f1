// Writes values into live objects, by name and type. Whatever has no match stays as it was.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/data/migration/plan.hpp"
#include "runtime/data/value/value.hpp"

namespace ara {

/// What to do with native fields. Only valid while the objects that the values were read from still stand.
struct NativePolicy {
  std::vector<Hash> changed_types;  // A field that leads to one of these is not kept.
  bool take = false;                // Whether to keep also those that the old object loses by it.
};

bool leads_to_any(const schema::Field& field, const std::vector<Hash>& types);

/// Runs module code. Remembers its plans, so the layouts must outlive it.
class Assigner {
 public:
  explicit Assigner(std::optional<NativePolicy> natives = std::nullopt) : natives_(std::move(natives)) {}

  /// `earlier` is the same value before its type's last change. It gives back what that change dropped.
  void assign(const Layout& to, void* at, const Value& value, const Value* earlier = nullptr);

 private:
  struct Element;

  const MigrationPlan& plan(const Layout& from, const Layout& to);
  bool keys_regain_a_field(const Layout& to, const Value& value, const Value& earlier);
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
};

}  // namespace ara
