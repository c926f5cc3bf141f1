// The use index of one source file and its headers: a list of nodes, each with the names that it declares and
// those that it looks up. Comparing two outlines tells which code an edit can have changed.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/support/fields.hpp"
#include "runtime/base/support/hash.hpp"

namespace ara::server {

/// The hash of a node's tokens after preprocessing, its file and its scope. An edited node is a new node.
using NodeId = Hash;

/// A lookup key: the hash of an identifier, combined with the way in which it is looked up.
using Key = Hash;
constexpr Key name_key(Hash identifier) { return identifier; }
/// For a name that follows `.` or `->`.
constexpr Key member_key(Hash identifier) { return identifier + 1; }
constexpr Key macro_key(Hash identifier) { return identifier + 2; }

enum class NodeKind : std::uint8_t {
  declaration,  // At namespace scope. Excludes the bodies and members that are nodes of their own.
  member,       // A named non-virtual method or a static variable: neither affects the class's layout.
  body,         // The body of a function whose callers depend only on its declaration.
  macro,
  library,  // All that one #include brought in from outside the project.
};

struct Node {
  NodeId id = 0;
  NodeId parent = 0;  // A body's declaration, or a member's class.
  NodeKind kind = NodeKind::declaration;
  std::string name;           // For reports. Bodies have none.
  std::vector<Key> provides;  // The keys that find this node. The first is its own name, if it has one.
  std::vector<Key> uses;
  /// The types through which code can reach this node without naming it: a member's class, or a function's
  /// parameter types (argument-dependent lookup).
  std::vector<Key> operands;
  bool found_by_type = false;  // An operator, a specialization, or a name that the precompiled header knows.
  bool is_template = false;
  bool affects_all = false;  // Its users cannot be found by key, as with a pragma or a using-directive.
  Hash docs = 0;             // Hash of its doc comments.
  Hash text = 0;             // Hash of its text as written, before preprocessing.
  Hash place = 0;            // Hash of its first line and column.
  Hash constant = 0;         // Numeric constants only: hash of everything except the value.
  Hash skip_key = 0;         // Skippable bodies only: the hash by which the parser recognizes the body.
  ARA_FIELDS(id, parent, kind, name, provides, uses, operands, found_by_type, is_template, affects_all, docs,
             text, place, constant, skip_key)
};

/// Consecutive nodes of one file. An #include always ends a section, so files that include the same header
/// have the same sections for it, and the server keeps one copy.
struct Section {
  /// The source file itself has no name here, so that sources which begin alike share a checkpoint.
  static constexpr std::string_view source_file = "";
  static constexpr std::string_view library_file = "<library>";

  Hash id = 0;           // Hash of the other fields.
  std::string file;      // Absolute, for a header of the project.
  std::string includes;  // The operand of the #include that ends this section, if any.
  std::vector<Node> nodes;
  std::vector<Key> macro_uses;  // Sorted: the macros that it expands or tests.
  bool entangled = false;       // A declaration spans this section and another.
  ARA_FIELDS(id, file, includes, nodes, macro_uses, entangled)

  bool is_header() const { return file != source_file && file != library_file; }

  /// A key, and the index of a node.
  using Entry = std::pair<Key, std::uint32_t>;
  /// Call once, before users_of() or providers_of().
  void build_index();
  /// A parent's id counts as a key that its bodies and members use.
  std::span<const Entry> users_of(Key key) const;
  std::span<const Entry> providers_of(Key key) const;

  std::vector<Entry> users;
  std::vector<Entry> providers;
};

using SectionPtr = std::shared_ptr<const Section>;

struct Outline {
  Hash environment = 0;  // Hash of the flags and the precompiled header.
  std::vector<SectionPtr> sections;
  ARA_FIELDS(environment, sections)

  /// How many #include directives the source itself has.
  std::uint64_t includes() const;
  /// Whether it uses __DATE__, __TIME__ or __TIMESTAMP__.
  bool reads_clock() const;
};

}  // namespace ara::server
