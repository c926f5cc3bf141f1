// The steps that the measures of reloading share.
#pragma once

#include "tests/bench/bench.hpp"
#include "tests/support/game.hpp"

namespace ara::bench {

/// Waits for the edit that was just saved to be applied, and gives its report.
test::Json await_applied(test::Game& game);
/// From the save to the first run of the applied edit that carries `stamp`.
double latency_ms(test::Game& game, int stamp, double saved_ms);

/// The least that a tool which recompiles files must do: compile one with a precompiled header, and link it.
double baseline_ms(const test::Game& game, const std::string& file);

void show_server_usage(Table& table, test::Game& game);

}  // namespace ara::bench
