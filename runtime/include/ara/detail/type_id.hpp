// Names a type to the runtime without RTTI or statics: by a hash of its C++ name, taken at compile time.
#pragma once

#include <cstdint>

namespace ara::detail {

using TypeKey = std::uint64_t;

struct TypeId {
  TypeKey key;
  const char* signature;  // Holds the name, for error messages.
};

/// Returns `text` advanced past `prefix`, or unchanged if it does not begin with `prefix`.
constexpr const char* after(const char* text, const char* prefix) {
  const char* rest = text;
  while (*prefix != '\0') {
    if (*rest++ != *prefix++) return text;
  }
  return rest;
}

/// FNV-1a, leaving out what compilers spell differently: spaces and anonymous namespaces.
constexpr TypeKey key_of_name(const char* name, const char* end) {
  TypeKey key = 0xcbf29ce484222325;
  while (name != end) {
    const char* rest = after(after(name, "(anonymous namespace)::"), "{anonymous}::");
    if (rest == name) {
      if (*name != ' ') key = (key ^ static_cast<unsigned char>(*name)) * 0x100000001b3;
      ++rest;
    }
    name = rest;
  }
  return key;
}

/// The signature ends in "T = arena::Ship]".
constexpr TypeKey key_of_signature(const char* signature, unsigned size) {
  const char* end = signature + size - sizeof "]";
  while (*signature != '=') ++signature;
  return key_of_name(signature + 1, end);
}

template <class T>
TypeId type_id() {
  constexpr TypeKey key = key_of_signature(__PRETTY_FUNCTION__, sizeof __PRETTY_FUNCTION__);
  return {key, __PRETTY_FUNCTION__};
}

}  // namespace ara::detail
