// What the compiler learned of one source file. The server compares these, and never sees an AST.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/messages/patch.hpp"

namespace ara::server {

/// The hash of a symbol's linker name.
using SymbolId = Hash;
/// The hash of what identifies a declaration across edits: its name and parameters, and its file if internal.
using DeclarationId = Hash;

/// In a list of the types that something leads to: a std::function, a void* or the like.
inline constexpr DeclarationId any_type = 1;
/// Likewise: a function pointer, which may be a lambda's.
inline constexpr DeclarationId any_closure = 2;
/// Likewise: a std::function or std::any, whose contents show in the symbols that manage them.
inline constexpr DeclarationId any_object = 3;
/// Likewise: a pointer or reference to an object of the type, which does not follow it if it moves.
constexpr DeclarationId pointer_to(DeclarationId type) { return ~type; }

/// What decides whether a variable keeps its value.
struct VariableFacts {
  std::string name;  // As the user knows it; empty for the compiler's and the libraries' own.
  Hash type = 0;
  Hash initial_value = 0;  // Of the initializer's text and the constants in it.
  std::vector<DeclarationId> leads_to;
  SymbolId initializer = 0;  // The function that initializes it at load, if any.
  std::uint64_t order = 0;   // Of initialization, within the file.
  SymbolId follows = 0;      // Of a guard or a lifetime-extended temporary: the variable that it belongs to.
  bool own_destructor = false;
  bool is_const = false;
  bool operator==(const VariableFacts&) const = default;
  ARA_FIELDS(name, type, initial_value, leads_to, initializer, order, follows, own_destructor, is_const)
};

struct Symbol {
  std::string name;
  SymbolKind kind = SymbolKind::function;
  Hash hash = 0;       // Of its unoptimized IR, without debug information.
  Hash placement = 0;  // Of the lines that its code stands on; 0 outside the project.
  Hash object = 0;
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  bool strong = false;  // Not inline or instantiated: a second definition is an error.
  bool root = false;    // Part of the program whether or not anything refers to it.
  std::vector<SymbolId> uses;
  std::vector<SymbolId> addresses;    // The functions among them that it does more with than call.
  std::vector<DeclarationId> owners;  // The functions whose local types, lambdas and statics it is made of.
  std::vector<DeclarationId> erases;  // What it may put into a std::function or std::any.
  DeclarationId declaration = 0;      // Its own, or for a vtable its class's.
  std::optional<VariableFacts> variable;
  Location where;  // Inside the project only.
  bool operator==(const Symbol&) const = default;
  ARA_FIELDS(name, kind, hash, placement, object, size, alignment, strong, root, uses, addresses, owners,
             erases, declaration, variable, where)
};

enum class DeclarationKind : std::uint8_t { function, variable, type, enumerator, closure, other };

struct Declaration {
  std::string name;
  DeclarationKind kind = DeclarationKind::other;
  Hash shape = 0;   // A function's signature, a type's layout and vtable, an enumerator's value.
  Hash recipe = 0;  // What objects are made from: a constructor's or coroutine's body, a type's defaults.
  bool implicit = false;  // Local or instantiated: it comes and goes with the bodies that use it.
  bool coroutine = false;
  bool pinned = false;
  DeclarationId owner = 0;  // The function that it is local to, or an enumerator's enum.
  std::vector<DeclarationId> leads_to;
  std::vector<DeclarationId> bases;
  std::vector<std::string> fields;  // Their names, to word a report's reason.
  std::optional<Export> exported;
  bool operator==(const Declaration&) const = default;
  ARA_FIELDS(name, kind, shape, recipe, implicit, coroutine, pinned, owner, leads_to, bases, fields, exported)
};

/// One top-level declaration's tokens, apart from the function bodies in it.
struct OutlineItem {
  Hash tokens = 0;
  std::vector<Hash> names;      // The identifiers through which other code can reach it.
  bool unnamed_effect = false;  // It can change code that does not name it, as an operator can.
  ARA_FIELDS(tokens, names, unnamed_effect)
};

/// Enough of the last parse to tell which function bodies the next one can skip.
struct Outline {
  Hash environment = 0;        // Flags, pragmas and the headers from outside the project.
  std::uint64_t includes = 0;  // How many the source itself has.
  std::vector<OutlineItem> items;
  std::unordered_map<DeclarationId, Hash> bodies;
  ARA_FIELDS(environment, includes, items, bodies)
};

struct Unit {
  std::map<std::string, Hash> inputs;  // The source and the project's headers that it read, by absolute path.
  std::map<std::string, Hash> outside_inputs;  // Other headers, each with its outside_stamp.
  std::unordered_map<SymbolId, Symbol> symbols;
  std::unordered_map<DeclarationId, Declaration> declarations;
  Schema schema;
  std::map<std::string, Location> reflected_at;  // By the name of a type or function in the schema.
  Outline outline;
  bool exact_lines = true;  // False once code has been kept whose lines have moved.
  std::map<Hash, std::shared_ptr<CodeObject>> objects;  // Not sent to workers.
  ARA_FIELDS(inputs, outside_inputs, symbols, declarations, schema, reflected_at, outline, exact_lines,
             objects)
};

/// One compile's effect on a unit. It is as large as the edit, not as the file.
struct UnitChange {
  std::map<std::string, Hash> inputs;
  std::optional<std::map<std::string, Hash>> outside_inputs;
  std::vector<Symbol> symbols;
  std::vector<SymbolId> removed_symbols;
  std::unordered_map<DeclarationId, Declaration> declarations;
  std::vector<DeclarationId> removed_declarations;
  std::optional<Schema> schema;
  std::map<std::string, Location> reflected_at;  // With `schema`.
  std::optional<Outline> outline;
  std::vector<DeclarationId> edited_bodies;  // These two amend the outline, where there is no new one.
  std::vector<OutlineItem> added_items;
  std::vector<LineShift> line_shifts;
  bool exact_lines = true;
  std::shared_ptr<CodeObject> object;  // Null if no symbol changed.
  ARA_FIELDS(inputs, outside_inputs, symbols, removed_symbols, declarations, removed_declarations, schema,
             reflected_at, outline, edited_bodies, added_items, line_shifts, exact_lines, object)
};

/// Changes with a header that is not watched: for the system's many, with the size and time; else with the
/// text.
Hash outside_stamp(const std::string& path);

void apply(Unit& unit, UnitChange change);

}  // namespace ara::server
