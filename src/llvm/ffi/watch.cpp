// Runs LLVM's passes, and reports what each has left. The C API has no hook between passes.
//
// This is the other half of watch.rs, which documents the structs.

#include <llvm-c/Core.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/ValueMap.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

template <typename T> struct Slice {
  const T *start;
  size_t length;
  template <typename List> Slice(const List &list) : start(list.data()), length(list.size()) {}
};

struct RawVariable {
  Slice<char> function;
  uint32_t line, values, gaps;
};

struct Merge {
  uint32_t from, into;
};

struct RawSighting {
  Slice<char> pass, file, function;
  Slice<uint32_t> lines, moved, selects;
  Slice<Merge> merges;
  Slice<RawVariable> variables;
  uint32_t unlocated;
  bool is_machine_code;
};

struct RawRemark {
  Slice<char> pass, name, file, function, message;
  uint32_t line;
  bool is_success;
};

struct Listener {
  void *state;
  void (*sighting)(void *, const RawSighting *);
  void (*remark)(void *, const RawRemark *);
  bool (*wants_remarks)(void *, Slice<char> pass);
};

// A location that LLVM has merged from two has line 0 or column 0, and names neither.
uint32_t line_of(const DILocation *location) {
  return location && location->getColumn() ? location->getLine() : 0;
}

// What one function holds, gathered an instruction at a time.
struct Census {
  std::vector<uint32_t> lines, moved, selects;
  std::vector<Merge> merges;
  std::vector<RawVariable> variables;
  DenseMap<const DILocalVariable *, size_t> indices;
  uint32_t unlocated = 0;

  void add_instruction(const DILocation *location) {
    unlocated += !line_of(location);
    for (; location; location = location->getInlinedAt())
      if (uint32_t line = line_of(location))
        lines.push_back(line);
  }

  void add_record(const DILocalVariable *variable, bool has_value) {
    auto [entry, is_new] = indices.try_emplace(variable, variables.size());
    if (is_new)
      variables.push_back({variable->getScope()->getSubprogram()->getName(), variable->getLine(), 0, 0});
    RawVariable &counts = variables[entry->second];
    ++(has_value ? counts.values : counts.gaps);
  }

  hash_code fingerprint() const {
    hash_code hash = hash_combine(hash_combine_range(lines), unlocated);
    for (const RawVariable &variable : variables)
      hash = hash_combine(hash, variable.line, variable.values, variable.gaps);
    return hash;
  }
};

// `origin` with column 1, which says that a real build has lost this location.
DebugLoc restored(const DILocation *origin) {
  return DILocation::get(origin->getContext(), origin->getLine(), 1, origin->getScope(), origin->getInlinedAt());
}

// Counts what each pass leaves, and keeps each instruction with the line that made it.
class Watcher {
  struct Replacements : ValueMapConfig<const Value *> {
    enum { FollowRAUW = false };
    using ExtraData = Watcher *;
    static void onRAUW(Watcher *watcher, const Value *old, const Value *replacement) {
      watcher->note_replacement(cast<Instruction>(old), replacement);
    }
  };

  struct MachineOrigin {
    const DILocation *location;
    // A new instruction may get the address of a deleted one.
    unsigned hash;
  };

  Listener listener;
  // The location that each instruction was first seen with.
  ValueMap<const Value *, const DILocation *, Replacements> origins{this};
  DenseMap<const MachineInstr *, MachineOrigin> machine_origins;
  // For each condition, the location of a branch on it.
  ValueMap<const Value *, const DILocation *> branches;
  // The origins of the instructions that the running pass has replaced, and what by.
  std::vector<std::pair<const DILocation *, WeakTrackingVH>> replaced;
  DenseMap<const DISubprogram *, hash_code> fingerprints;

  void note_replacement(const Instruction *old, const Value *replacement) {
    // To read a variable from a register is not to merge with the code that set it.
    auto *load = dyn_cast<LoadInst>(old);
    if (!load || !isa<AllocaInst>(load->getPointerOperand()->stripInBoundsOffsets()))
      replaced.emplace_back(origins.lookup(old), const_cast<Value *>(replacement));
  }

  // A pass that puts new code before a jump gives it the jump's location.
  bool has_location_of_jump(const Instruction &instruction) const {
    auto *jump = dyn_cast<BranchInst>(instruction.getParent()->getTerminator());
    return jump && jump->isUnconditional() && origins.count(jump) &&
           line_of(jump->getDebugLoc()) == line_of(instruction.getDebugLoc());
  }

