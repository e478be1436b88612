// Passes on the optimiser's remarks.

#pragma once

#include "listener.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>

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
  // If the inliner knew that it is heard, it would go on counting past its threshold, where a bonus
  // can still change its mind. Its remarks arrive all the same.
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return pass != "inline" && wants(pass); }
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
