// Carries an edit to a header over to the units that include it, without parsing them. One parse tells what
// the header's sections have become; any unit that had the same sections, after the same declarations, gets
// the same.
#pragma once

#include "compiler_server/pipeline/impact/rebuild.hpp"

namespace ara::server {

/// What a unit would be if it were parsed with the edited headers.
struct Projection {
  Rebuild rebuild;
  bool needs_own_parse = false;  // The edit reaches code that no other unit has.
};

class HeaderEdits {
 public:
  /// `unit_at` gives the newest unit of a source file, or null.
  explicit HeaderEdits(std::function<const Unit*(const std::string&)> unit_at)
      : unit_at_(std::move(unit_at)) {}

  /// Call it whenever a header changes: all that is learnt holds for one text of them.
  void clear();

  /// Takes note of a unit's new outline, or of its beginning, and of the files that it was read from.
  void learn(const Unit& unit, const Outline& after, const Inputs& read);
  /// Whether a unit with the same old text of these headers has been parsed, whatever came of it.
  bool has_tried(const Unit& unit, const std::vector<std::string>& changed) const;
  /// None if nothing that was learnt applies to the unit.
  std::optional<Projection> project(const Unit& unit, const std::vector<std::string>& changed);

  /// Offers what a unit has generated to the others. Call it once the unit has taken its change.
  void share(const std::string& source, const Rebuild& rebuild, const Replacements& generated);
  bool has_shared() const { return !lenders_.empty() || !described_.empty(); }
  /// The unit that has shared a symbol, or null.
  const Unit* lender_of(SymbolId id) const;
  /// None unless all that the unit needs has been shared. The change lacks its inputs.
  std::optional<UnitChange> follow(const Unit& unit, const Rebuild& rebuild) const;

 private:
  struct Successor {
    SectionPtr section;
    std::vector<Key> keys;  // What its new text looks up.
    Hash context = 0;       // Of the earlier nodes that provide those.
  };

  struct Succession {
    Hash environment = 0;
    std::set<std::string> files;                     // The edited ones.
    std::unordered_map<Hash, Successor> successors;  // By the id of each old section, changed or not.
    bool precedes_include = false;                   // Then it may change what a library declares.
    /// By the hash of an outline's sections up to its last changed one. None if it does not apply there.
    std::unordered_map<Hash, std::optional<OutlineDiff>> differences;
    std::vector<Outline> compared;  // What those point into.
  };

  std::optional<Projection> project(const Unit& unit, const std::vector<std::string>& changed,
                                    Succession& succession) const;
  bool reaches_own_code(const Unit& unit, const Rebuild& rebuild, const Succession& succession) const;

  std::function<const Unit*(const std::string&)> unit_at_;
  std::map<Hash, Succession> successions_;
  std::unordered_set<Hash> tried_;                     // Old sections.
  std::unordered_map<SymbolId, std::string> lenders_;  // The source that has generated each symbol.
  std::unordered_map<NodeId, FactsPtr> described_;     // Null for a node that declares nothing.
  std::set<NodeId> positional_;
};

}  // namespace ara::server
