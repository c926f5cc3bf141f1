// Binary serialization of any type that has ARA_FIELDS. Slow to compile: include it from few source files.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/unordered_map.hpp>
#include <cereal/types/unordered_set.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <string_view>

namespace ara {

/// Reads what cereal::BinaryOutputArchive wrote. Unlike cereal's own reader it knows how many bytes are left,
/// so a damaged length is refused before memory is allocated for it.
class BoundedReader : public cereal::InputArchive<BoundedReader, cereal::AllowEmptyClassElision> {
 public:
  explicit BoundedReader(std::string_view bytes) : InputArchive(this), rest_(bytes) {}

  void expect(std::uint64_t size) const {
    if (size > rest_.size()) throw cereal::Exception("the data ends early");
  }

  void read(void* into, std::size_t size) {
    expect(size);
    rest_.remove_prefix(rest_.copy(static_cast<char*>(into), size));
  }

 private:
  std::string_view rest_;
};

template <class T>
std::enable_if_t<std::is_arithmetic_v<T>> load(BoundedReader& reader, T& value) {
  std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> stored{};
  reader.read(&stored, sizeof stored);
  value = stored;
}

template <class T>
void load(BoundedReader& reader, cereal::NameValuePair<T>& pair) {
  reader(pair.value);
}

template <class T>
void load(BoundedReader& reader, cereal::SizeTag<T>& tag) {
  reader(tag.size);
  reader.expect(tag.size);  // Every element takes a byte or more.
}

template <class T>
void load(BoundedReader& reader, cereal::BinaryData<T>& data) {
  reader.read(data.data, data.size);
}

template <class T>
std::string to_binary(const T& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

/// Throws if the bytes end early.
template <class T>
T from_binary(std::string_view bytes) {
  T value{};
  BoundedReader{bytes}(value);
  return value;
}

}  // namespace ara

template <>
struct cereal::traits::detail::get_output_from_input<ara::BoundedReader> {
  using type = cereal::BinaryOutputArchive;
};
