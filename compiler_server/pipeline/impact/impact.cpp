#include "compiler_server/pipeline/impact/impact.hpp"

#include <algorithm>

namespace ara::server {
namespace {

std::vector<PlacedNode> nodes_of(std::span<const SectionPtr> sections) {
  std::vector<PlacedNode> nodes;
  for (const SectionPtr& section : sections) {
    for (const Node& node : section->nodes) nodes.push_back({section.get(), &node});
  }
  return nodes;
}

/// Marks a longest increasing subsequence: the most nodes that can be said to have stayed in order.
std::vector<bool> in_order(const std::vector<std::size_t>& positions) {
  std::vector<std::size_t> ends;  // For each length, the index at which the best such sequence ends.
  std::vector<std::size_t> previous(positions.size(), SIZE_MAX);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    auto end =
        std::ranges::lower_bound(ends, positions[i], {}, [&](std::size_t at) { return positions[at]; });
    if (end != ends.begin()) previous[i] = *(end - 1);
    if (end == ends.end()) {
      ends.push_back(i);
    } else {
      *end = i;
    }
  }
  std::vector<bool> kept(positions.size());
  for (std::size_t i = ends.empty() ? SIZE_MAX : ends.back(); i != SIZE_MAX; i = previous[i]) kept[i] = true;
  return kept;
}

std::vector<Edit> edits_in(const OutlineDiff& difference) {
  std::unordered_set<Hash> texts;
  for (const PlacedNode& each : difference.removed) texts.insert(each.node->text);
  std::vector<Edit> edits;
  for (const PlacedNode& each : difference.added) {
    if (!texts.contains(each.node->text)) edits.push_back({each.node->id, each.node->name});
  }
  return edits;
}

/// Finds the constants that changed in more than their value. For a value-only change, the name, the type and
/// the number of unchanged nodes before the constant must all be the same.
std::unordered_set<Hash> redeclared_constants(const std::vector<PlacedNode>& before,
                                              const std::vector<PlacedNode>& after,
                                              const OutlineDiff& difference) {
  std::map<std::pair<Hash, std::size_t>, int> balance;
  for (auto [all, changed, sign] :
       {std::tuple(&before, &difference.removed, -1), {&after, &difference.added, 1}}) {
    std::unordered_set<const Node*> differs;
    for (const PlacedNode& each : *changed) differs.insert(each.node);
    std::size_t unchanged = 0;
    for (const PlacedNode& each : *all) {
      if (!differs.contains(each.node)) {
        ++unchanged;
      } else if (each.node->constant != 0) {
        balance[{each.node->constant, unchanged}] += sign;
      }
    }
  }
  std::unordered_set<Hash> redeclared;
  for (const auto& [constant, count] : balance) {
    if (count != 0) redeclared.insert(constant.first);
  }
  return redeclared;
}

/// Follows keys to the nodes that use them, and on through the keys that those provide.
class Spread {
 public:
  enum class Goal : std::uint8_t {
    changed,  // The nodes whose meaning may change.
    holders,  // The nodes whose code may have an object of a type.
  };

  Spread(const Outline& outline, Goal goal) : outline_(outline), goal_(goal) {}

  /// When only a constant's value changes, do not mark the bodies that load it at run time as affected.
  void skip_readers(const Unit& unit, const OutlineDiff& difference) {
    unit_ = &unit;
    difference_ = &difference;
  }

  void add(Key key) {
    if (keys_.insert(key).second) open_.push_back(key);
  }

  void add(PlacedNode placed) {
    if (reached.emplace(placed.node->id, placed.section).second) pass_on(placed);
  }

  /// Queues the keys through which this node affects other nodes. The node may be one that was removed.
  void pass_on(PlacedNode placed) {
    const Node& node = *placed.node;
    if (node.affects_all && !affects_all) affects_all = &node;
    if (node.kind == NodeKind::body) {
      // A template can hand its objects to a caller's generic lambda.
      if (goal_ == Goal::holders && node.is_template) {
        const auto& nodes = placed.section->nodes;
        add({placed.section, &*std::ranges::find(nodes, node.parent, &Node::id)});
      }
      return;
    }
    add(node.id);
    if (node.kind == NodeKind::macro) macros.push_back(node.provides.front());
    if (!node.operands.empty() && (node.found_by_type || is_library_name(node))) {
      for (Key operand : node.operands) add(operand);
    }
    if ((node.kind == NodeKind::member && !node.operands.empty()) || is_revalued(node)) {
      selective_.push_back(&node);
    } else {
      for (Key key : node.provides) add(key);
    }
  }

