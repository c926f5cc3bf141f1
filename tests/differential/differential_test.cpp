// The promise, put to the test: after each of a sequence of random edits, the live game must answer as a
// clean build of the same text does.
//
//   ARA_DIFFERENTIAL_SEED     chooses other edits
//   ARA_DIFFERENTIAL_EDITS    how many
//   ARA_DIFFERENTIAL_SKIP     how many of them to make before the game starts, to reach a failure sooner
//   ARA_DIFFERENTIAL_REST     how many between two rests, in which Ara checks its fast routes and optimizes
//   ARA_DIFFERENTIAL_PATTERN  uses only the patterns that have this text in their name
#include <iostream>

#include "tests/differential/clean_build.hpp"
#include "tests/differential/editor.hpp"
#include "tests/differential/live_game.hpp"
#include "tests/differential/settings.hpp"
#include "tests/support/catch.hpp"

namespace ara::differential {
namespace {

constexpr int usual_edits = 100;
constexpr int most_alternatives = 6;
constexpr double least_fast_share = 0.6;

/// The pieces of `sample` whose text is not the same in `other`.
std::string differing_text(const Sample& sample, const Sample& other) {
  std::string text = sample.common.header() != other.common.header() ? sample.common.header() : "";
  for (const Piece& piece : sample.pieces) {
    const auto twin = std::ranges::find(other.pieces, piece.id, &Piece::id);
    if (twin == other.pieces.end() || twin->text() != piece.text()) text += piece.text();
  }
  return text;
}

/// None for a broken sample, which must not build.
Results clean_results(CleanBuild& clean_build, const Sample& sample) {
  const Files files = sample.files();
  const Outcome outcome = clean_build.run(files, sample.cache_keys(files));
  INFO(outcome.messages);
  REQUIRE(outcome.status == (sample.broken() ? Outcome::Status::does_not_build : Outcome::Status::answered));
  return outcome.results;
}

/// A live game and a clean build that are given the same text.
class Twins {
 public:
  explicit Twins(const Sample& sample) : game_(sample.files()), saved_(sample) {
    build_clean_twin();
    compare();
  }

  /// The clean twin is built first, so that the game is asked before an idle parse can correct it.
  void edit(const Sample& sample) {
    INFO("before:" << differing_text(saved_, sample) << "after:" << differing_text(sample, saved_));
    saved_ = sample;
    build_clean_twin();
    const test::Json reports = game_.save(sample.files(), !sample.broken());
    INFO(reports);
    compare();
  }

  void rest() {
    INFO("after a rest, with optimized code");
    game_.rest();
    compare();
  }

  const LiveGame& game() const { return game_; }

 private:
  void build_clean_twin() {
    Results results = clean_results(clean_build_, saved_);
    if (saved_.broken()) return;  // The last good code must keep running.
    expected_ = std::move(results);
    running_ = saved_.by_id();
  }

  void compare() {
    const Results live = game_.results();
    for (std::size_t i = 0; i < std::size(inputs); ++i) {
      REQUIRE(live[i].size() == expected_[i].size());
      const std::size_t slot = std::ranges::mismatch(live[i], expected_[i]).in1 - live[i].begin();
      if (slot == live[i].size()) continue;
      INFO(running_[slot].name() << " with x = " << inputs[i] << running_[slot].text());
      REQUIRE(live[i][slot] == expected_[i][slot]);
    }
  }

  test::Scratch scratch_;
  CleanBuild clean_build_{scratch_.path(), std::string(library_includes)};
  LiveGame game_;
  Sample saved_;
  std::vector<Piece> running_;
  Results expected_;
};

}  // namespace

TEST_CASE("random edits give what a clean build gives") {
  const int seed = setting("ARA_DIFFERENTIAL_SEED", 1);
  const int edits = setting("ARA_DIFFERENTIAL_EDITS", usual_edits);
  const int edits_between_rests = setting("ARA_DIFFERENTIAL_REST", std::max(25, edits / 25));
  const std::string only = text_setting("ARA_DIFFERENTIAL_PATTERN");
  Editor editor(seed, only);
  int number = 1;
  for (; number <= setting("ARA_DIFFERENTIAL_SKIP", 0) || editor.sample().broken(); ++number) editor.edit();
  Twins twins(editor.sample());

  bool rest_is_due = false;
  for (; number <= edits || editor.sample().broken(); ++number) {
    const std::string description = editor.edit();
    INFO("seed " << seed << ", edit " << number << ": " << description);
    twins.edit(editor.sample());
    rest_is_due = rest_is_due || number % edits_between_rests == 0 || number == edits;
    if (!rest_is_due || editor.sample().broken()) continue;
    twins.rest();
    rest_is_due = false;
    std::cout << number << " edits from seed " << seed << ": " << twins.game().tally() << std::endl;
  }
  if (only.empty() && edits >= usual_edits) CHECK(twins.game().fast_share() >= least_fast_share);
}

// Random edits reach few of the knobs in a short run. This reaches all, and names each pattern that fails.
TEST_CASE("each knob of each header pattern gives what a clean build gives", "[knobs]") {
  const Pattern pattern = GENERATE(from_range(header_patterns().begin(), header_patterns().end()));
  if (!test::contains(std::string(pattern.name), text_setting("ARA_DIFFERENTIAL_PATTERN"))) return;
  const Sample first{.pieces = {{.pattern = &pattern, .id = 1, .file = 0, .user_file = 1}}};
  Twins twins(first);

  Sample sample = first;
  for (const int knob : first.pieces[0].used_knobs()) {
    INFO("turn knob " << knob << " of " << pattern.name);
    ++sample.pieces[0].knobs[knob];
    twins.edit(sample);
  }
  INFO("turn back the knobs of " << pattern.name);
  twins.edit(first);
}

// For whoever writes a pattern; it needs no game. Run it with `differential_test [patterns]`.
TEST_CASE("patterns build, and cached objects give what fresh ones give", "[.patterns]") {
  const test::Scratch scratch;
  CleanBuild cached(scratch.path() / "cached", std::string(library_includes));
  Editor editor(setting("ARA_DIFFERENTIAL_SEED", 1), text_setting("ARA_DIFFERENTIAL_PATTERN"));
  Results results;
  for (int left = setting("ARA_DIFFERENTIAL_EDITS", usual_edits); left > 0 || editor.sample().broken();
       --left) {
    const std::string description = editor.edit();
    INFO(description);
    results = clean_results(cached, editor.sample());
  }
  CleanBuild fresh(scratch.path() / "fresh", std::string(library_includes),
                   {"-fsanitize=address,undefined", "-fno-sanitize=alignment", "-fno-sanitize-recover=all"});
  CHECK(clean_results(fresh, editor.sample()) == results);

  // Every alternative of every pattern, under the sanitizers.
  Sample sample = Editor(1, text_setting("ARA_DIFFERENTIAL_PATTERN")).sample();
  for (int value = 0; value < most_alternatives; ++value) {
    sample.common.knobs.fill(value);
    for (Piece& piece : sample.pieces) piece.knobs.fill(value);
    CAPTURE(value);
    clean_results(fresh, sample);
  }
}

}  // namespace ara::differential
