#include "compiler_server/pipeline/schedule/build.hpp"

namespace ara::server {

Effect note_file(Build& build, const std::string& path, Admitted admitted) {
  const bool was_used = build.sources.uses(path);
  const Effect effect = build.sources.file_changed(path, admitted);
  if (effect == Effect::none || (build.sources.all().contains(path) && !build.sources.is_included(path)))
    return effect;
  if (admitted.listing_changed || !was_used) build.checkpoints.forget_headers();
  if (admitted.contents_changed) build.checkpoints.header_changed(path);
  if (admitted.contents_changed || admitted.listing_changed) build.header_edits.clear();
  return effect;
}

}  // namespace ara::server
