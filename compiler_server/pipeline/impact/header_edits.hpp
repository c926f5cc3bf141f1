// Applies a header edit to the translation units that include the header, without parsing each one. One parse
// gives the header's new sections. They are reused for every unit that had the same old sections, preceded by
// the same declarations.
#pragma once

#include "compiler_server/pipeline/impact/rebuild.hpp"

namespace ara::server {

/// The predicted result of parsing a unit with the edited headers.
struct Projection {
  Rebuild rebuild;
  bool needs_own_parse = false;  // The edit reaches code that no other unit has.
};

class HeaderEdits {
 public:
  /// `unit_at` gives the newest unit of a source file, or null.
  explicit HeaderEdits(std::function<const Unit*(const std::string&)> unit_at)
      : unit_at_(std::move(unit_at)) {}

  /// Call this whenever a header changes: everything learnt is valid for only one version of the headers.
  void clear();

  /// Learns the headers' new sections from `after`: the unit's new outline, or a checkpoint's prefix of it.
  /// `read` lists the files that the parse read.
  void learn(const Unit& unit, const Outline& after, const Inputs& read);
  /// Whether learn() has seen a unit with the same old version of these headers, even if it learnt nothing.
  bool has_tried(const Unit& unit, const std::vector<std::string>& changed) const;
  /// Predicts the effect of the `changed` headers on the unit. None if nothing that was learnt applies to it.
  std::optional<Projection> project(const Unit& unit, const std::vector<std::string>& changed);

  /// Lets other units reuse the code that `source` has generated. Call this after its UnitChange is applied.
  void share(const std::string& source, const Rebuild& rebuild, const Replacements& generated);
  bool has_shared() const { return !lenders_.empty() || !described_.empty(); }
  /// The unit that has shared a symbol, or null.
  const Unit* lender_of(SymbolId id) const;
  /// Builds the unit's change from shared code alone. None if something that it needs has not been shared.
  /// The caller must fill in UnitChange::inputs.
  std::optional<UnitChange> follow(const Unit& unit, const Rebuild& rebuild) const;

 private:
  /// What one section of a header has become.
  struct Successor {
    SectionPtr section;
    std::vector<Key> keys;  // The keys that the section's new text looks up.
    Hash context = 0;       // Hash of the earlier nodes that provide `keys`.
  };

  /// What one parse has shown of the edited headers.
  struct Succession {
    Hash environment = 0;
    std::set<std::string> files;                     // The edited headers.
    std::unordered_map<Hash, Successor> successors;  // By the id of each old section, changed or not.
    /// An edit precedes an #include, so it may change what a library declares.
    bool precedes_include = false;
    /// Cached diffs, keyed by the hash of an outline's sections up to the last edited one. None if this
    /// succession does not apply to such an outline.
    std::unordered_map<Hash, std::optional<OutlineDiff>> differences;
    std::vector<Outline> compared;  // Keeps alive the outlines that `differences` points into.
  };

  std::optional<Projection> project(const Unit& unit, const std::vector<std::string>& changed,
                                    Succession& succession) const;
  bool reaches_own_code(const Unit& unit, const Rebuild& rebuild, const Succession& succession) const;

  std::function<const Unit*(const std::string&)> unit_at_;
  std::map<Hash, Succession> successions_;
  std::unordered_set<Hash> tried_;                     // The ids of the old sections that learn() has seen.
  std::unordered_map<SymbolId, std::string> lenders_;  // The source that has generated each symbol.
  std::unordered_map<NodeId, FactsPtr> described_;     // Null for a node that declares nothing.
  std::set<NodeId> positional_;
};

}  // namespace ara::server