  // A new instruction with no location stands for the one that it replaces. A `select` may stand
  // for a branch.
  void adopt(Instruction &instruction, const DILocation *predecessor, Census &census) {
    auto *select = dyn_cast<SelectInst>(&instruction);
    const DILocation *own = instruction.getDebugLoc();
    if (own && has_location_of_jump(instruction))
      instruction.setDebugLoc(DILocation::get(own->getContext(), 0, 0, own->getScope(), own->getInlinedAt()));
    if (select && !predecessor)
      predecessor = branches.lookup(select->getCondition());
    if (predecessor && !line_of(instruction.getDebugLoc())) {
      instruction.setDebugLoc(restored(predecessor));
      census.moved.push_back(predecessor->getLine());
    }
    if (uint32_t line = line_of(instruction.getDebugLoc())) {
      origins[&instruction] = instruction.getDebugLoc();
      if (select)
        census.selects.push_back(line);
    }
  }

  // A pass that moves an instruction takes its location away, or gives it that of the branch above.
  void keep_origin(Instruction &instruction, const DILocation *predecessor, Census &census) {
    const DILocation *origin = origins.lookup(&instruction);
    if (!origin) {
      adopt(instruction, predecessor, census);
    } else if (line_of(instruction.getDebugLoc()) != origin->getLine()) {
      instruction.setDebugLoc(restored(origin));
      census.moved.push_back(origin->getLine());
    }
    auto *branch = dyn_cast<BranchInst>(&instruction);
    if (branch && branch->isConditional() && isa<Instruction>(branch->getCondition()) && origins.count(branch))
      branches[branch->getCondition()] = origins.lookup(branch);
  }

  void keep_origin(MachineInstr &instruction, Census &census) {
    if (line_of(instruction.getDebugLoc()))
      return;
    MachineOrigin origin = machine_origins.lookup(&instruction);
    if (origin.location && origin.hash == MachineInstrExpressionTrait::getHashValue(&instruction)) {
      instruction.setDebugLoc(restored(origin.location));
      census.moved.push_back(origin.location->getLine());
    }
  }

  void report(StringRef pass, const DISubprogram &function, Census &census, bool is_machine_code) {
    llvm::sort(census.lines);
    census.lines.erase(llvm::unique(census.lines), census.lines.end());
    hash_code fingerprint = census.fingerprint();
    bool has_changed = std::exchange(fingerprints[&function], fingerprint) != fingerprint;
    if (!has_changed && census.moved.empty() && census.selects.empty())
      return;
    RawSighting sighting{pass,           function.getFilename(), function.getName(), census.lines,
                         census.moved,   census.selects,         census.merges,      census.variables,
                         census.unlocated, is_machine_code};
    listener.sighting(listener.state, &sighting);
  }

public:
  explicit Watcher(const Listener &listener) : listener(listener) {}

  void look(StringRef pass, Function &function) {
    if (!function.getSubprogram() || function.isDeclaration())
      return;
    DenseMap<const Value *, const DILocation *> predecessors;
    for (auto &[origin, replacement] : replaced)
      predecessors.try_emplace(replacement, origin);
    Census census;
    for (Instruction &instruction : instructions(function)) {
      if (!isa<PHINode>(instruction)) {
        keep_origin(instruction, predecessors.lookup(&instruction), census);
        census.add_instruction(instruction.getDebugLoc());
      }
      for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
        bool is_in_memory = record.isDbgAssign() && !record.isKillAddress();
        census.add_record(record.getVariable(), is_in_memory || !record.isKillLocation());
      }
    }
    for (auto &[origin, replacement] : replaced)
      if (const DILocation *survivor = replacement ? origins.lookup(replacement) : nullptr)
        census.merges.push_back({origin->getLine(), survivor->getLine()});
    report(pass, *function.getSubprogram(), census, false);
  }

  void look(StringRef pass, MachineFunction &function) {
    const DISubprogram *subprogram = function.getFunction().getSubprogram();
    if (!subprogram)
      return;
    Census census;
    for (const auto &slot : function.getVariableDbgInfo())
      census.add_record(slot.Var, true);
    for (MachineBasicBlock &block : function)
      for (MachineInstr &instruction : block)
        if (instruction.isDebugValueLike()) {
          census.add_record(instruction.getDebugVariable(), !instruction.isUndefDebugValue());
        } else if (!instruction.isMetaInstruction()) {
          keep_origin(instruction, census);
          census.add_instruction(instruction.getDebugLoc());
        }
    machine_origins.clear();
    report(pass, *subprogram, census, true);
  }

  // The next pass may move instructions.
  void note_origins(const MachineFunction &function) {
    for (const MachineBasicBlock &block : function)
      for (const MachineInstr &instruction : block)
        if (!instruction.isMetaInstruction() && line_of(instruction.getDebugLoc()))
          machine_origins[&instruction] = {instruction.getDebugLoc(),
                                           MachineInstrExpressionTrait::getHashValue(&instruction)};
  }

  void end_pass() { replaced.clear(); }
};

