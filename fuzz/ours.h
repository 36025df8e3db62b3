/* Our own primitives, as an implementation to test. */
#ifndef FUZZ_OURS_H
#define FUZZ_OURS_H
#include "fuzz/lab.h"

/* As `apply` does it, but without the kernel. A refusal's reason is the name of its condition. */
Reply ours_apply(Pool *pool, const Lab *lab, const char *program, const char *trace, Rules rules);

/* Without the checker; and, in a build with TIRPROOF_WAIVABLE, without that condition. */
Reply ours_force(Pool *pool, const Lab *lab, const char *program, const char *trace, const char *condition);

/* Makes the steps likewise; `condition` may be NULL, and all but the last must be right. If the kernel accepts the
 * last, and a run refutes it in the serial meaning, says how. Else NULL. */
const char *ours_contradict_kernel(Pool *pool, const Lab *lab, const char *program, const char *trace,
                                   const char *condition);

#endif
