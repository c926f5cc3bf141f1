#include "host/agent/images.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>

#include "host/agent/present_functions.hpp"
#include "runtime/base/support/paths.hpp"
#include "runtime/base/support/words.hpp"

namespace ara::host {
namespace {

bool is_language_runtime(std::string_view path) {
  constexpr std::array starts{"libc.so", "libm.so", "libstdc++.so", "libgcc_s.so", "ld-linux"};
  return starts_with_any(file_name(path), starts);
}

bool is_in_cxx_runtime(Address address) {
  dl_find_object found{};
  if (_dl_find_object(at(address), &found) != 0) return false;
  const std::string_view name = file_name(found.dlfo_link_map->l_name);
  return name.starts_with("libstdc++.so") || name.starts_with("libgcc_s.so");
}

/// The loader searches the RUNPATH of the file that calls it, and a patch is in no file.
void* open_library(const char* name, int mode) {
  void* library = dlopen(name, mode);
  if (library != nullptr || std::strchr(name, '/') != nullptr) return library;
  for (const LoadedObject& object : loaded_objects()) {
    void* caller = dlopen(object.name.empty() ? nullptr : object.name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    Dl_serinfo size{};
    if (caller == nullptr || dlinfo(caller, RTLD_DI_SERINFOSIZE, &size) != 0) continue;
    std::vector<Dl_serinfo> room(size.dls_size / sizeof size + 1, size);
    dlinfo(caller, RTLD_DI_SERINFO, room.data());
    for (const Dl_serpath& folder : std::span(&room.front().dls_serpath[0], size.dls_cnt)) {
      if (const std::string path = std::string(folder.dls_name) + '/' + name; access(path.c_str(), R_OK) == 0)
        return dlopen(path.c_str(), mode);
    }
  }
  return dlopen(name, mode);  // For its error.
}

}  // namespace

ProgramImage& ProgramImages::add(const LoadedObject& object) {
  ProgramImage& image = images_.emplace_back(object);
  // Patches keep its variables and its foreign code in use, so dlclose() must leave it.
  if (!object.name.empty()) dlopen(object.name.c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  return image;
}

const ProgramImage* ProgramImages::around(Address address) const {
  const auto found = std::ranges::find_if(
      images_, [&](const ProgramImage& each) { return each.object().contains(address); });
  return found == images_.end() ? nullptr : &*found;
}

ImagesLoaded ProgramImages::list() const {
  ImagesLoaded loaded;
  for (const ProgramImage& image : images_) {
    loaded.paths.push_back(image.path());
    if (image.object().name.empty()) loaded.executable = image.path();
  }
  return loaded;
}

void ProgramImages::settle(const Patch& patch) {
  for (ProgramImage& image : images_) {
    if (!patch.images.contains(image.path()) || std::exchange(image.is_settled, true) ||
        !image.use->is_replaced)
      continue;
    image.object().take_initializers();
    image.object().drop_finalizers();
  }
}

std::vector<std::string> ProgramImages::pointer_holders() const {
  std::vector<std::string> names;
  for (const LoadedObject& object : loaded_objects()) {
    const ProgramImage* image = around(object.extent().begin);
    const auto needs_it = [&](const ProgramImage& each) {
      return std::ranges::count(each.needed_libraries(), file_name(object.name)) != 0;
    };
    // A library that only others use is given none of the program's pointers.
    const bool is_used = std::ranges::any_of(images_, needs_it) ||
                         (object.name.find('/') != std::string::npos && !object.name.starts_with("/usr/") &&
                          !object.name.starts_with("/lib"));
    const bool is_holder = image != nullptr ? image->has_foreign_code() || !is_replaced(object.extent().begin)
                                            : is_used && !is_language_runtime(object.name) &&
                                                  !object.contains(address_of(is_in_cxx_runtime));
    if (is_holder) names.push_back(object.name);
  }
  return names;
}

void ProgramImages::begin(const Patch& patch) {
  std::vector<ProgramImage*> added;
  for (ProgramImage& image : images_) {
    const auto use = patch.images.find(image.path());
    if (image.is_settled || use == patch.images.end()) continue;
    image.use = use->second;
    added.push_back(&image);
  }
  if (added.empty()) return;
  for (const LoadedObject& object : loaded_objects()) {
    if (object.name.find('/') == std::string::npos || is_replaced(object.extent().begin) ||
        access(object.name.c_str(), R_OK) != 0)
      continue;
    for (const ElfSymbol& symbol : ElfReader(object.name).dynamic_symbols()) {
      for (ProgramImage* image : added) image->note_import(symbol.name);
    }
  }
}

Address ProgramImages::find(const std::string& name, Address loaded) const {
  // A program may have its own copy of these, but only the shared ones can unwind through patches.
  if (is_in_cxx_runtime(loaded)) return loaded;
  if (name == "dlopen") return address_of(open_library);
  Address found = loaded;
  for (const ProgramImage* image : replaced()) {
    if (const Address kept = image->find_kept(name)) return stand_in_for_present(name, kept);
    if (image->has_compiled(name)) return 0;  // An edit has removed it.
  }
  // What a plugin has loaded is not in the global scope.
  for (auto image = images_.begin(); found == 0 && image != images_.end(); ++image) {
    void* scope = image->object().name.empty()
                      ? nullptr
                      : dlopen(image->object().name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    const Address address = scope != nullptr ? address_of(dlsym(scope, name.c_str())) : 0;
    if (!is_replaced(address) && object_containing(address)) found = address;
  }
  return found == 0 ? 0 : stand_in_for_present(name, found);
}

bool ProgramImages::is_replaced(Address address) const {
  const ProgramImage* image = around(address);
  return image != nullptr && image->use && image->use->is_replaced;
}

AddressRange ProgramImages::shared_storage(const std::string& name) const {
  for (const ProgramImage* image : replaced()) {
    if (const AddressRange storage = image->shared_storage(name); storage.begin != 0) return storage;
  }
  return {};
}

void ProgramImages::redirect(const Patch& patch, const FindBinding& staged, Swaps& swaps) {
  for (const ProgramImage* image : replaced()) {
    if (!image->is_settled) {
      image->redirect_all(staged, swaps);
      continue;
    }
    for (const Definition& definition : patch.definitions) {
      const Binding* binding = definition.moves ? staged(definition.name) : nullptr;
      if (binding != nullptr) image->export_as(definition.name, binding->address, swaps);
    }
  }
}

std::vector<const ProgramImage*> ProgramImages::replaced() const {
  std::vector<const ProgramImage*> images;
  for (const ProgramImage& image : images_) {
    if (image.use && image.use->is_replaced)
      images.insert(image.object().name.empty() ? images.begin() : images.end(), &image);
  }
  return images;
}

}  // namespace ara::host
