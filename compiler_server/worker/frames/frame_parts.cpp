#include "compiler_server/worker/frames/frame_parts.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include "runtime/base/support/demangle.hpp"
#include "runtime/protocol/program.hpp"

namespace ara::worker {
using namespace llvm;

namespace {

AllocaInst* add_alloca(Function& function, Type* type) {
  return IRBuilder<>(&function.getEntryBlock().front()).CreateAlloca(type);
}

/// Replaces each use with a value that is made just before it.
void make_at_uses(Value& value, function_ref<Instruction*()> make) {
  for (Use* use : to_vector(make_pointer_range(value.uses()))) {
    auto* user = cast<Instruction>(use->getUser());
    Instruction* made = make();
    made->insertBefore(user->getIterator());
    made->setDebugLoc(user->getDebugLoc());
    use->set(made);
  }
}

void load_at_uses(Value& value, AllocaInst* storage) {
  make_at_uses(value, [&] { return new LoadInst(value.getType(), storage, "", false, storage->getAlign()); });
}

/// `this` is loaded once by Clang, but may change when its object moves. And an address inside an alloca
/// would hide that the alloca is in use.
void repeat_cheap_values(Function& function) {
  for (Instruction* step : to_vector(make_pointer_range(instructions(function)))) {
    if (!isa<LoadInst, GetElementPtrInst>(step)) continue;
    const auto* storage = dyn_cast<AllocaInst>(step->getOperand(0));
    if (!storage) continue;
    const auto* address = dyn_cast<GetElementPtrInst>(step);
    if (address ? !address->hasAllConstantIndices()
                : !isa_and_nonnull<clang::ImplicitParamDecl>(variable_of(*storage)))
      continue;
    make_at_uses(*step, [&] { return step->clone(); });
    if (!step->isUsedByMetadata()) step->eraseFromParent();
  }
}

void store_hidden_arguments(Function& function, FrameParts& parts) {
  for (Argument& argument : function.args()) {
    const auto is_spill = [&](const User* user) {
      const auto* store = dyn_cast<StoreInst>(user);
      return store && store->getValueOperand() == &argument && !store->getDebugLoc();
    };
    if (!argument.use_empty() && all_of(argument.users(), is_spill) && !argument.hasStructRetAttr()) continue;
    AllocaInst* storage = add_alloca(function, argument.getType());
    load_at_uses(argument, storage);
    IRBuilder<>(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
        .CreateStore(&argument, storage)
        ->setDebugLoc({});
    parts.hidden[storage] = "argument " + std::to_string(argument.getArgNo());
  }
  for (BasicBlock& block : function) {
    const auto* exit = dyn_cast<ReturnInst>(block.getTerminator());
    const auto* load = exit ? dyn_cast_or_null<LoadInst>(exit->getReturnValue()) : nullptr;
    const auto* result = load ? dyn_cast<AllocaInst>(load->getPointerOperand()) : nullptr;
    if (result && !variable_of(*result)) parts.hidden[result] = "result";
  }
}

void mark_turns(Function& function) {
  const LoopInfo loops{DominatorTree(function)};
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    BasicBlock* header = loop->getHeader();
    if (header->isEHPad() ||
        none_of(loop->blocks(), [](const BasicBlock* block) { return any_of(*block, is_call_site); }))
      continue;
    const auto placed = find_if(*header, [](const Instruction& step) {
      return step.getDebugLoc() && step.getDebugLoc().getLine() != 0;
    });
    const FunctionCallee marker =
        function.getParent()->getOrInsertFunction(turn_marker, Type::getVoidTy(function.getContext()));
    CallInst::Create(marker, "", header->getFirstInsertionPt())
        ->setDebugLoc(placed != header->end() ? placed->getDebugLoc() : loop->getStartLoc());
  }
}

DenseSet<const BasicBlock*> normal_blocks(Function& function) {
  DenseSet<const BasicBlock*> reached{&function.getEntryBlock()};
  for (SmallVector<const BasicBlock*> open{&function.getEntryBlock()}; !open.empty();) {
    for (const BasicBlock* next : successors(open.pop_back_val())) {
      if (!next->isEHPad() && reached.insert(next).second) open.push_back(next);
    }
  }
  return reached;
}

/// A result that nothing uses is stored too, in `unused`, since an edit may use it.
CutCall cut_after(CallBase* call, DenseMap<Type*, AllocaInst*>& unused) {
  CutCall cut{call};
  if (auto* invoke = dyn_cast<InvokeInst>(call)) {
    BasicBlock* after = invoke->getNormalDest();
    cut.returned =
        BasicBlock::Create(call->getContext(), "", call->getFunction(), call->getParent()->getNextNode());
    BranchInst::Create(after, cut.returned);
    invoke->setNormalDest(cut.returned);
  } else {
    cut.returned = call->getParent()->splitBasicBlock(call->getNextNode());
  }
  cut.next = cut.returned->splitBasicBlock(cut.returned->begin());
  cut.returned->getTerminator()->setDebugLoc(call->getDebugLoc());
  if (call->getType()->isVoidTy()) return cut;
  AllocaInst*& storage = call->use_empty() ? unused[call->getType()] : cut.result;
  if (!storage) storage = add_alloca(*call->getFunction(), call->getType());
  cut.result = storage;
  load_at_uses(*call, cut.result);
  IRBuilder<>(cut.returned->getTerminator()).CreateStore(call, cut.result);
  return cut;
}

void cut_at_markers(Function& function, const DeclarationMarkers& markers, FrameParts& parts) {
  for (AllocaInst* storage : allocas_of(function)) {
    const DeclarationMarker marker = markers.find(variable_of(*storage));
    if (!marker.variable) continue;
    for (User* user : to_vector(storage->users())) {
      auto* store = cast<Instruction>(user);
      CutDeclaration& declaration = parts.declarations[marker.variable];
      (marker.is_end ? declaration.after : declaration.begin) = store->getParent()->splitBasicBlock(store);
      store->eraseFromParent();
    }
    storage->eraseFromParent();
  }
}

}  // namespace

bool is_call_site(const Instruction& step) {
  const auto* call = dyn_cast<CallBase>(&step);
  if (!call || isa<IntrinsicInst>(call) || call->isInlineAsm()) return false;
  const StringRef name = call->getCalledOperand()->getName();
  if (name.starts_with("__")) return name == StringRef(frame_hook) || name == turn_marker;
  const bool may_block = name.contains("wait") || name.contains("acquire");
  return !is_standard_symbol(name) || may_block || !call->doesNotThrow();
}

FrameParts cut_function(Function& function, const DeclarationMarkers& markers) {
  FrameParts parts;
  const auto all_steps = [&] { return to_vector(make_pointer_range(instructions(function))); };
  for (Instruction* step : all_steps()) {
    if (auto* merge = dyn_cast<PHINode>(step)) DemotePHIToStack(merge);
  }
  repeat_cheap_values(function);
  store_hidden_arguments(function, parts);
  mark_turns(function);

  const DenseSet<const BasicBlock*> normal = normal_blocks(function);
  SmallVector<Instruction*> calls = all_steps();
  erase_if(calls,
           [&](Instruction* step) { return !is_call_site(*step) || !normal.contains(step->getParent()); });
  DenseMap<Type*, AllocaInst*> unused_results;
  for (Instruction* call : calls) parts.calls.push_back(cut_after(cast<CallBase>(call), unused_results));
  cut_at_markers(function, markers, parts);

  const DenseSet<Instruction*> sites(from_range, calls);
  for (Instruction* step : all_steps()) {
    if (!isa<AllocaInst>(step) && !sites.contains(step) && step->isUsedOutsideOfBlock(step->getParent()))
      DemoteRegToStack(*step);
  }
  parts.normal = normal_blocks(function);
  return parts;
}

std::vector<AllocaInst*> allocas_of(Function& function) {
  std::vector<AllocaInst*> allocas;
  for (Instruction& step : function.getEntryBlock()) {
    if (auto* storage = dyn_cast<AllocaInst>(&step)) allocas.push_back(storage);
  }
  return allocas;
}

}  // namespace ara::worker
