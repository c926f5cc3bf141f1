// Links one object with LLVM's JITLink. No other file includes JITLink.
#include <llvm/ExecutionEngine/JITLink/JITLink.h>
#include <llvm/ExecutionEngine/JITLink/x86_64.h>
#include <llvm/Object/ObjectFile.h>

#include <algorithm>

#include "host/linker/linked_object.hpp"

// libgcc's unwinder.
extern "C" void __register_frame(void* eh_frame);
extern "C" const void* _Unwind_Find_FDE(void* address, void* bases);

namespace ara::host {
namespace {

namespace jitlink = llvm::jitlink;
namespace x86_64 = llvm::jitlink::x86_64;
using llvm::orc::ExecutorAddr;
using llvm::orc::MemProt;
using namespace llvm::BitmaskEnumDetail;  // The operators of MemProt.

constexpr llvm::StringRef unwind_section = ".eh_frame";

template <class T>
T value_or_throw(llvm::Expected<T> result) {
  if (!result) throw LinkError(llvm::toString(result.takeError()));
  return std::move(*result);
}

bool writable(MemProt access) { return (access & MemProt::Write) != MemProt::None; }

bool reached_by_name(const jitlink::Symbol& symbol) {
  return symbol.isExternal() || (symbol.hasName() && symbol.getScope() == jitlink::Scope::Default);
}

/// The state of one link, and its steps in order. LLVM has no exceptions, so none may pass through it.
class ObjectLinker final : public jitlink::JITLinkMemoryManager {
 public:
  ObjectLinker(LinkedObject& object, CodeSpace& space, SymbolTable& table)
      : object_(object), space_(space), table_(table) {}

  void link();

  /// Runs before jitlink::link, because making a slot can throw.
  void find_slots(jitlink::LinkGraph& graph) {
    for (const jitlink::Symbol* symbol : graph.external_symbols()) add_slot(*symbol);
    for (const jitlink::Symbol* symbol : graph.defined_symbols()) add_slot(*symbol);
  }

  /// Drops debug sections, which the debugger reads from the file, and puts constants in the code's pages.
  static void arrange_sections(jitlink::LinkGraph& graph) {
    for (jitlink::Section* section : llvm::to_vector(llvm::make_pointer_range(graph.sections()))) {
      if (section->getMemLifetime() == llvm::orc::MemLifetime::NoAlloc) {
        graph.removeSection(*section);
      } else if (!writable(section->getMemProt())) {
        section->setMemProt(MemProt::Read | MemProt::Exec);
      }
    }
  }

  llvm::Error route_edges(jitlink::LinkGraph& graph) {
    origin_ = &graph.addAbsoluteSymbol("ara.origin", ExecutorAddr(space_.stubs.range().begin), 0,
                                       jitlink::Linkage::Strong, jitlink::Scope::Local, true);
    for (jitlink::Block* block : graph.blocks()) {
      if (block->getSection().getName() == unwind_section) continue;
      for (jitlink::Edge& edge : block->edges()) {
        Slot* slot = slots_.lookup(&edge.getTarget());
        if (slot == nullptr || !edge.isRelocation()) continue;
        if (!route(*block, edge, *slot)) {
          return llvm::createStringError("the reference to " + slot->name + " is not position-independent");
        }
      }
    }
    return llvm::Error::success();
  }

  void allocate(const jitlink::JITLinkDylib* /*library*/, jitlink::LinkGraph& graph,
                OnAllocatedFunction done) override {
    jitlink::BasicLayout layout(graph);
    try {
      for (auto& [group, segment] : layout.segments()) place(segment, writable(group.getMemProt()));
    } catch (const LinkError& error) {
      return done(llvm::createStringError(error.what()));
    }
    if (llvm::Error error = layout.apply()) return done(std::move(error));
    done(std::make_unique<Allocation>());
  }

  void deallocate(std::vector<FinalizedAlloc> /*allocations*/, OnDeallocatedFunction done) override {
    done(llvm::Error::success());
  }

  void record_addresses(jitlink::LinkGraph& graph) {
    for (const jitlink::Section& section : graph.sections()) {
      section_starts_[section.getName()] = jitlink::SectionRange(section).getStart().getValue();
    }
    for (const jitlink::Symbol* symbol : graph.defined_symbols()) {
      const Address begin = symbol->getAddress().getValue();
      if (const Slot* slot = slots_.lookup(symbol))
        object_.symbols[slot] = {begin, begin + symbol->getSize()};
    }
    object_.references.reserve(references_.size());
    for (auto [block, reference] : references_) {
      reference.place += block->getAddress().getValue();
      object_.references.push_back(reference);
    }
    std::ranges::sort(object_.references, {}, &Reference::place);
  }

  void fail(llvm::Error error) { error_ = llvm::toString(std::move(error)); }

 private:
  /// The arenas own the memory, so there is nothing to finish or give back.
  struct Allocation final : InFlightAlloc {
    void finalize(OnFinalizedFunction done) override { done(FinalizedAlloc(ExecutorAddr())); }
    void abandon(OnAbandonedFunction done) override { done(llvm::Error::success()); }
  };

  void add_slot(const jitlink::Symbol& symbol) {
    if (reached_by_name(symbol)) slots_[&symbol] = &table_.slot(*symbol.getName());
  }

