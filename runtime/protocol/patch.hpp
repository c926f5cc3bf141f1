// One reload, as the player receives it: the symbols that differ from what it runs, and what becomes of
// state. Every symbol that a module defines has one linker name across the whole program.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/data/schema/schema.hpp"
#include "runtime/protocol/report.hpp"

namespace ara {

/// A position-independent ELF object. Its global symbols are reached by name, through the player's table,
/// even from within; its local symbols belong to it alone.
struct CodeObject {
  Hash id = 0;
  std::string bytes;
  ARA_FIELDS(id, bytes)
};

enum class SymbolKind : std::uint8_t {
  function,
  constant,    // Never written by the game: tables, vtables, type information.
  variable,    // The object holds the bytes that it starts from.
  per_thread,  // As a variable, but code passes its address to __ara_thread_local for the thread's own copy.
};

/// The names of thread-local variables begin with this, so that the player can tell a native library's.
inline constexpr std::string_view thread_local_prefix = "__ara_tls.";

/// From now on the name means this object's symbol. Data takes the object's bytes, whatever it held before.
struct Definition {
  std::string name;
  SymbolKind kind = SymbolKind::function;
  Hash object = 0;  // In this patch, or in one that this player has applied.
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  bool moves = false;      // Data keeps its address, unless this is set or it no longer fits.
  std::string storage_of;  // A variable that goes by this name from now on, and keeps its value.
  ARA_FIELDS(name, kind, object, size, alignment, moves, storage_of)
};

/// Faster versions of one file's functions, which stand in for the plain ones until they are withdrawn.
struct OptimizedCode {
  Hash unit = 0;
  Hash object = 0;
  std::vector<std::string> functions;
  bool any_thread = false;  // Else only the tick thread may run it: another could miss an edit inside a loop.
  ARA_FIELDS(unit, object, functions, any_thread)
};

/// In code linked before this patch, the lines of `file` from `from` on have moved by `by`.
struct LineShift {
  std::string file;
  std::uint32_t from = 0;
  std::int32_t by = 0;
  ARA_FIELDS(file, from, by)
};

/// A function with external linkage that a module declares, for ara::Host::function.
struct ExportedFunction {
  std::string name;       // "game::damage"
  std::string signature;  // Its mangled function type without noexcept, as typeid gives it: "FiiE"
  std::string symbol;
  bool operator==(const ExportedFunction&) const = default;
  ARA_FIELDS(name, signature, symbol)
};

struct Patch {
  ReloadReport report;
  bool silent = false;  // The same behaviour in other code: no event, no state touched, no fault cleared.
  std::int64_t started_ns = 0;  // When the change was seen, on the steady clock.

  std::vector<std::string> libraries;  // Shared objects to load before linking, in order.
  std::vector<std::shared_ptr<CodeObject>> objects;
  std::vector<Definition> definitions;
  std::vector<std::string> initializers;  // void() functions to run, in order, once the definitions stand.
  std::vector<std::string> destroyed;     // Variables whose old values end with this patch.
  /// Likewise, but before the initializers: the user wrote their destructors.
  std::vector<std::string> destroyed_first;
  std::vector<std::string> trapped;              // Functions that it is a fault to call from now on.
  std::vector<std::string> still_called;         // Among those: the patch needs a library to have them.
  std::map<std::string, std::string> forwarded;  // Functions whose calls go to that of another name.
  std::vector<Hash> withdrawn;                   // Units whose optimized code ends with this patch.
  std::vector<OptimizedCode> optimized;
  std::vector<LineShift> line_shifts;
  std::vector<ExportedFunction> exports;     // New ones.
  std::vector<std::string> removed_exports;  // By symbol; before `exports`, so a changed one is in both.

  // At levels 0, 3 and 4. The modules in the report are the ones that swap.
  std::optional<Schema> schema;
  std::vector<Hash> changed_types;  // Those that changed or lead to one that did: see Field::leads_to.
  std::vector<std::string> changed_pinned;  // The ARA_PINNED types among them.

  ARA_FIELDS(report, silent, started_ns, libraries, objects, definitions, initializers, destroyed,
             destroyed_first, trapped, still_called, forwarded, withdrawn, optimized, line_shifts, exports,
             removed_exports, schema, changed_types, changed_pinned)
};

enum class Outcome : std::uint8_t {
  applied,
  undefined_symbols,  // See Verdict::undefined.
  link_failed,
  refused,      // A fault in an initializer or a migration, or the engine's veto.
  over_budget,  // Retired code has passed its memory budget: only an L4 can go on.
};

/// The player's answer. Unless it is `applied`, code and world are as they were.
struct Verdict {
  Outcome outcome = Outcome::applied;
  ReloadReport report;
  std::vector<std::string> undefined;
  std::uint64_t tick = 0;
  ARA_FIELDS(outcome, report, undefined, tick)
};

}  // namespace ara
