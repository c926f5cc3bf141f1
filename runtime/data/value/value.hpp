// A copy of an object's data that is usable without module code. Migration, undo, dormant types and JSON all
// work on Values.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "runtime/data/schema/layout.hpp"

namespace ara {

struct Value {
  const Layout* layout = nullptr;  // Null if the value is absent: assigning it changes nothing.
  std::string bytes;               // A string's text, or the raw bytes of a value that has no parts.
  std::vector<Value> items;        // One for each field or element; a map's keys and values alternate.
  std::size_t alternative = 0;     // For a variant: the index of the active alternative.
  void* native = nullptr;          // For a native field: its address in the object that was read.

  explicit operator bool() const { return layout != nullptr; }

  template <class T>
  static Value of(const Layout& layout, const T& scalar) {
    return {&layout, std::string(reinterpret_cast<const char*>(&scalar), sizeof scalar)};
  }

  template <class T>
  T as() const {
    T scalar{};
    std::memcpy(&scalar, bytes.data(), std::min(sizeof scalar, bytes.size()));
    return scalar;
  }
};

/// Runs module code, unless the layout is flat.
Value read_value(const Layout& layout, const void* at);

/// Compares bytes and parts, not layouts.
bool same_contents(const Value& first, const Value& second);

/// Visits the value and each of its parts that is present.
void for_each_part(Value& value, const std::function<void(Value&)>& visit);

inline bool is_long_double(const Layout& layout) {
  return layout.name == "long double" && layout.size == sizeof(long double);
}

// These functions pass integers, booleans and enums as 64 bits, sign-extended.

bool is_signed(const Layout& layout);
std::uint64_t integer_bits(const Value& value);
Value integer_value(const Layout& layout, std::uint64_t bits);
/// Whether an integer keeps its value in `width` bits.
bool fits(std::uint64_t bits, bool negative, bool into_signed, std::uint64_t width);

std::uint64_t load_bit_field(const schema::Field& field, const Layout& layout, const void* record);
void store_bit_field(const schema::Field& field, void* record, std::uint64_t bits);

}  // namespace ara
