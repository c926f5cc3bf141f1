#include "runtime/engine/editing/edit_history.hpp"

#include <algorithm>
#include <atomic>
#include <map>

namespace ara {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ElementAnchor, depth, count, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EditStep, entity, type, path, before, after, given, copy_of, anchors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SceneChange, scene_id, entity, path, before, after)

namespace {

constexpr std::size_t most_edits = 10'000;

/// Never the same twice, since a copy of a list may come back.
std::uint64_t new_era() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

void merge_steps(std::vector<EditStep>& steps, std::vector<EditStep> later) {
  for (EditStep& step : later) {
    const auto same = std::ranges::find_if(steps, [&](const EditStep& each) {
      // In a set, another element may have come to that index.
      return each.entity == step.entity && each.type == step.type && each.path == step.path &&
             (step.anchors.empty() || each.after == step.before) &&
             each.anchors.size() == step.anchors.size();
    });
    if (same == steps.end()) {
      steps.push_back(std::move(step));
      continue;
    }
    same->after.swap(step.after);
    for (std::size_t i = 0; i < step.anchors.size(); ++i) same->anchors[i].after.swap(step.anchors[i].after);
  }
}

}  // namespace

/// How the count of unsaved edits changes when this one is done (1) or undone (-1).
int EditHistory::weight(std::size_t index, int direction) const {
  return !edits_[index].scene ? 0 : index < saved_ ? -direction : direction;
}

void EditHistory::drop_from(std::size_t index) {
  for (; saved_ > index; --saved_)
    taken_back_.insert(taken_back_.end(), edits_[saved_ - 1].saved_as.rbegin(),
                       edits_[saved_ - 1].saved_as.rend());
  edits_.resize(index);
}

void EditHistory::add(WorldEdit edit, bool continues) {
  drop_from(done_);
  if (continues && done_ > saved_ && !edits_.back().scene == !edit.scene)
    return merge_steps(edits_.back().steps, std::move(edit.steps));
  edit.serial = ++last_serial_;
  edits_.push_back(std::move(edit));
  note_redone();
  // An unsaved edit is never forgotten.
  for (; edits_.size() > most_edits && (saved_ > 0 || !edits_.front().scene); edits_.pop_front()) {
    --done_;
    saved_ -= saved_ > 0 ? 1 : 0;
  }
}

void EditHistory::clear() {
  edits_.clear();
  taken_back_.clear();
  done_ = saved_ = unsaved_ = 0;
  era_ = new_era();
}

UnsavedEdits EditHistory::unsaved() const {
  UnsavedEdits unsaved{taken_back_};
  for (std::size_t i = saved_; i > done_; --i)
    unsaved.taken_back.insert(unsaved.taken_back.end(), edits_[i - 1].saved_as.rbegin(),
                              edits_[i - 1].saved_as.rend());
  for (std::size_t i = saved_; i < done_; ++i) unsaved.made.push_back(edits_[i]);
  return unsaved;
}

void EditHistory::note_saved(std::vector<std::vector<SceneChange>> changes) {
  for (std::size_t i = 0; i < changes.size(); ++i) edits_[saved_ + i].saved_as = std::move(changes[i]);
  saved_ = done_;
  taken_back_.clear();
  unsaved_ = 0;
  era_ = new_era();
}

/// After a save, the rewound world gets its edits from the scene, with other ids.
void EditHistory::go_back_to(Mark mark) {
  if (mark.era != era_) return clear();
  while (to_undo() && to_undo()->serial > mark.last_done) note_undone();
  while (to_redo() && to_redo()->serial <= mark.last_done) note_redone();
  drop_from(std::ranges::upper_bound(edits_, mark.last_made, {}, &WorldEdit::serial) - edits_.begin());
}

std::string EditHistory::to_text(const std::shared_ptr<const std::string>& scene) const {
  Json edits = Json::array();
  Json older_scenes = Json::array();
  std::map<const std::string*, std::size_t> numbers{{nullptr, 0}, {scene.get(), 1}};
  for (std::size_t i = 0; i < edits_.size(); ++i) {
    const WorldEdit& edit = edits_[i];
    const std::string* text = edit.scene && (i < saved_ || i >= done_) ? scene.get() : edit.scene.get();
    if (numbers.try_emplace(text, numbers.size()).second) older_scenes.push_back(*text);
    edits.push_back(Json::array({edit.steps, numbers.at(text), edit.saved_as}));
  }
  return ara::to_text(
      Json::array({std::move(edits), done_, saved_, taken_back_, unsaved_, std::move(older_scenes)}));
}

EditHistory EditHistory::from_text(const std::string& text, const std::shared_ptr<const std::string>& scene) {
  const Json json = ara::from_text(text);
  std::vector<std::shared_ptr<const std::string>> scenes{nullptr, scene};
  for (const Json& older : json[5]) scenes.push_back(std::make_shared<std::string>(older.get<std::string>()));
  EditHistory history;
  for (const Json& edit : json[0])
    history.edits_.push_back({edit[0], ++history.last_serial_, scenes.at(edit[1]), edit[2]});
  json[1].get_to(history.done_);
  json[2].get_to(history.saved_);
  json[3].get_to(history.taken_back_);
  json[4].get_to(history.unsaved_);
  return history;
}

}  // namespace ara
