// Decides what each tick of a game is: live input, a step, a replay, a loop or a recording's file. Serves the
// actions that control that, and those that the record must know of.
#pragma once

#include <deque>

#include "host/game/replay/recorder.hpp"
#include "host/process/stepping/output_marks.hpp"
#include "host/process/stepping/pending_step.hpp"

namespace ara::host {

class PlayControl {
 public:
  struct Owner {
    std::function<PlayerState()> state;
    std::function<void(const Reply&)> answer;
    std::function<void()> after_tick;
  };

  /// With no memory for it in `recording`, nothing is recorded. `file` is for `ara play --replay`.
  PlayControl(Game& game, PatchRuntime& patches, const PatchLinker& linker, Owner owner,
              RecorderOptions recording, std::optional<Recording> file);

  Editor& editor() { return editor_; }
  const Editor& editor() const { return editor_; }

  /// One tick of real time.
  void tick(const Controls& controls);
  /// Whether a `step` or a `replay` is under way.
  bool is_busy() const { return !steps_.empty(); }
  /// Runs a slice of that, so that reloads, frames and other actions can run in between.
  void go_on();

  /// False if the action is not one of these. Throws std::exception.
  bool serve(const Action& action);
  /// An action on the world. Gives its result.
  std::string perform(const std::string& name, const std::string& arguments);
  void cancel(std::uint64_t action);
  void note_fault(const FaultEvent& fault);
  void note_edit(bool changes_types);
  /// Sends an OutputMark if the game has printed anything.
  void mark_output(std::uint64_t tick);

  /// None if nothing is recorded.
  std::optional<TickRange> recorded() const;
  /// Throws std::runtime_error.
  std::vector<std::string> rewind(std::uint64_t tick);
  /// While there is a loop, the ticks of real time replay it, from its start again after each edit.
  void set_loop(std::optional<TickRange> loop);
  const std::optional<TickRange>& loop() const { return loop_; }

  /// After the file's last tick. False if one of its actions has failed.
  bool finish_file();

 private:
  void run_tick(const Controls& controls);
  void new_tick(const Controls& controls);
  void loop_tick();
  std::vector<std::string> rewind_and_keep_edits(std::uint64_t tick);
  std::string save_scene(const std::string& arguments);
  const Controls* next_from_file();
  bool can_tick() const { return !patches_.exit_status() && patches_.halt_cause().empty(); }
  std::optional<Probe> probe_for(const Action& action, const std::string& argument);
  Recorder& recorder();
  Reply eval(const Action& action);
  Reply record(const Action& action);
  Reply reply_to(const PendingStep& step);
  void warn(Severity severity, std::string message);

  Game& game_;
  PatchRuntime& patches_;
  const PatchLinker& linker_;
  Owner owner_;
  OutputMarks output_;
  Controls last_controls_;
  Editor editor_;
  std::optional<Recorder> recorder_;
  std::deque<PendingStep> steps_;
  std::optional<ReplayFindings> replay_;  // Set while the first of `steps_` is a replay.
  std::optional<TickRange> loop_;
  std::vector<RecordedAction> loop_edits_;  // Made while it runs. Each round begins with them.
  bool restarts_loop_ = false;
  bool is_loop_new_ = false;
  std::optional<Recording> file_;
  RecordingCursor file_cursor_;
  bool has_file_failed_ = false;
  bool has_switched_off_ = false;  // `enable` has turned a system off, at some time.
};

}  // namespace ara::host
