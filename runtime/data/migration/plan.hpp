// Decides which values survive a change of layout. Touches no entity memory and runs no module code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/data/migration/summary.hpp"
#include "runtime/data/schema/layout.hpp"

namespace ara {

/// For one record, without its nested ones.
struct MigrationPlan {
  /// For each new field, the old field whose value it takes.
  std::vector<std::optional<std::size_t>> sources;
  std::vector<std::string> added;
  std::vector<std::string> dropped;
  std::vector<std::string> defaulted;  // Retyped.
};

MigrationPlan plan_migration(const Layout& from, const Layout& to);

/// The plan at every depth, for the user: a nested field is given as "hand.count".
Migration describe_migration(const Layout& from, const Layout& to);

struct CopyRun {
  std::size_t from = 0;
  std::size_t to = 0;
  std::size_t size = 0;
  bool operator==(const CopyRun&) const = default;
};

/// The whole migration as copies of bytes, if it is no more than that.
std::optional<std::vector<CopyRun>> plan_copies(const Layout& from, const Layout& to);

/// Whether the same bytes mean the same in both, at every depth.
bool same_layout(const Layout& from, const Layout& to);

/// Whether the values of a component, resource or behaviour can stay where they are through an L3.
bool keeps_its_place(const Layout& from, const Layout& to, bool its_module_swaps);

/// Whether a field of the old type keeps its value in the new one, though the types' own fields may differ.
bool same_type(const Layout& from, const Layout& to);

/// The value in the new enum; none if its enumerator is gone. A value without a name stays as it is.
std::optional<std::int64_t> migrate_enumerator(const Layout& from, const Layout& to, std::int64_t value);
/// The position in the new variant; none if the alternative is gone.
std::optional<std::size_t> migrate_alternative(const Layout& from, const Layout& to, std::size_t index);

}  // namespace ara
