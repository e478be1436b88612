// Counts what each pass leaves, and keeps each instruction with the line that made it.

#pragma once

#include "listener.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ValueMap.h>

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
inline DebugLoc restored(const DILocation *origin) {
  return DILocation::get(origin->getContext(), origin->getLine(), 1, origin->getScope(), origin->getInlinedAt());
}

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
