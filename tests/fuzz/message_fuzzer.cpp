// Any bytes must decode or be refused, and a message must come back from its own encoding unchanged.
#include <cstdlib>
#include <optional>
#include <stdexcept>

#include "runtime/protocol/player.hpp"
#include "runtime/protocol/server.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace ara;
  const auto round_trip = [&](auto decode, auto encode) {
    std::optional<decltype(decode(std::string()))> message;
    try {
      message = decode(std::string(data, size));
    } catch (const std::runtime_error&) {
      return;
    }
    // The input itself may differ from this: it can have bytes to spare, or a 2 for `true`.
    const std::string bytes = encode(*message);
    if (encode(decode(bytes)) != bytes) std::abort();
  };
  round_trip(decode_to_server, encode_to_server);
  round_trip(decode_from_server, encode_from_server);
  round_trip(decode_to_player, encode_to_player);
  round_trip(decode_from_player, encode_from_player);
  return 0;
}
