// What is reported to Rust. watch.rs has the same structs, and documents them.

#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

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
inline uint32_t line_of(const DILocation *location) {
  return location && location->getColumn() ? location->getLine() : 0;
}