  void run() {
    while (!open_.empty() || !selective_.empty()) {
      if (open_.empty()) {
        const Node* node = selective_.back();
        selective_.pop_back();
        follow_selectively(*node);
      } else {
        const Key key = open_.back();
        open_.pop_back();
        for_each_user(key, [&](PlacedNode user) { add(user); });
      }
    }
  }

  std::unordered_map<NodeId, const Section*> reached;
  std::vector<Key> macros;
  const Node* affects_all = nullptr;

 private:
  template <class Visit>
  void for_each_user(Key key, Visit visit) const {
    for (const SectionPtr& section : outline_.sections) {
      if (section->file == Section::library_file) continue;
      for (const auto& [used, index] : section->users_of(key)) visit({section.get(), &section->nodes[index]});
    }
  }

  bool is_library_name(const Node& node) const {
    return !node.provides.empty() && std::ranges::any_of(outline_.sections, [&](const SectionPtr& section) {
      return section->file == Section::library_file && !section->users_of(node.provides.front()).empty();
    });
  }

  bool is_revalued(const Node& node) const {
    return difference_ && node.constant != 0 && !difference_->redeclared_constants.contains(node.constant);
  }

  bool only_reads(const Node& body, const Node& constant) const {
    auto facts = unit_->facts.find(body.id);
    return facts != unit_->facts.end() &&
           std::ranges::binary_search(facts->second->reads, constant.provides.front());
  }

  /// Follows a member or a constant to only some users of its name. Many classes have a member of the same
  /// name, so a user counts only if it can have an object of this member's class.
  void follow_selectively(const Node& node) {
    const bool is_member = node.kind == NodeKind::member && !node.operands.empty();
    if (is_member && keys_.contains(node.operands.front())) return;
    for (Key key : node.provides) {
      if (goal_ == Goal::holders) {
        add(key);
        continue;
      }
      for_each_user(key, [&](PlacedNode user) {
        if (is_revalued(node) && only_reads(*user.node, node)) return;
        if (!is_member || user.node->is_template || holders_of(node.operands.front()).contains(user.node->id))
          add(user);
      });
    }
  }

  const std::unordered_map<NodeId, const Section*>& holders_of(Key type) {
    auto [known, is_new] = holders_.try_emplace(type);
    if (is_new) {
      Spread holders(outline_, Goal::holders);
      holders.add(type);
      holders.run();
      known->second = std::move(holders.reached);
    }
    return known->second;
  }

  const Outline& outline_;
  Goal goal_;
  std::unordered_set<Key> keys_;
  std::vector<Key> open_;
  std::vector<const Node*> selective_;  // Nodes that affect only some of the users of their name.
  const Unit* unit_ = nullptr;
  const OutlineDiff* difference_ = nullptr;
  std::unordered_map<Key, std::unordered_map<NodeId, const Section*>> holders_;
};

}  // namespace

bool OutlineDiff::redeclares_in_source() const {
  const auto is_such = [](const PlacedNode& each) {
    return !each.section->is_header() && each.node->kind != NodeKind::body;
  };
  return std::ranges::any_of(removed, is_such) || std::ranges::any_of(added, is_such);
}

