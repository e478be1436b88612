// <cpuid.h> and <unwind.h>.
#include <cpuid.h>
#include <stdio.h>
#include <unwind.h>

static _Unwind_Reason_Code count(struct _Unwind_Context *context, void *frames) {
  *(int *)frames += _Unwind_GetIP(context) != 0;
  return _URC_NO_REASON;
}

int main(void) {
  unsigned a, b, c, d, maker;
  int found = __get_cpuid(1, &a, &b, &c, &d);
  printf("%d %d %d\n", found, (d & bit_SSE2) != 0, __get_cpuid_count(0x3fffffff, 0, &a, &b, &c, &d));
  unsigned highest = __get_cpuid_max(0, &maker);
  printf("%u %d %d\n", highest, maker == signature_INTEL_ebx, maker == signature_AMD_ebx);
  int frames = 0;
  int reason = _Unwind_Backtrace(count, &frames);
  printf("%d %d %zu\n", reason, frames, sizeof(struct _Unwind_Exception));
}
