#include "compiler_server/worker/frames/frame_mapper.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler_server/worker/identity/closures.hpp"
#include "runtime/protocol/patch.hpp"

namespace ara::worker {
using namespace llvm;

namespace {

using FrameContents = FrameSlot::Contents;

/// Whether its address is used for more than to load and store.
bool escapes(const AllocaInst& storage) {
  return any_of(storage.users(),
                [&](const User* user) { return getLoadStorePointerOperand(user) != &storage; });
}

FrameContents contents_of(Type* type) {
  if (type->isPointerTy()) return FrameContents::pointer;
  if (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy()) return FrameContents::number;
  const auto* record = dyn_cast<StructType>(type);
  return record && record->hasName() && record->getName().contains(".std::") ? FrameContents::library
                                                                             : FrameContents::unknown;
}

std::string printed(const Type* type) {
  std::string text;
  raw_string_ostream(text) << *type;
  return text;
}

const DILocation* own_location(const Instruction& step) {
  const DILocation* place = step.getDebugLoc();
  while (place && place->getInlinedAt()) place = place->getInlinedAt();
  return place;
}

class FrameMapper {
 public:
  FrameMapper(Function& function, const clang::FunctionDecl* decl, const FrameParts& parts,
              Fingerprints& prints)
      : function_(function), decl_(decl), parts_(parts), prints_(prints), loops_(DominatorTree(function)) {}

  MappedFrame run() {
    frame_.map.function = function_.getName();
    frame_.map.signature = signature();
    frame_.map.sites.resize(parts_.calls.size());
    for (const auto& [index, cut] : enumerate(parts_.calls)) sites_[cut.call] = index;
    add_hidden();
    add_variables();
    hash_code();
    for (AllocaInst* storage : allocas_of(function_)) {
      if (!slots_.contains(storage)) add_temporary(storage);
    }
    return std::move(frame_);
  }

 private:
  Hash signature() const {
    Hasher hasher;
    hasher.add(printed(function_.getReturnType()));
    const auto add_by_value = [&](clang::QualType type) {
      if (type->isRecordType() || type->isEnumeralType()) hasher.add(prints_.layout(type));
    };
    add_by_value(decl_->getReturnType());
    for (const clang::ParmVarDecl* parameter : decl_->parameters()) add_by_value(parameter->getType());
    for (const Argument& argument : function_.args()) hasher.add(printed(argument.getType()));
    return hasher.value();
  }

  std::uint32_t add_slot(AllocaInst* storage, FrameSlot slot) {
    slot.size = storage->getAllocationSize(function_.getDataLayout())->getFixedValue();
    // Migration takes such a slot for a block. A gap tells a pointer past its end from one to the next.
    const Align alignment = std::max(
        storage->getAlign(),
        Align(slot.contents == FrameContents::typed || slot.contents == FrameContents::pointer ? 16 : 1));
    slot.offset = alignTo(frame_.size, alignment);
    frame_.size = slot.offset + slot.size + (escapes(*storage) ? 1 : 0);
    frame_.alignment = std::max(frame_.alignment, alignment);
    frame_.map.slots.push_back(std::move(slot));
    frame_.storage.push_back(storage);
    frame_.declarations.emplace_back();
    return slots_[storage] = frame_.storage.size() - 1;
  }

  /// These are in scope everywhere.
  void add_hidden() {
    for (AllocaInst* storage : allocas_of(function_)) {
      const auto name = parts_.hidden.find(storage);
      if (name == parts_.hidden.end()) continue;
      const bool is_pointer = storage->getAllocatedType()->isPointerTy() && name->second != "result";
      outermost_ = add_slot(storage, {.identity = hash_of(name->second),
                                      .contents = is_pointer ? FrameContents::pointer : FrameContents::number,
                                      .outer = outermost_});
    }
  }

  /// The last variable so far whose scope includes this one. Clang lays blocks out in the order of the text.
  std::uint32_t innermost_in(const DILocalScope* scope) const {
    SmallPtrSet<const DIScope*, 8> around;
    for (const DIScope* each = scope; isa_and_nonnull<DILocalScope>(each); each = each->getScope())
      around.insert(each);
    const auto found =
        find_if(reverse(declared_), [&](const auto& entry) { return around.contains(entry.first); });
    return found == declared_.rend() ? outermost_ : found->second;
  }