// Passes on the optimiser's remarks.
class RemarkHandler : public DiagnosticHandler {
  Listener listener;
  // For each block in a loop, the line of that loop's test. LLVM puts a remark about a loop on the
  // jump into it, which may belong to any line above.
  DenseMap<const BasicBlock *, uint32_t> loop_lines;

  bool wants(StringRef pass) const { return listener.wants_remarks(listener.state, pass); }

  static uint32_t line_of_test(const Loop &loop) {
    SmallVector<BasicBlock *> exits;
    loop.getExitingBlocks(exits);
    if (BasicBlock *latch = loop.getLoopLatch(); latch && loop.isLoopExiting(latch))
      exits.insert(exits.begin(), latch);
    for (const BasicBlock *block : exits)
      if (uint32_t line = line_of(block->getTerminator()->getDebugLoc()))
        return line;
    return 0;
  }

public:
  RemarkHandler(const Listener &listener, const DiagnosticHandler &previous) : listener(listener) {
    DiagHandlerCallback = previous.DiagHandlerCallback;
    DiagnosticContext = previous.DiagnosticContext;
  }

  void note_loop(const Loop &loop) {
    uint32_t line = line_of_test(loop);
    for (const BasicBlock *block : loop.blocks())
      loop_lines[block] = line;
    if (const BasicBlock *preheader = loop.getLoopPreheader())
      loop_lines.try_emplace(preheader, line);
  }

  void note_loops(Function &function) {
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    for (const Loop *loop : loops.getLoopsInPreorder())
      note_loop(*loop);
  }

  void forget_loops() { loop_lines.clear(); }

  bool isAnyRemarkEnabled() const override { return true; }
  bool isAnalysisRemarkEnabled(StringRef pass) const override { return wants(pass); }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return wants(pass); }
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return wants(pass); }

  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    auto *remark = dyn_cast<DiagnosticInfoIROptimization>(&diagnostic);
    if (!remark)
      return DiagnosticHandler::handleDiagnostics(diagnostic);
    const DISubprogram *function = remark->getFunction().getSubprogram();
    if (!function || !wants(remark->getPassName()))
      return true;
    uint32_t own_line = remark->getLocation().getColumn() ? remark->getLocation().getLine() : 0;
    std::string message = remark->getMsg();
    RawRemark raw{remark->getPassName(), remark->getRemarkName(), function->getFilename(),
                  function->getName(),   message, loop_lines.lookup_or(remark->getCodeRegion(), own_line),
                  remark->isPassed()};
    listener.remark(listener.state, &raw);
    return true;
  }
};

// The functions that a pass over `unit` may change. A pass may also delete them.
SmallVector<WeakVH, 1> functions_of(const Any &unit) {
  SmallVector<WeakVH, 1> functions;
  auto add = [&](const Function &function) { functions.emplace_back(const_cast<Function *>(&function)); };
  if (auto *function = any_cast<const Function *>(&unit))
    add(**function);
  else if (auto *loop = any_cast<const Loop *>(&unit))
    add(*(*loop)->getHeader()->getParent());
  else if (auto *module = any_cast<const Module *>(&unit))
    llvm::for_each(**module, add);
  else if (auto *cycle = any_cast<const LazyCallGraph::SCC *>(&unit))
    for (const LazyCallGraph::Node &node : **cycle)
      add(node.getFunction());
  return functions;
}

// Follows one pass of the code generator, and changes no code.
class Lookout : public FunctionPass {
  Watcher &watcher;
  MachineModuleInfo &machine_code;
  std::string pass;
  bool precedes_moves;

public:
  static inline char ID = 0;

  Lookout(Watcher &watcher, MachineModuleInfo &machine_code, std::string pass, bool precedes_moves)
      : FunctionPass(ID), watcher(watcher), machine_code(machine_code), pass(std::move(pass)),
        precedes_moves(precedes_moves) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override { usage.setPreservesAll(); }

  bool runOnFunction(Function &function) override {
    MachineFunction *selected = machine_code.getMachineFunction(function);
    if (selected && !selected->empty())
      watcher.look(pass, *selected);
    else
      watcher.look(pass, function);
    watcher.end_pass();
    if (selected && precedes_moves)
      watcher.note_origins(*selected);
    return false;
  }
};

// Puts a lookout between each two passes, but not into a run of loop passes, which it would split.
class WatchedPasses : public legacy::PassManager {
  Watcher &watcher;
  MachineModuleInfo &machine_code;
  std::string latest;
  bool is_in_loop_passes = false;

  static bool moves_instructions(const Pass &pass) {
    return is_contained({&EarlyMachineLICMID, &MachineLICMID, &MachineSinkingLegacyID, &PostRAMachineSinkingID},
                        pass.getPassID());
  }

public:
  WatchedPasses(Watcher &watcher, MachineModuleInfo &machine_code)
      : watcher(watcher), machine_code(machine_code) {}

