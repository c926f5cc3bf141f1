// What the compiler found in the modules: their data types and marked functions. Plain data that points
// into no code. Functions are given by linker name; <ara/detail/thunks.hpp> has their signatures.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/base/support/fields.hpp"
#include "runtime/base/support/hash.hpp"

namespace ara {

enum class TypeKind : std::uint8_t {
  boolean,
  signed_integer,
  unsigned_integer,
  floating,
  enumeration,  // elements: the underlying type
  string,
  entity,
  handle,
  record,    // fields, those of its bases first; std::pair too
  array,     // elements: one type, `count` times in place; a C array or std::array
  sequence,  // elements: one type; vector or deque
  set,       // elements: the key
  map,       // elements: the key and the value
  optional,  // elements: one type
  variant,   // elements: the alternatives
  opaque,    // pointer-free bytes, good for as long as `definition` stays
};

enum class TypeRole : std::uint8_t { plain, component, resource, behaviour };
enum class FieldStorage : std::uint8_t { data, transient, native };
enum class FunctionRole : std::uint8_t { startup, system, draw, on_load, on_unload, command };
enum class Supply : std::uint8_t { world, query, resource, time, input, assets, canvas, argument };

// LLVM and Clang have classes of these names too.
namespace schema {

struct Field {
  std::string name;
  std::vector<std::string> former_names;
  std::string type;  // A key of Schema::types for data; else only a spelling.
  FieldStorage storage = FieldStorage::data;
  std::uint64_t offset = 0;  // In bytes.
  std::uint64_t size = 0;
  std::uint32_t bit_offset = 0;  // Of a bit-field, from `offset`: under 8.
  std::uint32_t bit_width = 0;   // 0 unless it is a bit-field.
  std::string doc;
  std::vector<Hash> leads_to;  // Of a native field: the types that it names, to compare with a patch's.
  std::string exchange;        // Of a native field that is not trivially copyable.
  bool operator==(const Field&) const = default;
  ARA_FIELDS(name, former_names, type, storage, offset, size, bit_offset, bit_width, doc, leads_to, exchange)
};

struct Enumerator {
  std::string name;
  std::vector<std::string> former_names;
  std::int64_t value = 0;
  bool operator==(const Enumerator&) const = default;
  ARA_FIELDS(name, former_names, value)
};

struct Thunks {
  std::string construct;  // Of types with a role, and parameters that are neither scalars nor strings.
  std::string destroy;    // Of those and results; empty if there is nothing to do.
  std::string relocate;   // Of components; empty if copying the bytes does it.
  std::string visit;      // These three: of sequences, sets, maps, optionals and variants.
  std::string clear;
  std::string put;
  bool operator==(const Thunks&) const = default;
  ARA_FIELDS(construct, destroy, relocate, visit, clear, put)
};

struct Type {
  std::string name;  // As in C++, without typedefs or anonymous namespaces: "std::vector<arena::Item>".
  std::vector<std::string> former_names;
  TypeKind kind = TypeKind::opaque;
  TypeRole role = TypeRole::plain;
  std::string module;  // Of a type with a role.
  std::string doc;
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  std::vector<Field> fields;  // Of a behaviour: its properties and native fields only.
  std::vector<Enumerator> enumerators;
  std::vector<std::string> elements;
  std::uint64_t count = 0;
  Hash definition = 0;                 // Of an opaque type.
  std::uint64_t behaviour_offset = 0;  // Where the ara::Behaviour base lies.
  Thunks thunks;
  bool operator==(const Type&) const = default;
  ARA_FIELDS(name, former_names, kind, role, module, doc, size, alignment, fields, enumerators, elements,
             count, definition, behaviour_offset, thunks)
};

struct Parameter {
  std::string name;
  Supply supply = Supply::argument;
  std::string type;                  // Of a resource or an argument: a key of Schema::types.
  std::vector<std::string> with;     // Of a query: its components, in order.
  std::vector<std::string> without;  // Of a query.
  std::string default_value;         // Of an argument with a default: a thunk that constructs it.
  bool operator==(const Parameter&) const = default;
  ARA_FIELDS(name, supply, type, with, without, default_value)
};

struct Function {
  std::string name;  // "arena::burn"
  std::vector<std::string> former_names;
  FunctionRole role = FunctionRole::system;
  std::string module;
  std::string doc;
  std::int64_t order = 0;
  std::vector<Parameter> parameters;
  std::string result;  // Of a command that returns something: a key of Schema::types.
  std::string symbol;
  std::string invoke;
  bool operator==(const Function&) const = default;
  ARA_FIELDS(name, former_names, role, module, doc, order, parameters, result, symbol, invoke)
};

}  // namespace schema

struct Schema {
  std::map<std::string, schema::Type> types;
  std::vector<schema::Function> functions;  // A program's are in running order.
  bool operator==(const Schema&) const = default;
  ARA_FIELDS(types, functions)
};

}  // namespace ara