  void add_variables() {
    for (Instruction& step : instructions(function_)) {
      for (DbgVariableRecord& record : filterDbgVars(step.getDbgRecordRange())) {
        auto* storage = dyn_cast_or_null<AllocaInst>(record.getVariableLocationOp(0));
        const clang::VarDecl* variable = storage ? own_variable(*storage, decl_) : nullptr;
        if (variable && !slots_.contains(storage) && !record.getDebugLoc().getInlinedAt())
          add_variable(storage, variable, *record.getVariable()).is_in_loop =
              loops_.getLoopFor(step.getParent()) != nullptr;
      }
      if (const auto site = sites_.find(&step); site != sites_.end()) {
        const DILocation* place = own_location(step);
        frame_.map.sites[site->second].innermost =
            innermost_in(place ? place->getScope() : function_.getSubprogram());
      }
    }
  }

  FrameSlot& add_variable(AllocaInst* storage, const clang::VarDecl* variable, const DILocalVariable& debug) {
    FrameSlot slot{.name = debug.getName().str(),
                   .type = prints_.objects().id(variable->getType()),
                   .outer = innermost_in(debug.getScope())};
    const bool is_number = variable->getType()->isArithmeticType() &&
                           !variable->getType()->isEnumeralType() && !escapes(*storage);
    slot.contents = is_number                                         ? FrameContents::number
                    : prints_.objects().describe(variable->getType()) ? FrameContents::typed
                                                                      : FrameContents::unknown;
    slot.identity = debug.isParameter() ? debug.getArg() : hash_of(slot.name);  // A parameter may be renamed.
    const CutDeclaration cut = parts_.declarations.lookup(variable);
    slot.can_initialize = cut.begin && cut.after;
    const std::uint32_t index = add_slot(storage, std::move(slot));
    if (cut.begin && cut.after) frame_.declarations[index] = cut;
    declared_.emplace_back(debug.getScope()->getNonLexicalBlockFileScope(), index);
    return frame_.map.slots[index];
  }

  /// What an instruction does, less all that other edits disturb: its place, and the offsets of fields.
  Hash hash_of_step(const Instruction& step) const {
    const auto* call = dyn_cast<CallBase>(&step);
    const auto is_unnamed = [&](const Value* value) {
      return isa_and_nonnull<AllocaInst>(value) && !slots_.contains(value);
    };
    if (!step.getDebugLoc() || (step.isTerminator() && !call) ||
        isa<GetElementPtrInst, IntrinsicInst>(step) || is_unnamed(getLoadStorePointerOperand(&step)) ||
        (call && call->getCalledOperand()->getName().starts_with("__ara")))
      return 0;
    Hasher hasher;
    hasher.add(call ? unsigned{Instruction::Call} : step.getOpcode());
    if (const auto* comparison = dyn_cast<CmpInst>(&step)) hasher.add(comparison->getPredicate());
    const bool takes_size = call && (call->getCalledOperand()->getName().starts_with("_Zn") ||
                                     call->getCalledOperand()->getName().ends_with("alloc"));
    for (const Value* operand : step.operands()) {
      const auto* global = dyn_cast<GlobalValue>(operand);
      if (StringRef text; global && global->hasLocalLinkage() && getConstantStringInfo(global, text))
        hasher.add(text);
      if (global && !global->hasLocalLinkage()) hasher.add(without_closure_numbers(global->getName()));
      if (const auto* number = dyn_cast<ConstantInt>(operand); number && !takes_size)
        hasher.add(number->getLimitedValue());
      if (const auto* number = dyn_cast<ConstantFP>(operand))
        hasher.add(number->getValue().bitcastToAPInt().getLoBits(64).getLimitedValue());
      if (const auto slot = slots_.find(operand);
          slot != slots_.end() && !frame_.map.slots[slot->second].name.empty())
        hasher.add(frame_.map.slots[slot->second].identity);
    }
    return hasher.value();
  }

