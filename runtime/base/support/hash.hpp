// Content hashes: how Ara knows that a file, a declaration or a symbol is the same as before.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace ara {

using Hash = std::uint64_t;

Hash hash_of(std::string_view bytes);

/// Folds a sequence of values into one hash. Order matters.
class Hasher {
 public:
  Hasher& add(std::uint64_t number);
  Hasher& add(std::string_view bytes);
  template <class Enum>
    requires std::is_enum_v<Enum>
  Hasher& add(Enum value) {
    return add(static_cast<std::uint64_t>(value));
  }
  Hash value() const { return value_; }

 private:
  Hash value_ = 0;
};

}  // namespace ara
