// What the compiler learned of one source file. The server compares these, and never sees an AST.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler_server/jobs/outline.hpp"
#include "runtime/protocol/patch.hpp"

namespace ara::server {

enum class SymbolId : Hash { none };

inline SymbolId symbol_id(std::string_view linker_name) { return SymbolId{hash_of(linker_name)}; }

/// The hash of what identifies a declaration across edits: its name and parameters, and its file if internal.
/// The `any_` values appear only in lists of the types that something leads to.
enum class DeclarationId : Hash {
  none,
  any_type,     // A std::function, a void* or the like.
  any_closure,  // A function pointer, which may be a lambda's.
  any_object,   // A std::function or std::any, whose contents show in the symbols that manage them.
};

/// Also for those lists: a pointer or reference to an object of the type, which would dangle if it moved.
constexpr DeclarationId pointer_to(DeclarationId type) { return DeclarationId{~static_cast<Hash>(type)}; }

/// As the player gets them: it only compares them.
template <class Ids>
std::vector<Hash> as_hashes(const Ids& ids) {
  std::vector<Hash> hashes;
  hashes.reserve(ids.size());
  for (const DeclarationId id : ids) hashes.push_back(static_cast<Hash>(id));
  return hashes;
}

/// What decides whether a variable keeps its value.
struct VariableFacts {
  std::string name;  // As the user knows it; empty for the compiler's and the libraries' own.
  Hash type = 0;
  Hash initial_value = 0;  // Of the initializer's text and the constants in it.
  std::vector<DeclarationId> leads_to;
  SymbolId initializer{};   // The function that initializes it at load, if any.
  std::uint64_t order = 0;  // Of initialization: its priority in the upper half, then its turn in its node.
  SymbolId follows{};       // Of a guard or a lifetime-extended temporary: the variable that it belongs to.
  bool own_destructor = false;
  bool is_const = false;
  bool operator==(const VariableFacts&) const = default;
  ARA_FIELDS(name, type, initial_value, leads_to, initializer, order, follows, own_destructor, is_const)
};

/// The compiler-made symbols that planning treats specially.
enum class SymbolRole : std::uint8_t {
  ordinary,
  vtable,
  coroutine_resume,  // Continues a suspended coroutine.
  variant_visit,     // Part of std::visit, whose table of function addresses never leaves the call.
};

struct Symbol {
  std::string name;
  SymbolKind kind = SymbolKind::function;
  SymbolRole role = SymbolRole::ordinary;
  Hash hash = 0;       // Of its unoptimized IR, without debug information.
  Hash placement = 0;  // Of the lines that its code stands on; 0 outside the project.
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  bool strong = false;    // Not inline or instantiated: a second definition is an error.
  bool internal = false;  // One file's own, as a `static` function is.
  bool root = false;      // Part of the program whether or not anything refers to it.
  bool anchor = false;  // It can be generated on its own. An instantiation is only made by code that uses it.
  bool library = false;         // A function that nothing of the project has a part in.
  std::vector<NodeId> depends;  // What it is generated from: its own text first, then its template arguments.
  std::string instantiation;    // Of one of the project's function templates: an expression that names it.
  std::vector<SymbolId> uses;
  std::vector<SymbolId> addresses;    // The functions among them that it does more with than call.
  std::vector<DeclarationId> owners;  // The functions whose local types, lambdas and statics it is made of.
  std::vector<DeclarationId> erases;  // What it may put into a std::function or std::any.
  DeclarationId declaration{};        // Its own, or for a vtable its class's.
  std::optional<VariableFacts> variable;
  Location where;  // Inside the project only.
  bool operator==(const Symbol&) const = default;
  ARA_FIELDS(name, kind, role, hash, placement, size, alignment, strong, internal, root, anchor, library,
             depends, instantiation, uses, addresses, owners, erases, declaration, variable, where)

  /// Equal for two versions that can share their machine code.
  Hash code() const { return Hasher().add(name).add(hash).add(placement).add(kind).value(); }
};

/// A symbol and the object that holds its code. Units that have the same one share it.
struct CompiledSymbol : Symbol {
  std::shared_ptr<CodeObject> object;
  ARA_FIELDS(static_cast<Symbol&>(*this), object)
};
using SymbolPtr = std::shared_ptr<const CompiledSymbol>;

enum class DeclarationKind : std::uint8_t { function, variable, type, enumerator, closure, other };

struct Declaration {
  std::string name;
  DeclarationKind kind = DeclarationKind::other;
  Hash shape = 0;  // A function's signature, a type's layout and vtable, an enumerator's value.
  Hash construction =
      0;  // What objects are made from: a constructor's or coroutine's body, a type's defaults.
  bool implicit = false;  // Local or instantiated: it comes and goes with the bodies that use it.
  bool coroutine = false;
  bool deduced = false;  // Its return type is, and so is its recipe.
  bool pinned = false;
  DeclarationId owner{};  // The function that it is local to, an enumerator's enum, or a constructor's class.
  std::vector<DeclarationId> leads_to;
  std::vector<DeclarationId> bases;
  std::vector<std::string> fields;  // Their names, to word a report's reason.
  std::optional<ExportedFunction> exported;
  bool operator==(const Declaration&) const = default;
  ARA_FIELDS(name, kind, shape, construction, implicit, coroutine, deduced, pinned, owner, leads_to, bases,
             fields, exported)
};

using Declarations = std::map<DeclarationId, Declaration>;
using Inputs = std::map<std::string, Hash>;

/// What one node declares.
struct Facts {
  Hash id = 0;  // Of all the rest.
  NodeId node = 0;
  Declarations declarations;
  Schema schema;                                 // Its marked declarations, and the types they are made of.
  std::map<std::string, Location> reflected_at;  // By the name of a marked declaration.
  std::vector<SymbolId> needs;                   // Part of the program for as long as the node is.
  std::vector<Key> reads;  // Sorted: the constants of which a body's code has only the address.
  bool per_file = false;   // Each file that includes the node gets code of its own.
  ARA_FIELDS(id, node, declarations, schema, reflected_at, needs, reads, per_file)