  /// The sums of the hashes of all code up to a loop's first block, and up to the end of its last.
  struct Extent {
    Hash begin = 0;
    Hash end = 0;
    Hash past = 0;
    std::uint32_t turn = no_slot;
  };

  /// Fills in the hashes of the sites and of the declarations.
  void hash_code() {
    DenseMap<const BasicBlock*, std::uint32_t> beginnings;
    for (const auto& [slot, cut] : enumerate(frame_.declarations)) {
      if (cut.begin) beginnings[cut.begin] = slot;
    }
    Hash all = 0;
    Hash past = 0;
    std::uint32_t declaring = no_slot;
    for (BasicBlock& block : function_) {
      const Loop* loop = loops_.getLoopFor(&block);
      if (declaring != no_slot && frame_.declarations[declaring].after == &block) declaring = no_slot;
      if (beginnings.contains(&block)) frame_.map.slots[declaring = beginnings[&block]].position = position_;
      if (!parts_.normal.contains(&block)) continue;
      for (const Loop* each = loop; each; each = each->getParentLoop())
        extents_.try_emplace(each, Extent{.begin = all, .past = past});
      for (const Instruction& step : block) {
        if (const auto site = sites_.find(&step); site != sites_.end()) {
          CallSite& described = frame_.map.sites[site->second];
          described.past = loop ? extents_[loop->getOutermostLoop()].past : past;
          described.before = all;
          described.position = position_;
          described.statics = guards_.size();
          described.declaring = declaring;
          described.is_turn = is_turn(cast<CallBase>(step));
          if (described.is_turn && loop) extents_[loop].turn = site->second;
        }
        const Hash hash = hash_of_step(step);
        all += hash;
        if (const DILocation* place = own_location(step)) lines_[place->getLine()] += hash;
        if (declaring == no_slot) past += hash;
        if (declaring != no_slot && !loop) frame_.map.slots[declaring].initializer += hash;
        if (!loop) note_uses(step, declaring);
        ++position_;
      }
      for (const Loop* each = loop; each; each = each->getParentLoop()) extents_[each].end = all;
    }
    extents_[nullptr].end = all;
    for (const auto& [cut, site] : zip(parts_.calls, frame_.map.sites)) place_site(cut, site);
  }

  /// For an instruction that runs only once.
  void note_uses(const Instruction& step, std::uint32_t declaring) {
    for (const Value* operand : step.operands()) {
      if (const auto* global = dyn_cast<GlobalVariable>(operand); global && isa<LoadInst>(step)) {
        if (global->getName().ends_with(guard_suffix)) {
          guards_.insert(global);
        } else {
          frame_.map.constants.emplace_back(hash_of(global->getName()), position_);
        }
      }
      const auto slot = slots_.find(operand);
      if (slot == slots_.end() || slot->second == declaring || !step.getDebugLoc()) continue;
      FrameSlot& used = frame_.map.slots[slot->second];
      if (declaring != no_slot) {
        frame_.map.slots[declaring].reads.push_back(slot->second);
        continue;
      }
      used.first_use = std::min(used.first_use, position_);
      if (isa<StoreInst>(step) && getLoadStorePointerOperand(&step) == operand)
        used.assignments.push_back(position_);
    }
  }

  void place_site(const CutCall& cut, CallSite& site) {
    const CallBase& call = *cut.call;
    const Loop* own = loops_.getLoopFor(call.getParent());
    site.is_turn &= own != nullptr;
    const Extent around = extents_.lookup(site.is_turn ? own->getParentLoop() : own);
    site.loop = around.turn;
    site.after = around.end - (site.is_turn ? extents_[own].end : site.before);
    site.before -= around.begin;
    if (!site.is_turn) site.line = line_of(call);
    for (const Instruction& step : *cut.next) site.line += site.is_turn ? hash_of_step(step) : 0;
    site.callee = Hasher()
                      .add(without_closure_numbers(call.getCalledOperand()->getName()))
                      .add(printed(call.getType()))
                      .value();
  }

  Hash line_of(const Instruction& step) const {
    const DILocation* place = own_location(step);
    return place ? lines_.lookup(place->getLine()) : 0;
  }

