#include "runtime/engine/editing/unsaved_copy.hpp"

#include <ctime>

#include "runtime/base/support/files.hpp"
#include "runtime/base/support/own_threads.hpp"

namespace ara {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::size_t most_copies = 20;

fs::path new_copy_in(const fs::path& folder) {
  keep_last_files(folder, "", most_copies - 1);
  const auto now = std::chrono::system_clock::now();
  const std::time_t seconds = std::chrono::system_clock::to_time_t(now);
  std::tm parts{};
  std::ostringstream name;
  name << std::put_time(gmtime_r(&seconds, &parts), "%Y%m%d-%H%M%S.") << std::setfill('0') << std::setw(6)
       << now.time_since_epoch() % 1s / 1us << ".scene.json";
  return folder / name.str();
}

}  // namespace

bool UnsavedCopy::is_ready() const {
  return Clock::now() >= next_ && (!ended_.valid() || ended_.wait_for(0s) == std::future_status::ready);
}

void UnsavedCopy::finish() {
  if (!ended_.valid()) return;
  try {
    const Instant end = ended_.get();
    next_ = end + 4 * (end - began_);
  } catch (const std::exception& error) {
    error_ = error.what();
  }
}

void UnsavedCopy::write(SceneDraft draft) {
  finish();
  if (file_.empty()) file_ = new_copy_in(folder_);
  std::packaged_task<Instant()> work([draft = std::move(draft), file = file_]() mutable {
    write_file_atomically(file, write_scene(std::move(draft)).text);
    return Clock::now();
  });
  ended_ = work.get_future();
  began_ = Clock::now();
  writer_ = std::jthread([work = std::move(work)]() mutable {
    name_own_thread("unsaved");
    work();
  });
  if (ended_.wait_for(3ms) == std::future_status::ready) finish();
}

void UnsavedCopy::remove() {
  std::error_code ignored;
  fs::remove(keep(), ignored);
}

fs::path UnsavedCopy::keep() {
  finish();
  return std::exchange(file_, {});
}

}  // namespace ara
