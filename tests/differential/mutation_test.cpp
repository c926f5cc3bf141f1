// The promise, on code that was not written for the test: a real library is a hot module, one token of it
// changes at each save, and the live game must answer as a clean build of the same text does.
//
//   ARA_MUTATION_SEED   chooses other mutants
//   ARA_MUTATION_EDITS  how many mutants of each library the game must apply
#include <iostream>

#include "tests/differential/clean_build.hpp"
#include "tests/differential/live_game.hpp"
#include "tests/differential/mutator.hpp"
#include "tests/differential/settings.hpp"
#include "tests/differential/subjects.hpp"
#include "tests/support/catch.hpp"

namespace ara::differential {
namespace {

using enum Outcome::Status;

constexpr int attempts_between_mistakes = 12;
constexpr int edits_between_rests = 20;
constexpr int silent_mutants_for_each_saved = 4;
constexpr double least_fast_share = 0.5;

/// Builds a text twice, to tell whether its behaviour is defined. The two builds fill fresh memory with
/// different bytes, and one has sanitizers.
class Oracle {
 public:
  Oracle(const std::filesystem::path& folder, const std::string& library_includes)
      : plain_(folder / "plain", library_includes, {"-ftrivial-auto-var-init=zero"}),
        sanitized_(folder / "sanitized", library_includes,
                   {"-ftrivial-auto-var-init=pattern", "-fsanitize=address,undefined",
                    "-fno-sanitize-recover=all"}) {}

  Outcome plain(const Files& files) { return plain_.run(files, cache_keys(files)); }
  Outcome sanitized(const Files& files) { return sanitized_.run(files, cache_keys(files)); }

 private:
  static CacheKeys cache_keys(const Files& files) {
    Hasher key;
    for (const auto& [name, text] : files) key.add(text);
    return {{driver_file, key.value()}};
  }

  CleanBuild plain_;
  CleanBuild sanitized_;
};

void play_mutants(const Subject& subject, int usual_edits) {
  const int seed = setting("ARA_MUTATION_SEED", 1);
  const int edits = setting("ARA_MUTATION_EDITS", usual_edits);
  const test::Scratch scratch;
  Lines reached = reached_lines(scratch.path() / "coverage", subject.files);
  reached.erase(driver_file);
  Mutator mutator(seed, subject.files, reached);
  Oracle oracle(scratch.path(), subject.library_includes);

  const Outcome original = oracle.plain(subject.files);
  INFO(original.messages);
  REQUIRE(original.status == answered);
  // No sanitizer finds type punning, which the optimizer could otherwise turn into other answers.
  LiveGame game(subject.files, R"(flags = ["-fno-strict-aliasing"])");
  REQUIRE(game.results() == original.results);

  Files saved = subject.files;
  Results expected = original.results;
  std::map<std::string, int> fates;
  for (int attempt = 0, applied = 0; applied < edits; ++attempt) {
    const Mutant mutant = attempt % attempts_between_mistakes == 0 ? mutator.mistake() : mutator.mutant();
    INFO("seed " << seed << ", mutant " << attempt << ": " << mutant.description << "\n"
                 << test::Json(fates));
    REQUIRE(attempt < 50 + 20 * edits);
    if (mutant.files == saved) continue;

    // The clean builds come first, so that the game is asked before an idle parse can correct it.
    const Outcome clean = oracle.plain(mutant.files);
    if (clean.status == misbehaves) {
      ++fates["crashes or hangs"];
      continue;
    }
    if (clean.status == answered) {
      const bool silent = clean.results == original.results;
      if (silent && ++fates["changes no answer"] % silent_mutants_for_each_saved != 0) continue;
      if (oracle.sanitized(mutant.files).results != clean.results) {
        if (++fates["undefined"] == 1) {  // Make sure that the mutation is to blame.
          const Outcome checked = oracle.sanitized(subject.files);
          INFO(checked.messages);
          REQUIRE(checked.results == original.results);
        }
        continue;
      }
      if (!silent) ++fates["changes an answer"];
      expected = clean.results;
    }

    saved = mutant.files;
    const test::Json reports = game.save(saved, clean.status == answered);
    INFO(reports << "\n" << clean.messages);
    REQUIRE(game.results() == expected);
    if (clean.status != answered) continue;
    if (++applied % edits_between_rests == 0 || applied == edits) {
      INFO("after a rest, with optimized code");
      game.rest();
      REQUIRE(game.results() == expected);
    }
  }
  std::cout << subject.name << ", seed " << seed << ": " << test::Json(fates) << ' ' << game.tally()
            << std::endl;
  CHECK(game.fast_share() >= least_fast_share);
}

}  // namespace

TEST_CASE("mutants of stb_sprintf give what a clean build gives") { play_mutants(stb_sprintf_subject(), 5); }
TEST_CASE("mutants of stb_image give what a clean build gives") { play_mutants(stb_image_subject(), 2); }
TEST_CASE("mutants of nlohmann/json give what a clean build gives") { play_mutants(json_subject(), 1); }

}  // namespace ara::differential
