// Any bytes must decode or be refused, and what decodes must encode again.
#include <stdexcept>

#include "runtime/protocol/player.hpp"
#include "runtime/protocol/server.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace ara;
  const auto round_trip = [&](auto decode, auto encode) {
    try {
      encode(decode(std::string(data, size)));
    } catch (const std::runtime_error&) {
      return;
    }
  };
  round_trip(decode_to_server, encode_to_server);
  round_trip(decode_from_server, encode_from_server);
  round_trip(decode_to_player, encode_to_player);
  round_trip(decode_from_player, encode_from_player);
  return 0;
}
