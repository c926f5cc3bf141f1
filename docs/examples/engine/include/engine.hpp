// What the engine and its gameplay modules share.
#pragma once

#include <ara/markers.hpp>

/// The engine holds these itself, so no reload may change their layout.
struct ARA_PINNED Fighter {
  int health = STARTING_HEALTH;
  int armour = 2;
};

/// Defined by the engine, and called by the modules.
void announce(const char* text);