OutlineDiff diff(const Outline& before, const Outline& after) {
  std::span<const SectionPtr> was = before.sections;
  std::span<const SectionPtr> is = after.sections;
  while (!was.empty() && !is.empty() && was.front()->id == is.front()->id)
    was = was.subspan(1), is = is.subspan(1);
  while (!was.empty() && !is.empty() && was.back()->id == is.back()->id)
    was = was.first(was.size() - 1), is = is.first(is.size() - 1);

  const std::vector<PlacedNode> old_nodes = nodes_of(was);
  std::unordered_map<NodeId, std::size_t> old_positions(old_nodes.size());
  for (std::size_t i = 0; i < old_nodes.size(); ++i) old_positions.emplace(old_nodes[i].node->id, i);

  OutlineDiff difference;
  std::vector<PlacedNode> matched;
  std::vector<std::size_t> positions;
  const std::vector<PlacedNode> new_nodes = nodes_of(is);
  for (const PlacedNode& each : new_nodes) {
    auto old = old_positions.find(each.node->id);
    (old == old_positions.end() ? difference.added : matched).push_back(each);
    if (old != old_positions.end()) positions.push_back(old->second);
  }
  const std::vector<bool> kept = in_order(positions);
  std::vector<bool> stays(old_nodes.size());
  for (std::size_t i = 0; i < matched.size(); ++i) {
    const Node& old = *old_nodes[positions[i]].node;
    const Node& now = *matched[i].node;
    stays[positions[i]] = kept[i];
    if (!kept[i]) difference.added.push_back(matched[i]);
    if (old.docs != now.docs) difference.redocumented.push_back(matched[i]);
    if (old.place != now.place || old.text != now.text) difference.shifted.push_back(matched[i]);
  }
  for (std::size_t i = 0; i < old_nodes.size(); ++i) {
    if (!stays[i]) difference.removed.push_back(old_nodes[i]);
  }
  difference.edits = edits_in(difference);
  difference.redeclared_constants = redeclared_constants(old_nodes, new_nodes, difference);
  return difference;
}

bool may_leave_unused(const OutlineDiff& difference, const Outline& after) {
  std::unordered_set<Key> doubtful;
  for (const PlacedNode& added : difference.added)
    doubtful.insert(added.node->provides.begin(), added.node->provides.end());
  for (const PlacedNode& removed : difference.removed)
    doubtful.insert(removed.node->uses.begin(), removed.node->uses.end());
  for (const PlacedNode& added : difference.added) {
    for (const Key key : added.node->uses) {
      if (std::ranges::count(added.node->provides, key) == 0) doubtful.erase(key);
    }
  }
  for (const PlacedNode& removed : difference.removed) {
    for (const Key key : removed.node->provides) doubtful.erase(key);
  }
  return !doubtful.empty() && std::ranges::any_of(after.sections, [&](const SectionPtr& section) {
    return section->file != Section::library_file &&
           std::ranges::any_of(section->nodes, [&](const Node& node) {
             return !node.provides.empty() && doubtful.contains(node.provides.front());
           });
  });
}

Impact impact_of(const OutlineDiff& difference, const Unit& unit, const Outline& after) {
  Impact impact;
  if (unit.outline.environment != after.environment) return {.whole_because = "its library includes changed"};
  Spread changed(after, Spread::Goal::changed);
  changed.skip_readers(unit, difference);
  for (const PlacedNode& each : difference.removed) {
    if (each.node->kind == NodeKind::library)
      return {.whole_because = "a library include was removed or moved, or a macro changed what it declares"};
    impact.removed.insert(each.node->id);
    changed.pass_on(each);
  }
  for (const PlacedNode& each : difference.added) {
    impact.removed.erase(each.node->id);
    changed.add(each);
  }
  if (!unit.positional.empty()) {
    for (const PlacedNode& each : difference.shifted) {
      if (unit.positional.contains(each.node->id)) changed.add(each);
    }
  }
  changed.run();
  if (changed.affects_all)
    return {.whole_because =
                changed.affects_all->name + " may have changed, and code need not name it to depend on it"};
  impact.affected = std::move(changed.reached);
  impact.macros = std::move(changed.macros);

  Spread documented(after, Spread::Goal::holders);
  for (const PlacedNode& each : difference.redocumented) documented.add(each);
  documented.run();
  for (const auto& [node, section] : documented.reached) {
    auto facts = unit.facts.find(node);
    if (facts != unit.facts.end() && facts->second->is_reflected()) impact.redescribed.emplace(node, section);
  }
  return impact;
}

}  // namespace ara::server