  bool route(const jitlink::Block& block, jitlink::Edge& edge, Slot& slot) {
    const jitlink::Symbol& target = edge.getTarget();
    const bool pointer = edge.getKind() == x86_64::Pointer64;
    const bool weak = target.isExternal() && target.isWeaklyReferenced();
    references_.emplace_back(&block, Reference{edge.getOffset(), &slot, edge.getAddend(), pointer, weak});
    switch (edge.getKind()) {
      case x86_64::Pointer64:
        return retarget(edge, x86_64::Pointer64, slot.stub);
      case x86_64::BranchPCRel32:
        return retarget(edge, x86_64::PCRel32, slot.stub);
      case x86_64::Delta32:
        return (target.isExternal() || target.isCallable()) && retarget(edge, x86_64::Delta32, slot.stub);
      case x86_64::RequestGOTAndTransformToDelta32:
        return retarget(edge, x86_64::Delta32, slot.address_cell);
      case x86_64::RequestGOTAndTransformToPCRel32GOTLoadRelaxable:
      case x86_64::RequestGOTAndTransformToPCRel32GOTLoadREXRelaxable:
        return retarget(edge, x86_64::PCRel32, slot.address_cell);
      default:
        return false;
    }
  }

  bool retarget(jitlink::Edge& edge, jitlink::Edge::Kind kind, Address target) {
    edge.setKind(kind);
    edge.setTarget(*origin_);
    edge.setAddend(edge.getAddend() + static_cast<std::int64_t>(target - origin_->getAddress().getValue()));
    return true;
  }

  void place(jitlink::BasicLayout::Segment& segment, bool is_data) {
    const std::size_t size = segment.ContentSize + segment.ZeroFillSize;
    const Address begin = (is_data ? space_.images : space_.code).take(size, segment.Alignment.value());
    (is_data ? object_.data : object_.code) = {begin, begin + size};
    segment.Addr = ExecutorAddr(begin);
    segment.WorkingMem = at<char>(begin);
  }

  void record_sections(llvm::MemoryBufferRef bytes) {
    const auto file = value_or_throw(llvm::object::ObjectFile::createELFObjectFile(bytes, false));
    for (const llvm::object::SectionRef& section : file->sections()) {
      const Address start = section_starts_.lookup(value_or_throw(section.getName()));
      if (start != 0) object_.sections[section.getIndex()] = start;
    }
  }

  void register_unwind_tables() const {
    const Address tables = section_starts_.lookup(unwind_section);
    if (tables == 0) return;
    __register_frame(at(tables));
    // The unwinder sorts new tables on its next lookup. Trigger that here, so that a throw in a tick does not
    // pay for it.
    std::array<void*, 3> bases{};
    _Unwind_Find_FDE(at(object_.code.begin), bases.data());
  }

  LinkedObject& object_;
  CodeSpace& space_;
  SymbolTable& table_;
  llvm::DenseMap<const jitlink::Symbol*, Slot*> slots_;
  jitlink::Symbol* origin_ = nullptr;  // Every stub and cell is an offset from this one symbol.
  // Each `place` is still an offset within its block.
  std::vector<std::pair<const jitlink::Block*, Reference>> references_;
  llvm::StringMap<Address> section_starts_;
  std::string error_;
};

class Context final : public jitlink::JITLinkContext {
 public:
  explicit Context(ObjectLinker& linker) : JITLinkContext(nullptr), linker_(linker) {}

  jitlink::JITLinkMemoryManager& getMemoryManager() override { return linker_; }
  void notifyFailed(llvm::Error error) override { linker_.fail(std::move(error)); }
  void notifyFinalized(jitlink::JITLinkMemoryManager::FinalizedAlloc memory) override { memory.release(); }

  llvm::Error modifyPassConfig(jitlink::LinkGraph& /*graph*/, jitlink::PassConfiguration& passes) override {
    passes.PrePrunePasses.emplace_back(
        [this](jitlink::LinkGraph& graph) { return linker_.route_edges(graph); });
    return llvm::Error::success();
  }

  void lookup(const LookupMap& names,
              std::unique_ptr<jitlink::JITLinkAsyncLookupContinuation> next) override {
    if (names.empty()) return next->run(jitlink::AsyncLookupResult());
    next->run(llvm::createStringError("cannot route the reference to " + *names.begin()->first));
  }

  llvm::Error notifyResolved(jitlink::LinkGraph& graph) override {
    linker_.record_addresses(graph);
    return llvm::Error::success();
  }

 private:
  ObjectLinker& linker_;
};

void ObjectLinker::link() {
  const llvm::MemoryBufferRef bytes(object_.file->bytes, "module code");
  const auto names = std::make_shared<llvm::orc::SymbolStringPool>();
  auto graph = value_or_throw(jitlink::createLinkGraphFromObject(bytes, names));
  arrange_sections(*graph);
  find_slots(*graph);
  jitlink::link(std::move(graph), std::make_unique<Context>(*this));
  if (!error_.empty()) throw LinkError(error_);
  record_sections(bytes);
  register_unwind_tables();
}

}  // namespace

std::span<const Reference> LinkedObject::references_in(AddressRange range) const {
  return {std::ranges::lower_bound(references, range.begin, {}, &Reference::place),
          std::ranges::lower_bound(references, range.end, {}, &Reference::place)};
}

LinkedObject link_object(std::shared_ptr<CodeObject> file, CodeSpace& space, SymbolTable& table) {
  LinkedObject object;
  object.file = std::move(file);
  ObjectLinker(object, space, table).link();
  return object;
}

}  // namespace ara::host
