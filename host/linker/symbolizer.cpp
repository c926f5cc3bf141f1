#include "host/linker/symbolizer.hpp"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

#include <filesystem>

namespace ara::host {
namespace {

std::string function_at(const LinkedObject& object, Address address) {
  for (const auto& [slot, image] : object.symbols) {
    if (image.contains(address)) return display_name(slot->name);
  }
  return {};
}

llvm::object::SectionedAddress locate(const llvm::object::ObjectFile& file, Address address) {
  for (const llvm::object::SectionRef& section : file.sections()) {
    if (section.isText() && address - section.getAddress() < section.getSize()) {
      return {address, section.getIndex()};
    }
  }
  return {address};
}

StackFrame to_frame(const llvm::DILineInfo& place) {
  const auto known = [](const std::string& text) { return text == llvm::DILineInfo::BadString ? "" : text; };
  return {display_name(known(place.FunctionName)),
          {std::filesystem::path(known(place.FileName)).lexically_normal(), place.Line}};
}

}  // namespace

std::vector<StackFrame> describe_addresses(const LinkedObject& object, std::span<const Address> addresses) {
  using Detail = llvm::DILineInfoSpecifier;
  const Detail detail(Detail::FileLineInfoKind::AbsoluteFilePath, Detail::FunctionNameKind::LinkageName);
  const auto file = llvm::cantFail(llvm::object::ObjectFile::createELFObjectFile({object.file->bytes, ""}));
  const auto dwarf = llvm::DWARFContext::create(*file);

  std::vector<StackFrame> frames;
  for (const Address address : addresses) {
    const llvm::DIInliningInfo places = dwarf->getInliningInfoForAddress(locate(*file, address), detail);
    for (std::uint32_t i = 0; i < places.getNumberOfFrames(); ++i)
      frames.push_back(to_frame(places.getFrame(i)));
    if (places.getNumberOfFrames() == 0) frames.emplace_back();
    if (std::string name = function_at(object, address); !name.empty())
      frames.back().function = std::move(name);
  }
  return frames;
}

}  // namespace ara::host
