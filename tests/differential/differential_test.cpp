// The promise, put to the test: after each of a sequence of random edits, the live game must answer as a
// clean build of the same text does. ARA_DIFFERENTIAL_SEED and ARA_DIFFERENTIAL_EDITS choose another or a
// longer run.
#include <cstdlib>
#include <iostream>

#include "tests/differential/clean_build.hpp"
#include "tests/differential/editor.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/game.hpp"

namespace ara::differential {
namespace {

using test::Json;

constexpr int edits_between_rests = 25;

int setting(const char* variable, int fallback) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoi(text) : fallback;
}

/// The pieces of `sample` whose text is not the same in `other`.
std::string differing_text(const Sample& sample, const Sample& other) {
  std::string text = sample.common.header() != other.common.header() ? sample.common.header() : "";
  for (const Piece& piece : sample.pieces) {
    const auto twin = std::ranges::find(other.pieces, piece.id, &Piece::id);
    const std::string own = piece.header() + piece.source();
    if (twin == other.pieces.end() || twin->header() + twin->source() != own) text += own;
  }
  return text;
}

/// A live game and a clean build that are given the same text.
class Twins {
 public:
  explicit Twins(const Sample& sample) {
    game_.save("ara.project.toml", "");
    game_.save("game/ara.module.toml", test::manifest("game"));
    save(sample);
    const Json report = game_.start();
    INFO(report);
    REQUIRE(report["applied"] == true);
    compare(sample);
  }

  /// Gives the kind of reload that the edit took.
  std::string edit(const Sample& sample) {
    INFO("before:" << differing_text(saved_, sample) << "after:" << differing_text(sample, saved_));
    save(sample);
    const Json reports = game_.events("reload");
    INFO(reports);
    REQUIRE(!reports.empty());
    REQUIRE(reports.back()["applied"] == !sample.broken());
    for (const Json& report : reports) note_resets(report);
    compare(sample);
    return sample.broken() ? "refused" : "L" + reports.back()["level"].dump();
  }

  /// Leaves the game alone until all of its code has been optimized.
  void rest() {
    INFO("with optimized code");
    REQUIRE(test::eventually([&] { return game_.call("optimized") == true; }));
    compare(saved_);
  }

 private:
  void save(const Sample& sample) {
    const Files files = sample.files();
    for (const auto& [name, text] : files) {
      if (on_disk_[name] != text) game_.save("game/" + name, text);
    }
    for (const auto& [name, text] : on_disk_) {
      if (!files.contains(name)) std::filesystem::remove(game_.root / "game" / name);
    }
    on_disk_ = files;
    saved_ = sample;
  }

  void note_resets(const Json& report) {
    if (report["applied"] == true && std::ranges::count(report["reset"], Json("visits")) > 0) visits_ = 0;
  }

  /// Text that does not build must leave the last good code running.
  void compare(const Sample& sample) {
    const std::optional<Results> clean = clean_build_.run(on_disk_);
    REQUIRE(clean.has_value() == !sample.broken());
    if (clean) {
      expected_ = *clean;
      running_ = sample.by_id();
    }
    for (std::size_t i = 0; i < std::size(inputs); ++i) {
      const auto live = game_.call("results", {{"x", inputs[i]}}).get<std::vector<long>>();
      REQUIRE(live.size() == expected_[i].size());
      for (std::size_t slot = 0; slot < live.size(); ++slot) {
        INFO(running_[slot].name() << " with x = " << inputs[i] << running_[slot].source());
        REQUIRE(live[slot] == expected_[i][slot]);
      }
    }
    REQUIRE(game_.call("visit") == ++visits_);  // A global is kept, unless a report says that it was reset.
  }

  test::Game game_;
  CleanBuild clean_build_{game_.scratch.path() / "clean"};
  Sample saved_;
  Files on_disk_;
  std::vector<Piece> running_;
  Results expected_;
  int visits_ = 0;
};

}  // namespace

TEST_CASE("random edits give what a clean build gives") {
  const int seed = setting("ARA_DIFFERENTIAL_SEED", 1);
  const int edits = setting("ARA_DIFFERENTIAL_EDITS", 40);
  Editor editor(seed);
  Twins twins(editor.sample());

  std::map<std::string, int> tally;
  for (int number = 1; number <= edits; ++number) {
    const std::string description = editor.edit();
    INFO("seed " << seed << ", edit " << number << ": " << description);
    ++tally[twins.edit(editor.sample())];
    if (number % edits_between_rests == 0 && !editor.sample().broken()) {
      twins.rest();
      ++tally["rests until optimized"];
    }
  }
  std::cout << edits << " edits from seed " << seed << ": " << Json(tally) << '\n';
}

}  // namespace ara::differential
