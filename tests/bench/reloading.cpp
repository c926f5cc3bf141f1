// How long a save takes to run, and a project to start.
#include <algorithm>
#include <numeric>
#include <random>
#include <thread>

#include "tests/bench/bench.hpp"
#include "tests/bench/measuring.hpp"
#include "tests/bench/processes.hpp"
#include "tests/bench/workload.hpp"

namespace ara::bench {
namespace {

using namespace std::chrono_literals;
using test::Json;

struct Timing {
  double latency_ms = 0;  // From the save to the new code's first run.
  double pause_ms = 0;    // Of the tick thread.
};

struct Targets {
  double l1, l2, l3;  // Times faster than the baseline.
};

/// A workload that plays at 60 Hz.
class Session {
 public:
  explicit Session(Workload workload) : workload_(workload) {
    game.create("", workload.tree());
    game.start({"--headless"});
    wait_until_settled(game);
  }

  /// The medians of edits a second apart, each to another species of the first `among`.
  Timing time(EditKind kind, int level, std::size_t edits, int among = species_per_module) {
    std::vector<int> species(among);
    std::iota(species.begin(), species.end(), 0);
    std::shuffle(species.begin(), species.end(), random_);
    species.resize(edits);
    std::vector<double> latencies;
    std::vector<double> pauses;
    for (const int each : species) {
      const double saved = save(kind, each);
      const Json report = await_applied(game);
      if (report["level"] != level) throw std::runtime_error("an edit took another level: " + report.dump());
      latencies.push_back(latency_ms(game, stamp_, saved));
      pauses.push_back(report["ms"]["swap"]);
    }
    return {median(latencies), median(pauses)};
  }

  double error_report_ms() {
    std::vector<double> times;
    for (const int species : {5, 28, 51}) {
      const std::string good = game.read(workload_.file_of(species));
      const double saved = save(EditKind::mistake, species);
      game.refused();
      times.push_back(now_ms() - saved);
      game.save(workload_.file_of(species), good);
      game.applied();
    }
    return median(times);
  }

  test::Game game;

 private:
  double save(EditKind kind, int species) {
    const std::string path = workload_.file_of(species);
    const std::string text = edited(game.read(path), kind, species, ++stamp_);
    std::this_thread::sleep_for(1s + std::chrono::microseconds(random_() % 16667));  // Anywhere in a tick.
    const double saved = now_ms();
    game.save(path, text);
    return saved;
  }

  Workload workload_;
  std::mt19937 random_{1};
  int stamp_ = 0;
};

/// Returns the latency of a plain L1.
double measure_levels(Table& table, Workload workload, Targets targets) {
  Session session(workload);
  const Timing plain = session.time(EditKind::plain_body, 1, 12);
  const Timing system = session.time(EditKind::system_body, 1, 12);
  const Timing addition = session.time(EditKind::addition, 2, 12);
  const Timing layout = session.time(EditKind::layout, 3, 4);
  const double error = session.error_report_ms();
  show_server_usage(table, session.game);
  session.game.stop();

  const double baseline = baseline_ms(session.game, workload.file_of(species_per_module / 2));
  table.show("baseline: compile the file and link it", baseline, "ms");
  const auto show = [&](const std::string& name, Timing timing, double target) {
    table.show(name + ", save to running", timing.latency_ms, "ms");
    table.at_least("  faster than the baseline", baseline / timing.latency_ms, "x", target);
  };
  show("L1 in a plain function", plain, targets.l1);
  show("L1 in a system's lambda", system, targets.l1);
  show("L2", addition, targets.l2);
  show("L3", layout, targets.l3);
  table.at_most("a new error's report", error, "ms", baseline);
  const double pause = std::max({plain.pause_ms, system.pause_ms, addition.pause_ms});
  table.at_most("pause for an L1 or L2, of a tick", 100 * pause / tick_ms, "%", 2);
  return plain.latency_ms;
}

}  // namespace

void one_file(Table& table) { measure_levels(table, {.files = 1}, {150, 75, 5}); }

void many_files(Table& table) {
  const double alone = measure_levels(table, {.files = 19}, {15, 8, 1});

  constexpr int recent_species = 12;
  Session large({.files = 19, .modules = 10});
  large.time(EditKind::system_body, 1, recent_species, recent_species);
  const double among_ten = large.time(EditKind::plain_body, 1, recent_species, recent_species).latency_ms;
  table.show("ten such modules: L1 in a file edited recently", among_ten, "ms");
  table.at_most("  against one module", among_ten / alone, "x", 1.5);
  show_server_usage(table, large.game);
}

void second_start(Table& table) {
  test::Game game;
  game.create("", Workload{.files = 19}.tree());
  const auto start_ms = [&] {
    const double began = now_ms();
    if (game.start()["applied"] != true)
      throw std::runtime_error("the workload did not load: " + game.output());
    const double took = now_ms() - began;
    game.stop();
    return took;
  };
  const double first = start_ms();
  const double second = median({start_ms(), start_ms(), start_ms()});
  table.show("first start, 19 files", first, "ms");
  table.show("second start", second, "ms");
  table.at_least("  faster than the first", first / second, "x", 5);
}

}  // namespace ara::bench
