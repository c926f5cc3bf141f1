#include "runtime/data/value/value.hpp"

#include <algorithm>
#include <bit>

namespace ara {
namespace {

static_assert(std::endian::native == std::endian::little);

std::uint64_t extend_sign(std::uint64_t bits, std::uint64_t width) {
  if (width >= 64) return bits;
  const std::uint64_t unused = 64 - width;
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused) >> unused);
}

Value read_field(const schema::Field& field, const Layout* layout, const char* record) {
  if (field.storage == FieldStorage::native) return {.native = const_cast<char*>(record + field.offset)};
  if (!layout) return {};
  if (field.bit_width != 0) return integer_value(*layout, load_bit_field(field, *layout, record));
  return read_value(*layout, record + field.offset);
}

void read_element(void* context, std::size_t index, const void* element, const void* mapped) {
  Value& container = *static_cast<Value*>(context);
  container.alternative = index;
  container.items.push_back(read_value(container.layout->element(index), element));
  if (mapped) container.items.push_back(read_value(container.layout->element(1), mapped));
}

}  // namespace

Value read_value(const Layout& layout, const void* at) {
  const auto* bytes = static_cast<const char*>(at);
  Value value{&layout};
  switch (layout.kind) {
    case TypeKind::string:
      value.bytes = *static_cast<const std::string*>(at);
      break;
    case TypeKind::record:
      value.items.reserve(layout.fields.size());
      for (std::size_t i = 0; i < layout.fields.size(); ++i) {
        value.items.push_back(read_field(layout.fields[i], layout.field_layouts[i], bytes));
      }
      break;
    case TypeKind::array:
      value.items.reserve(layout.count);
      for (std::size_t i = 0; i < layout.count; ++i) {
        value.items.push_back(read_value(layout.element(), bytes + i * layout.element().size));
      }
      break;
    case TypeKind::sequence:
    case TypeKind::set:
    case TypeKind::map:
    case TypeKind::optional:
    case TypeKind::variant:
      layout.visit(at, read_element, &value);
      break;
    default:
      value.bytes.assign(bytes, layout.size);
  }
  return value;
}

bool same_contents(const Value& first, const Value& second) {
  return !first == !second && first.bytes == second.bytes && first.alternative == second.alternative &&
         std::ranges::equal(first.items, second.items, same_contents);
}

void for_each_part(Value& value, const std::function<void(Value&)>& visit) {
  if (!value) return;
  visit(value);
  for (Value& item : value.items) for_each_part(item, visit);
}

bool is_signed(const Layout& layout) {
  return (layout.kind == TypeKind::enumeration ? layout.element() : layout).kind == TypeKind::signed_integer;
}

std::uint64_t integer_bits(const Value& value) {
  const auto bits = value.as<std::uint64_t>();
  return is_signed(*value.layout) ? extend_sign(bits, value.layout->size * 8) : bits;
}

Value integer_value(const Layout& layout, std::uint64_t bits) {
  Value value = Value::of(layout, bits);
  const bool negative = is_signed(layout) && static_cast<std::int64_t>(bits) < 0;
  value.bytes.resize(layout.size, negative ? '\xff' : '\0');
  return value;
}

bool fits(std::uint64_t bits, bool negative, bool into_signed, std::uint64_t width) {
  if (negative) return into_signed && extend_sign(bits, width) == bits;
  return static_cast<std::uint64_t>(std::bit_width(bits)) + (into_signed ? 1 : 0) <= width;
}

std::uint64_t load_bit_field(const schema::Field& field, const Layout& layout, const void* record) {
  const auto* bytes = static_cast<const unsigned char*>(record) + field.offset;
  std::uint64_t bits = 0;
  for (std::uint32_t i = 0; i < std::min(field.bit_width, 64U); ++i) {
    const std::uint32_t position = field.bit_offset + i;
    bits |= std::uint64_t{(bytes[position / 8] >> (position % 8)) & 1U} << i;
  }
  return is_signed(layout) ? extend_sign(bits, field.bit_width) : bits;
}

void store_bit_field(const schema::Field& field, void* record, std::uint64_t bits) {
  auto* bytes = static_cast<unsigned char*>(record) + field.offset;
  for (std::uint32_t i = 0; i < std::min(field.bit_width, 64U); ++i) {
    const std::uint32_t position = field.bit_offset + i;
    const unsigned mask = 1U << (position % 8);
    unsigned char& byte = bytes[position / 8];
    byte = static_cast<unsigned char>((bits >> i) & 1 ? byte | mask : byte & ~mask);
  }
}

}  // namespace ara
