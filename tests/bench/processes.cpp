#include "tests/bench/processes.hpp"

#include <cmath>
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
  std::map<std::string, Stat> all;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    std::string line;
    if (!std::getline(std::ifstream(entry.path() / "stat"), line)) continue;
    std::istringstream words(line.substr(line.rfind(')') + 1));
    const std::vector<std::string> fields(std::istream_iterator<std::string>(words), {});
    if (fields.size() <= parent_field) continue;
    double nanoseconds = 0;
    std::ifstream(entry.path() / "schedstat") >> nanoseconds;
    all[entry.path().filename()] = {fields[parent_field], nanoseconds / 1e6};
  }
  return all;
}

double megabytes_labelled(const std::string& process, std::string_view label) {
  std::ifstream totals("/proc/" + process + "/smaps_rollup");
  double kilobytes = 0;
  for (std::string word; totals >> word;) {
    if (word == label) totals >> kilobytes;
  }
  return kilobytes / 1024;
}

}  // namespace

double megabytes_of(const std::string& process) { return megabytes_labelled(process, "Pss:"); }

double allocated_megabytes_of(const std::string& process) {
  return megabytes_labelled(process, "Pss_Anon:") + megabytes_labelled(process, "Pss_Shmem:");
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
  constexpr double idle_ms = 2;  // The server still answers the supervisor's pulse.
  for (double used = idle_ms; used >= idle_ms;) {
    const double before = server_usage(game).cpu_ms;
    std::this_thread::sleep_for(longer_than_the_server_waits);
    used = std::abs(server_usage(game).cpu_ms - before);  // A worker that ends takes its time with it.
  }
}

}  // namespace ara::bench
