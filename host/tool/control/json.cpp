#include "host/tool/control/json.hpp"

#include <stdexcept>

#include "host/tool/control/answer.hpp"

namespace ara::control {
namespace {

constexpr int max_depth = 512;

/// Keeps nothing. Copying or printing a value recurses, so depth is checked before one is built.
struct DepthCheck : nlohmann::detail::json_sax_acceptor<Json> {
  int depth = 0;

  bool start_array(std::size_t /*size*/) {
    if (++depth <= max_depth) return true;
    throw std::invalid_argument("the JSON nests deeper than " + std::to_string(max_depth) + " levels");
  }
  bool end_array() { return depth-- > 0; }
  bool start_object(std::size_t size) { return start_array(size); }
  bool end_object() { return end_array(); }
};

}  // namespace

Json parse_json(std::string_view text) {
  DepthCheck check;
  Json::sax_parse(text, &check);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string what = error.what();  // "[json.exception.parse_error.101] parse error at..."
    throw std::invalid_argument("not valid JSON:" + what.substr(what.find(']') + 1, 300));
  }
}

std::string to_text(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

Answer Answer::failure(const std::string& message) { return {to_text({{"error", {{"message", message}}}})}; }

}  // namespace ara::control
