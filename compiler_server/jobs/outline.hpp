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

/// A name in one of the ways that it can be looked up. Each takes the hash of the identifier.
using Key = Hash;
constexpr Key name_key(Hash identifier) { return identifier; }
/// After `.` or `->`.
constexpr Key member_key(Hash identifier) { return identifier + 1; }
constexpr Key macro_key(Hash identifier) { return identifier + 2; }

enum class NodeKind : std::uint8_t {
  declaration,  // At namespace scope, less the bodies and members that are nodes of their own.
  member,       // A named method or a static variable, which has no part in its class's layout.
  body,         // Of a function whose callers depend only on its declaration.
  macro,
  library,  // All that one #include brought in from outside the project.
};

struct Node {
  NodeId id = 0;
  NodeId parent = 0;  // A body's declaration, or a member's class.
  NodeKind kind = NodeKind::declaration;
  std::string name;           // For reports. Bodies have none.
  std::vector<Key> provides;  // The first is its own name.
  std::vector<Key> uses;
  /// Types that lead to it without its name: a member's class, or a function's parameters, by which
  /// argument-dependent lookup finds it.
  std::vector<Key> operands;
  bool found_by_type = false;  // An operator, a specialization, or a name that the precompiled header knows.
  bool is_template = false;
  bool affects_all = false;  // No key leads to its users, as with a pragma or a using-directive.
  Hash docs = 0;             // Of its doc comments.
  Hash text = 0;             // As written, before preprocessing.
  Hash place = 0;            // Of its first line and column.
  Hash constant = 0;         // Of a numeric constant: all of it but its value.
  Hash skip_key = 0;         // Of a body that the parser can skip: how it recognizes the body.
  ARA_FIELDS(id, parent, kind, name, provides, uses, operands, found_by_type, is_template, affects_all, docs,
             text, place, constant, skip_key)
};

/// Consecutive nodes of one file. An #include always ends a section, so files that include the same header
/// have the same sections for it, and the server keeps one copy.
struct Section {
  /// The source file itself has no name here, so that sources which begin alike share a checkpoint.
  static constexpr std::string_view source_file = "";
  static constexpr std::string_view library_file = "<library>";

  Hash id = 0;           // Of all the rest.
  std::string file;      // Absolute, for a header of the project.
  std::string includes;  // What the #include at its end names, if it ends in one.
  std::vector<Node> nodes;
  std::vector<Key> macro_uses;  // Sorted: what it expands or tests.
  bool entangled = false;       // A declaration goes on into another section.
  ARA_FIELDS(id, file, includes, nodes, macro_uses, entangled)

  bool is_header() const { return file != source_file && file != library_file; }

  /// A key, and the index of a node.
  using Entry = std::pair<Key, std::uint32_t>;
  /// Call it once, before the two lookups.
  void build_index();
  /// A parent's id counts as a key that its bodies and members use.
  std::span<const Entry> users_of(Key key) const;
  std::span<const Entry> providers_of(Key key) const;

  std::vector<Entry> users;
  std::vector<Entry> providers;
};

using SectionPtr = std::shared_ptr<const Section>;

struct Outline {
  Hash environment = 0;  // The flags and the precompiled header.
  std::vector<SectionPtr> sections;
  ARA_FIELDS(environment, sections)

  /// How many #include directives the source itself has.
  std::uint64_t includes() const;
  /// Whether it uses __DATE__, __TIME__ or __TIMESTAMP__.
  bool reads_clock() const;
};

}  // namespace ara::server
