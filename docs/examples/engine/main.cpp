// A small engine with its own loop and its own objects, and no use of Ara's world. Edit gameplay/ while it
// runs. With a number as its argument, it plays so many rounds and exits.
#include <ara/host.hpp>
#include <chrono>
#include <iostream>
#include <thread>

#include "engine.hpp"

void announce(const char* text) { std::cout << text << std::endl; }

int main(int argc, char** argv) try {
  ara::Host host({.project = "gameplay"});
  host.on_event([](const ara::Event& event) {
    std::cout << (event.failed ? "failed: " : "") << event.message << std::endl;
  });

  auto* strike = host.function<void(Fighter&, int)>("rules::strike");
  if (strike == nullptr) throw std::runtime_error("the gameplay has no rules::strike(Fighter&, int)");

  const int rounds = argc > 1 ? std::stoi(argv[1]) : -1;
  Fighter fighter;
  for (int round = 0; round != rounds && host.running(); ++round) {
    host.poll();
    strike(fighter, 12);
    std::cout << "health " << fighter.health << std::endl;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