  /// The blocks at whose start the temporary holds something that is still to be used. Its first use makes
  /// it.
  DenseSet<const BasicBlock*> blocks_needing(AllocaInst* storage, const Instruction*& first) {
    if (order_.empty()) {
      for (const BasicBlock& block : function_) order_[&block] = order_.size();
    }
    SmallVector<const Instruction*> uses;
    for (const User* user : storage->users()) uses.push_back(cast<Instruction>(user));
    sort(uses, [&](const Instruction* a, const Instruction* b) {
      return a->getParent() == b->getParent() ? a->comesBefore(b)
                                              : order_[a->getParent()] < order_[b->getParent()];
    });
    first = uses.empty() ? nullptr : uses.front();
    DenseSet<const BasicBlock*> making;
    DenseSet<const BasicBlock*> needing;
    SmallVector<const BasicBlock*> open;
    for (const Instruction* use : uses) {
      const auto* store = dyn_cast<StoreInst>(use);
      if (use == first || (store && store->getPointerOperand() == storage &&
                           store->getValueOperand()->getType() == storage->getAllocatedType())) {
        making.insert(use->getParent());
      } else if (!making.contains(use->getParent()) && needing.insert(use->getParent()).second) {
        open.push_back(use->getParent());
      }
    }
    while (!open.empty()) {
      for (const BasicBlock* before : predecessors(open.pop_back_val())) {
        if (!making.contains(before) && needing.insert(before).second) open.push_back(before);
      }
    }
    return needing;
  }

  void add_temporary(AllocaInst* storage) {
    const Instruction* first = nullptr;
    const DenseSet<const BasicBlock*> needing = blocks_needing(storage, first);
    const bool is_lent = escapes(*storage);
    if (needing.empty() && !is_lent &&
        !is_contained(map_range(parts_.calls, std::mem_fn(&CutCall::result)), storage))
      return;
    const auto slot = [&] {
      if (const auto known = slots_.find(storage); known != slots_.end()) return known->second;
      Type* type = storage->getAllocatedType();
      return add_slot(
          storage,
          {.identity = Hasher().add(line_of(*first)).add(type->isStructTy() ? "" : printed(type)).value(),
           .contents = contents_of(type)});
    };
    for (const auto& [cut, site] : zip(parts_.calls, frame_.map.sites)) {
      const auto* invoke = dyn_cast<InvokeInst>(cut.call);
      if (cut.result == storage) {
        site.result = slot();
      } else if (needing.contains(cut.next) || (invoke && needing.contains(invoke->getUnwindDest()))) {
        site.needed.push_back(slot());
      } else if (is_lent && is_contained(cut.call->args(), storage)) {
        site.lent.push_back(slot());
      }
    }
  }

  Function& function_;
  const clang::FunctionDecl* decl_;
  const FrameParts& parts_;
  Fingerprints& prints_;
  LoopInfo loops_;
  MappedFrame frame_;
  DenseMap<const Instruction*, std::size_t> sites_;
  DenseMap<const Value*, std::uint32_t> slots_;
  DenseMap<const BasicBlock*, std::size_t> order_;
  DenseMap<unsigned, Hash> lines_;
  DenseMap<const Loop*, Extent> extents_;  // Null stands for the whole function.
  SmallPtrSet<const Value*, 4> guards_;
  std::uint32_t position_ = 0;
  std::vector<std::pair<const DIScope*, std::uint32_t>> declared_;
  std::uint32_t outermost_ = no_slot;
};

}  // namespace

MappedFrame map_frame(Function& function, const clang::FunctionDecl* decl, const FrameParts& parts,
                      Fingerprints& prints) {
  return FrameMapper(function, decl, parts, prints).run();
}

const clang::VarDecl* own_variable(const AllocaInst& storage, const clang::FunctionDecl* function) {
  const clang::VarDecl* variable = variable_of(storage);
  if (isa_and_nonnull<clang::ImplicitParamDecl>(variable)) return variable;  // `this` is in no function.
  const auto* owner = variable ? dyn_cast<clang::FunctionDecl>(variable->getDeclContext()) : nullptr;
  return owner && owner->getCanonicalDecl() == function->getCanonicalDecl() ? variable : nullptr;
}

}  // namespace ara::worker
