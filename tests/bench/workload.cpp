#include "tests/bench/workload.hpp"

namespace ara::bench {
namespace {

constexpr int paths_per_species = 4;

constexpr std::string_view common_header = R"(#pragma once
#include <ara/ara.hpp>
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>
void mark(int stamp);
)";

constexpr std::string_view probe = R"(#include "common.hpp"
static double first_run[1000];
void mark(int stamp) {
  if (stamp == 0 || first_run[stamp] != 0) return;
  first_run[stamp] = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}
ARA_COMMAND double ran_at(int stamp) { return first_run[stamp]; }
)";

// `$` is the species, and `%` how many of it there are.
constexpr std::string_view species_code = R"(struct ARA_COMPONENT Beast$ {
  float hunger = $.5f;
  int brand$ = 0;
  int age = 0;
  std::string nickname;
  std::vector<float> meals;
};
static float ease$(float from, float to) {
  if (from > to) return to;
  const float gap = to - from;
  return from + gap * gap / (1.0f + std::fabs(gap) + $.0f);
}
float appetite$(const Beast$& beast) {
  float sum = beast.hunger;
  for (float meal : beast.meals) sum -= ease$(meal, 4.0f);
  if (beast.nickname.size() > 3) sum *= 1.5f;
  mark(/*plain$*/0);
  return sum;
}
void pecking_order$(std::vector<Beast$>& herd) {
  std::sort(herd.begin(), herd.end(), [](const Beast$& a, const Beast$& b) { return a.age > b.age; });
}
float scent$() { mark(0); return ease$(0.5f, 3.0f); }
ARA_STARTUP void breed$(ara::World& world) {
  for (int i = 0; i < %; ++i) world.spawn(Beast${});
}
ARA_SYSTEM void graze$(ara::Query<Beast$> herd, const ara::Time& time) {
  herd.each([&](Beast$& beast) {
    beast.hunger += time.dt;
    mark(/*system$*/0);
    mark(beast.brand$);
    if (beast.hunger > 900.0f) {
      beast.meals.push_back(appetite$(beast));
      beast.nickname = "elder " + std::to_string(++beast.age);
      beast.hunger = 0.0f;
    }
  });
  appetite$(Beast${}), scent$();
}
)";

// `%` is which of the species' paths it is.
constexpr std::string_view path_code = R"(float path$_%(float x, float y, int terrain) {
  float cost = 0.0f;
  for (int step = 1; step <= 6; ++step) {
    const float turn = std::atan2(y, x + static_cast<float>(step));
    float effort = std::hypot(x, y) * std::cos(turn);
    switch (terrain) {
      case %: effort = std::max(effort, 2.0f); break;
      default: effort = std::clamp(effort, 0.0f, 9.0f); break;
    }
    if (effort > 0.25f) cost += effort;
  }
  return ease$(cost, x * y);
}
)";

std::string code_of(int species, int population) {
  std::string code = replaced(std::string(species_code), "%", std::to_string(population));
  return replaced(code, "$", std::to_string(species)) + paths_code(species, paths_per_species);
}

std::string module_name(int module) { return module == 0 ? "game" : "region" + std::to_string(module); }

}  // namespace

std::string replaced(std::string text, std::string_view old, const std::string& with) {
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
  return text;
}

test::Files probe_files() {
  return {{"game/common.hpp", std::string(common_header)}, {test::main_file, std::string(probe)}};
}

std::string paths_code(int owner, int count) {
  std::string code;
  for (int i = 0; i < count; ++i) code += replaced(std::string(path_code), "%", std::to_string(i));
  return replaced(code, "$", std::to_string(owner));
}

test::Files Workload::tree() const {
  constexpr int entities = 20000;
  const int all_species = species_per_module * modules;
  test::Files tree = probe_files();
  for (int species = 0; species < all_species; ++species) {
    const int module = species / species_per_module;
    if (module > 0)
      tree[module_name(module) + "/ara.module.toml"] =
          test::manifest(module_name(module), "depends = ['game']");
    std::string& text = tree.try_emplace(file_of(species), "#include \"common.hpp\"\n").first->second;
    text += code_of(species, (entities + all_species - 1) / all_species);
  }
  return tree;
}

std::string Workload::file_of(int species) const {
  const int part = species % species_per_module * files / species_per_module;
  return module_name(species / species_per_module) + "/part" + std::to_string(part) + ".cpp";
}

std::string edited(std::string text, EditKind kind, int species, int stamp) {
  const auto change = [&](const std::string& old, const std::string& with) {
    const auto filled = [&](const std::string& words) {
      return replaced(replaced(words, "$", std::to_string(species)), "%", std::to_string(stamp));
    };
    text = replaced(text, filled(old), filled(with));
  };
  switch (kind) {
    case EditKind::plain_body:
      change("/*plain$*/0", "%");
      break;
    case EditKind::system_body:
      change("/*system$*/0", "%");
      break;
    case EditKind::addition:
      change("float scent$() { mark(0);",
             "static int fresh$() { return %; }\nfloat scent$() { mark(fresh$());");
      break;
    case EditKind::layout:
      change("int brand$ = 0;", "double weight = 1; int tag$ = %; int brand$ = 0;");
      change("mark(beast.brand$)", "mark(beast.tag$)");
      break;
    case EditKind::mistake:
      change("ease$(meal, 4.0f)", "ease$(meal, misspelt)");
      break;
  }
  return text;
}

}  // namespace ara::bench
