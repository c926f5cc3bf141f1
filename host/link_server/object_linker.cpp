#include "host/link_server/object_linker.hpp"

#include <llvm/ExecutionEngine/JITLink/JITLink.h>
#include <llvm/ExecutionEngine/JITLink/x86_64.h>
#include <llvm/Object/ObjectFile.h>

#include <algorithm>

namespace ara::host {
namespace {

namespace jitlink = llvm::jitlink;
namespace x86_64 = llvm::jitlink::x86_64;
using llvm::orc::ExecutorAddr;
using llvm::orc::MemProt;
using namespace llvm::BitmaskEnumDetail;  // The operators of MemProt.

constexpr llvm::StringRef unwind_section = ".eh_frame";

bool writable(MemProt access) { return (access & MemProt::Write) != MemProt::None; }

bool reached_by_name(const jitlink::Symbol& symbol) {
  return symbol.isExternal() || (symbol.hasName() && symbol.getScope() == jitlink::Scope::Default);
}

/// Drops debug sections, which the debugger reads from the file, and puts constants in the code's pages.
void arrange_sections(jitlink::LinkGraph& graph) {
  for (jitlink::Section* section : llvm::to_vector(llvm::make_pointer_range(graph.sections()))) {
    if (section->getMemLifetime() == llvm::orc::MemLifetime::NoAlloc) {
      graph.removeSection(*section);
    } else if (!writable(section->getMemProt())) {
      section->setMemProt(MemProt::Read | MemProt::Exec);
    }
  }
}

/// The state of one link, and its steps in order.
class ObjectLinker final : public jitlink::JITLinkMemoryManager {
 public:
  explicit ObjectLinker(const AskForPlaces& ask) : ask_(ask) {}

  FromLinker link(llvm::MemoryBufferRef bytes);

  llvm::Error route_edges(jitlink::LinkGraph& graph) {
    for (const jitlink::Symbol* symbol : graph.external_symbols()) add_name(*symbol);
    for (const jitlink::Symbol* symbol : graph.defined_symbols()) add_name(*symbol);
    origin_ = &graph.addAbsoluteSymbol("ara.origin", ExecutorAddr(), 0, jitlink::Linkage::Strong,
                                       jitlink::Scope::Local, true);
    for (jitlink::Block* block : graph.blocks()) {
      if (block->getSection().getName() == unwind_section) continue;
      for (jitlink::Edge& edge : block->edges()) {
        const auto name = names_.find(&edge.getTarget());
        if (name != names_.end() && edge.isRelocation() && !route(*block, edge, name->second))
          return llvm::createStringError("the reference to " + needs_.names[name->second] +
                                         " is not position-independent");
      }
    }
    return llvm::Error::success();
  }

  void allocate(const jitlink::JITLinkDylib* /*library*/, jitlink::LinkGraph& graph,
                OnAllocatedFunction done) override {
    jitlink::BasicLayout layout(graph);
    for (auto& [group, segment] : layout.segments()) {
      SegmentSize& needed = writable(group.getMemProt()) ? needs_.data : needs_.code;
      needed.size = segment.ContentSize + segment.ZeroFillSize;
      needed.alignment = segment.Alignment.value();
    }
    const LinkPlaces places = ask_(needs_);
    for (auto& [group, segment] : layout.segments()) {
      const bool is_data = writable(group.getMemProt());
      std::string& contents = is_data ? result_.data : result_.code;
      contents.resize(segment.ContentSize);
      segment.Addr = ExecutorAddr(is_data ? places.data : places.code);
      segment.WorkingMem = contents.data();
    }
    for (const Routed& each : routed_) {
      const Address target = (each.is_to_cell ? places.cells : places.stubs)[each.use.name];
      each.edge->setAddend(each.edge->getAddend() + static_cast<std::int64_t>(target));
    }
    if (llvm::Error error = layout.apply()) return done(std::move(error));
    done(std::make_unique<Allocation>());
  }

  void deallocate(std::vector<FinalizedAlloc> /*allocations*/, OnDeallocatedFunction done) override {
    done(llvm::Error::success());
  }

