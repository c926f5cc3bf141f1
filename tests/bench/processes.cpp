#include "tests/bench/processes.hpp"

#include <unistd.h>

#include <fstream>
#include <iterator>
#include <sstream>
#include <thread>

namespace ara::bench {
namespace {

namespace fs = std::filesystem;

struct Stat {
  std::string parent;
  double cpu_ms = 0;
};

std::map<std::string, Stat> all_processes() {
  constexpr std::size_t parent_field = 1;  // Counted from the one after the name.
  constexpr std::size_t user_time_field = 11;
  std::map<std::string, Stat> all;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    std::string line;
    if (!std::getline(std::ifstream(entry.path() / "stat"), line)) continue;
    std::istringstream words(line.substr(line.rfind(')') + 1));
    const std::vector<std::string> fields(std::istream_iterator<std::string>(words), {});
    if (fields.size() <= user_time_field + 1) continue;
    const double ticks = std::stod(fields[user_time_field]) + std::stod(fields[user_time_field + 1]);
    all[entry.path().filename()] = {fields[parent_field],
                                    ticks * 1000 / static_cast<double>(sysconf(_SC_CLK_TCK))};
  }
  return all;
}

}  // namespace

double megabytes_of(const std::string& process) {
  std::ifstream totals("/proc/" + process + "/smaps_rollup");
  double kilobytes = 0;
  for (std::string word; totals >> word;) {
    if (word == "Pss:") totals >> kilobytes;
  }
  return kilobytes / 1024;
}

ServerUsage server_usage(test::Game& game) {
  const std::string server = game.act("status")["server_pid"].dump();
  const std::map<std::string, Stat> all = all_processes();
  ServerUsage usage;
  for (const auto& [process, stat] : all) {
    std::string ancestor = process;
    while (ancestor != server && all.contains(ancestor)) ancestor = all.at(ancestor).parent;
    if (ancestor != server) continue;
    usage.megabytes += megabytes_of(process);
    usage.cpu_ms += stat.cpu_ms;
  }
  return usage;
}

void wait_until_settled(test::Game& game) {
  constexpr std::chrono::seconds longer_than_the_server_waits{3};
  for (double before = -1, after = 0; before != after; after = server_usage(game).cpu_ms) {
    before = server_usage(game).cpu_ms;
    std::this_thread::sleep_for(longer_than_the_server_waits);
  }
}

}  // namespace ara::bench