  void add(Pass *pass) override {
    if (!pass->getAsImmutablePass()) {
      bool is_loop_pass = pass->getPassKind() == PT_Loop;
      if (!latest.empty() && !(is_loop_pass && is_in_loop_passes))
        PassManager::add(new Lookout(watcher, machine_code, latest, moves_instructions(*pass)));
      latest = pass->getPassName();
      is_in_loop_passes = is_loop_pass;
    }
    PassManager::add(pass);
  }
};

} // namespace

extern "C" void kaleidoc_reset_options() { cl::ResetAllOptionOccurrences(); }

// As `LLVMRunPasses`. Gives null, or an error.
extern "C" LLVMErrorRef kaleidoc_watch_passes(LLVMModuleRef module_ref, TargetMachine *machine,
                                              const char *pipeline, bool grows_loops,
                                              const Listener *listener) {
  Module &module = *unwrap(module_ref);
  LLVMContext &context = module.getContext();
  Watcher watcher(*listener);
  for (Function &function : module)
    watcher.look("", function);

  std::unique_ptr<DiagnosticHandler> previous = context.getDiagnosticHandler();
  auto handler = std::make_unique<RemarkHandler>(*listener, *previous);
  RemarkHandler &remarks = *handler;
  context.setDiagnosticHandler(std::move(handler));

  // Passes nest, and only the innermost changes anything.
  SmallVector<WeakVH, 1> subjects;
  auto after_pass = [&](StringRef pass, const PreservedAnalyses &preserved) {
    if (!preserved.areAllPreserved())
      for (WeakVH &function : subjects)
        if (function)
          watcher.look(pass, *cast<Function>(function));
    subjects.clear();
    watcher.end_pass();
    remarks.forget_loops();
  };
  PassInstrumentationCallbacks callbacks;
  callbacks.registerBeforeNonSkippedPassCallback([&](StringRef pass, Any unit) {
    subjects = functions_of(unit);
    if (auto *loop = any_cast<const Loop *>(&unit))
      remarks.note_loop(**loop);
    else if (pass == "LoopVectorizePass" || pass == "LoopUnrollPass")
      remarks.note_loops(*cast<Function>(subjects.front()));
  });
  callbacks.registerAfterPassCallback(
      [&](StringRef pass, Any, const PreservedAnalyses &preserved) { after_pass(pass, preserved); });
  callbacks.registerAfterPassInvalidatedCallback(after_pass);

  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = tuning.LoopUnrolling = grows_loops;
  PassBuilder builder(machine, tuning, std::nullopt, &callbacks);
  LoopAnalysisManager loop_analyses;
  FunctionAnalysisManager function_analyses;
  CGSCCAnalysisManager cycle_analyses;
  ModuleAnalysisManager module_analyses;
  builder.registerLoopAnalyses(loop_analyses);
  builder.registerFunctionAnalyses(function_analyses);
  builder.registerCGSCCAnalyses(cycle_analyses);
  builder.registerModuleAnalyses(module_analyses);
  builder.crossRegisterProxies(loop_analyses, function_analyses, cycle_analyses, module_analyses);
  // These come after ours, so that what `-print-changed` writes has the restored locations.
  StandardInstrumentations standard(context, false);
  standard.registerCallbacks(callbacks, &module_analyses);

  ModulePassManager passes;
  Error error = builder.parsePassPipeline(passes, pipeline);
  if (!error)
    passes.run(module, module_analyses);
  context.setDiagnosticHandler(std::move(previous));
  return wrap(std::move(error));
}

// Reports the module as it is, as the work of `pass`.
extern "C" void kaleidoc_watch_module(LLVMModuleRef module, const char *pass, const Listener *listener) {
  Watcher watcher(*listener);
  for (Function &function : *unwrap(module))
    watcher.look(pass, function);
}

// As `LLVMTargetMachineEmitToMemoryBuffer`, for assembly. Gives null if the target has none.
extern "C" LLVMMemoryBufferRef kaleidoc_watch_code_generation(LLVMModuleRef module, TargetMachine *machine,
                                                              const Listener *listener) {
  Watcher watcher(*listener);
  SmallString<0> text;
  raw_svector_ostream stream(text);
  {
    // The passes own this, and write the last of the text when they are destroyed.
    auto *machine_code = new MachineModuleInfoWrapperPass(machine);
    WatchedPasses passes(watcher, machine_code->getMMI());
    if (machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile, true, machine_code))
      return nullptr;
    passes.run(*unwrap(module));
  }
  return LLVMCreateMemoryBufferWithMemoryRangeCopy(text.data(), text.size(), "");
}
