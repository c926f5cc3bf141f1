// Whole messages over a stream socket between two of Ara's processes: a 32-bit length, then the bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ara {

/// The descriptor on which each of Ara's child processes has the socket to its parent.
inline constexpr int parent_descriptor = 3;

using FrameSize = std::uint32_t;
inline constexpr FrameSize max_frame_size = 1U << 30;

/// The message with its length before it.
std::string frame_of(std::string_view bytes);

/// Blocks until the message is written. False if the peer has disconnected or the message is too large.
bool send_frame(int descriptor, std::string_view bytes);
/// Blocks for one message, and reads nothing beyond it. None if the peer has disconnected or the message is
/// too large.
std::optional<std::string> receive_frame(int descriptor);

}  // namespace ara
