// What an edit makes out of date in one unit, and the unit as it is once that has been generated again.
#pragma once

#include <functional>
#include <variant>

#include "compiler_server/jobs/job.hpp"
#include "compiler_server/pipeline/impact/impact.hpp"
#include "compiler_server/pipeline/impact/symbol_index.hpp"

namespace ara::server {

struct Rebuild {
  Outline outline;  // The new one.
  Impact impact;
  std::vector<Edit> edits;
  std::unordered_set<NodeId> fresh;        // To describe and generate.
  std::unordered_set<SymbolId> stale;      // Of the unit's symbols.
  Instantiations named;                    // Stale ones that are generated without a caller.
  std::unordered_set<SymbolId> delegated;  // Stale ones that another unit generates.
  HeldSymbols held;
  /// The versions of stale symbols that any unit has, by code().
  std::unordered_map<Hash, SymbolPtr> compiled;
  bool whole = false;

  bool generates(SymbolId id) const { return stale.contains(id) && !delegated.contains(id); }
};

/// Its impact says if only a whole parse will do.
Rebuild plan_rebuild(const Unit& unit, Outline after, const OutlineDiff& difference);
/// Every symbol is stale. `outline` is left for the caller.
Rebuild plan_whole_rebuild(const Unit& unit, HeldSymbols held);

/// An instantiation is only generated if it is named, or by code that uses it. This names it where it can,
/// and else makes such code stale too, up to the anchors.
void add_ways_to_stale(const Unit& unit, Rebuild& rebuild);
/// Fills in `delegated` with the instantiations that every unit has alike, and that `is_taken` accepts.
void delegate(const Unit& unit, Rebuild& rebuild, const SymbolIndex& index,
              const std::function<bool(SymbolId)>& is_taken);
/// Fills in `compiled`.
GenerateJob job_for(const Unit& unit, Rebuild& rebuild, const SymbolIndex& index);
/// Sorted: the skip keys of the bodies whose code the unit has, less those of `needed`.
std::vector<Hash> skippable_bodies(const Unit& unit, const Outline& outline,
                                   const std::unordered_set<NodeId>& needed);

/// New versions of what is out of date.
struct Replacements {
  std::unordered_map<SymbolId, SymbolPtr> symbols;
  /// Null unless another unit has an up-to-date version to share, with all that it uses.
  std::function<const Unit*(SymbolId)> lender;
  std::vector<FactsPtr> facts;  // Of the fresh nodes that have any.
  bool complete = false;        // The file itself was parsed, so a definition that is not here has gone.
};

/// Gives each symbol that came without code that of the version which the worker was told of.
Replacements replacements_from(Generated& generated, const Unit& unit, const Rebuild& rebuild);

/// Fills in the outline, the facts and the symbols. Else gives the name of a symbol that is needed, out of
/// date, and not replaced.
std::variant<UnitChange, std::string> revise(const Unit& unit, const Rebuild& rebuild,
                                             const Replacements& replacements);

}  // namespace ara::server