  void record_addresses(jitlink::LinkGraph& graph) {
    for (const jitlink::Section& section : graph.sections())
      section_starts_[section.getName()] = jitlink::SectionRange(section).getStart().getValue();
    for (const jitlink::Symbol* symbol : graph.defined_symbols()) {
      const Address begin = symbol->getAddress().getValue();
      if (const auto name = names_.find(symbol); name != names_.end())
        result_.symbols.push_back({name->second, begin, begin + symbol->getSize()});
    }
    for (const Routed& each : routed_)
      result_.uses.emplace_back(each.use).place += each.block->getAddress().getValue();
    std::ranges::sort(result_.uses, {}, &LinkResult::Use::place);
  }

  void fail(llvm::Error error) { error_ = llvm::toString(std::move(error)); }

 private:
  /// The player owns the memory, so there is nothing to finish or give back.
  struct Allocation final : InFlightAlloc {
    void finalize(OnFinalizedFunction done) override { done(FinalizedAlloc(ExecutorAddr())); }
    void abandon(OnAbandonedFunction done) override { done(llvm::Error::success()); }
  };

  struct Routed {
    const jitlink::Block* block;
    jitlink::Edge* edge;
    LinkResult::Use use;  // Its `place` is still an offset within the block.
    bool is_to_cell = false;
  };

  void add_name(const jitlink::Symbol& symbol) {
    if (!reached_by_name(symbol)) return;
    names_[&symbol] = needs_.names.size();
    needs_.names.emplace_back(*symbol.getName());
  }

  bool route(const jitlink::Block& block, jitlink::Edge& edge, std::uint32_t name) {
    const jitlink::Symbol& target = edge.getTarget();
    const auto retarget = [&](jitlink::Edge::Kind kind, bool is_to_cell) {
      const bool weak = target.isExternal() && target.isWeaklyReferenced();
      routed_.push_back({&block,
                         &edge,
                         {name, edge.getOffset(), edge.getAddend(), kind == x86_64::Pointer64, weak},
                         is_to_cell});
      edge.setKind(kind);
      edge.setTarget(*origin_);
      return true;
    };
    switch (edge.getKind()) {
      case x86_64::Pointer64:
        return retarget(x86_64::Pointer64, false);
      case x86_64::BranchPCRel32:
        return retarget(x86_64::PCRel32, false);
      case x86_64::Delta32:
        return (target.isExternal() || target.isCallable()) && retarget(x86_64::Delta32, false);
      case x86_64::RequestGOTAndTransformToDelta32:
        return retarget(x86_64::Delta32, true);
      case x86_64::RequestGOTAndTransformToPCRel32GOTLoadRelaxable:
      case x86_64::RequestGOTAndTransformToPCRel32GOTLoadREXRelaxable:
        return retarget(x86_64::PCRel32, true);
      default:
        return false;
    }
  }

  /// The object has been linked, so it is well formed.
  void record_sections(llvm::MemoryBufferRef bytes) {
    const auto file = llvm::cantFail(llvm::object::ObjectFile::createELFObjectFile(bytes, false));
    for (const llvm::object::SectionRef& section : file->sections()) {
      const Address start = section_starts_.lookup(llvm::cantFail(section.getName()));
      if (start != 0) result_.sections[section.getIndex()] = start;
    }
    result_.unwind_tables = section_starts_.lookup(unwind_section);
  }

  const AskForPlaces& ask_;
  LinkNeeds needs_;
  LinkResult result_;
  llvm::DenseMap<const jitlink::Symbol*, std::uint32_t> names_;
  jitlink::Symbol* origin_ = nullptr;  // At address 0. Every stub and cell is an offset from this one symbol.
  std::vector<Routed> routed_;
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

FromLinker ObjectLinker::link(llvm::MemoryBufferRef bytes) {
  auto graph = jitlink::createLinkGraphFromObject(bytes, std::make_shared<llvm::orc::SymbolStringPool>());
  if (!graph) return LinkFailure{llvm::toString(graph.takeError())};
  arrange_sections(**graph);
  jitlink::link(std::move(*graph), std::make_unique<Context>(*this));
  if (!error_.empty()) return LinkFailure{error_};
  record_sections(bytes);
  return std::move(result_);
}

}  // namespace

FromLinker link_object(const std::string& object, const AskForPlaces& ask) {
  return ObjectLinker(ask).link({object, "module code"});
}

}  // namespace ara::host
