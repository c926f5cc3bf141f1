// What a game's processes use, read from /proc.
#pragma once

#include "tests/support/game.hpp"

namespace ara::bench {

struct ServerUsage {
  double megabytes = 0;  // Shared pages are divided among those who share them.
  double cpu_ms = 0;
};

/// Of the process with that id.
double megabytes_of(const std::string& process);
/// Without its share of mapped files such as libraries, which falls as others map them and would hide growth.
double allocated_megabytes_of(const std::string& process);
ServerUsage server_usage(test::Game& game);
/// Until the server has warmed its workers and optimized the code, and has had nothing to do for a while.
void wait_until_settled(test::Game& game);

}  // namespace ara::bench