  bool is_reflected() const { return !reflected_at.empty(); }
};
using FactsPtr = std::shared_ptr<const Facts>;

/// Symbols, each with its `instantiation`.
using Instantiations = std::map<SymbolId, std::string>;
/// Those that no code uses any more, but that the game may still point to.
using HeldSymbols = Instantiations;

/// What a parse has needed of the precompiled header. Declarations go by their index there.
struct LibraryUse {
  std::set<std::string> types;  // Like std::vector<int>.
  std::vector<bool> declarations;
  std::set<std::uint32_t> bodies;
  ARA_FIELDS(types, declarations, bodies)

  /// False if that adds nothing.
  bool add(const LibraryUse& other);
};

/// The library headers in a precompiled header, by the names between < and >.
struct Precompiled {
  std::vector<std::string> includes;
  std::uint64_t leading =
      0;  // So many come before any text of the project. The rest are standard ones, hoisted.
  bool operator==(const Precompiled&) const = default;
  ARA_FIELDS(includes, leading)
};

/// Such as `vector` or `math.h`. They mean the same in any order.
bool is_standard_header(std::string_view name);

/// A symbol that the unit has.
struct KnownSymbol {
  SymbolId id{};
  Hash code = 0;  // Symbol::code(). A symbol that comes out the same needs no machine code.
  ARA_FIELDS(id, code)
};

struct Unit {
  Inputs inputs;                 // The source and the project's headers that it read, by absolute path.
  Inputs outside_inputs;         // Other headers, each with its outside_stamp.
  std::set<std::string> tested;  // The file names that __has_include has asked for.
  Precompiled precompiled;
  /// The standard headers that it includes, up to the last that a header does.
  std::vector<std::string> hoistable;
  Outline outline;
  std::unordered_map<NodeId, FactsPtr> facts;
  std::set<NodeId> positional;  // Nodes that read their own line or column, as std::source_location does.
  Declarations instances;       // Made by instantiating the project's templates.
  std::unordered_map<SymbolId, SymbolPtr> symbols;
  HeldSymbols held;
  std::optional<LibraryUse> library_use;  // None if the file gives standard types a meaning of its own.
  /// Sorted: those of `symbols` that are generated from each node. Sources keeps it up to date.
  std::unordered_map<NodeId, std::vector<SymbolId>> dependents;
  /// Likewise: how often each symbol stands in the `uses` of `symbols` and the `needs` of `facts`.
  std::unordered_map<SymbolId, std::uint32_t> references;
  /// Likewise: `symbols` sorted by id, in the form that every job for the unit sends.
  std::vector<KnownSymbol> known;
  ARA_FIELDS(inputs, outside_inputs, tested, precompiled, hoistable, outline, facts, positional, instances,
             symbols, held, library_use)
};

/// A node whose text the user has changed, as opposed to one that a macro or a moved line has.
struct Edit {
  NodeId node = 0;
  std::string name;
};

/// One edit's effect on a unit. It is as large as the edit, not as the file.
struct UnitChange {
  Inputs inputs;
  Inputs outside_inputs;
  std::set<std::string> tested;
  Precompiled precompiled;
  std::vector<std::string> hoistable;
  std::optional<LibraryUse> library_use;
  bool whole = false;  // Those above, `positional` and `instances` replace the unit's. Else they add to it.
  Outline outline;
  std::vector<FactsPtr> facts;
  std::vector<NodeId> removed_facts;
  std::vector<NodeId> positional;
  Declarations instances;
  std::vector<SymbolPtr> symbols;
  std::vector<SymbolId> removed_symbols;
  HeldSymbols held;
  std::vector<LineShift> line_shifts;
  std::vector<Edit> edits;
};

/// Changes with a header that is not watched: for the system's many, with the size and time; else with the
/// text.
Hash outside_stamp(const std::string& path);

}  // namespace ara::server
