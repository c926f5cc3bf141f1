// Converts Values to and from JSON. Slow to compile: include it from few source files.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/json_text/document.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/data/value/value.hpp"

namespace ara {

/// How deep a value may nest, to be written or read.
inline constexpr std::size_t deepest_value = 256;
static_assert(4 * deepest_value <= deepest_document, "a file needs room for a value and what is around it");

/// Lossless: data that JSON cannot represent is written as {"bytes": [...]}. Throws if the value nests deeper
/// than deepest_value.
Json to_json(const Value& value);
/// Writes the text of to_json(value), without holding all of a packed list as JSON.
void write_json(const Value& value, const TextSink& sink);

/// A number, or one of the texts that stand for infinity and NaN.
std::optional<double> as_real(const Json& json);

/// Reads Values from JSON and collects the problems. A part that is invalid or missing is left absent.
class ValueReader {
 public:
  /// Appends a key or index to the reader's current JSON path, until the end of the scope.
  class Step {
   public:
    Step(ValueReader& reader, std::string key) : reader_(reader) { reader.path_.push_back(std::move(key)); }
    Step(ValueReader& reader, std::size_t index) : Step(reader, std::to_string(index)) {}
    Step(const Step&) = delete;
    ~Step() { reader_.path_.pop_back(); }

   private:
    ValueReader& reader_;
  };

  /// Makes an unknown field a warning instead of an error: a snapshot may have fields that were since
  /// removed.
  bool reads_snapshot = false;
  /// Optional checks, called for each entity id and asset path that is read. They may call `complain`.
  std::function<void(std::uint64_t)> check_entity;
  std::function<void(const std::string&)> check_asset;

  /// Each problem's message starts with `subject` and the path of the field: "Ship.engine.fuel: ...".
  Value read(const std::string& subject, const Layout& layout, const Json& json);
  void complain(const std::string& message, Severity severity = Severity::error);
  void expected(const std::string& what, const Json& got);

  /// Of the value that is being read.
  const JsonPath& path() const { return path_; }
  const std::vector<Problem>& problems() const { return problems_; }
  /// Throws the first error's message, if there is one.
  void require_success() const;

 private:
  Value read_any(const Layout& layout, const Json& json);
  Value read_by_kind(const Layout& layout, const Json& json);
  Value read_bytes(const Layout& layout, const Json& json);
  Value read_integer(const Layout& layout, const Json& json, std::uint64_t width);
  Value read_real(const Layout& layout, const Json& json);
  Value read_enum(const Layout& layout, const Json& json, std::uint64_t width);
  Value read_entity(const Layout& layout, const Json& json);
  Value read_handle(const Layout& layout, const Json& json);
  Value read_record(const Layout& layout, const Json& json);
  Value read_field(const schema::Field& field, const Layout& layout, const Json& json);
  Value read_list(const Layout& layout, const Json& json);
  Value read_map(const Layout& layout, const Json& json);
  Value read_optional(const Layout& layout, const Json& json);
  Value read_variant(const Layout& layout, const Json& json);
  Value mismatch(const std::string& what, const Json& got);

  JsonPath path_;
  std::string subject_;
  std::size_t subject_depth_ = 0;
  std::size_t depth_ = 0;
  std::vector<Problem> problems_;
  bool has_left_out_ = false;
};

/// A whole number from 0 up, however it is spelled: 3, 3.0 or 3e0.
std::optional<std::uint64_t> as_count(const Json& json);

/// The JSON key for a variant's alternative: its type name, plus the index if an earlier alternative has the
/// same type ("int#2").
std::string alternative_name(const Layout& variant, std::size_t index);

}  // namespace ara
