// Puts a game back as an image has it, in the present layouts.
#pragma once

#include "host/game/replay/game_image.hpp"

namespace ara::host {

/// Returns a message for each thing that stays as it is. Throws std::runtime_error if the image cannot be put
/// back, and the game is then as it was, but for any variables that the error names.
std::vector<std::string> rewind_to(const GameImage& wanted, Game& game, GameImager& imager,
                                   PatchRuntime& patches, const PatchLinker& linker);

}  // namespace ara::host
