/* Our own primitives, as an implementation to test. A refusal's reason is the name of its condition. */
#ifndef FUZZ_OURS_H
#define FUZZ_OURS_H
#include "fuzz/lab.h"

/* As `apply` does it, but without the kernel. */
Reply ours_apply(Pool *pool, const Lab *lab, const char *program, const char *trace, Rules rules);

/* What the planners propose, which nothing has checked. If the last step stands only with a proof, an
 * accepted reply has a reason too. A build with TIRPROOF_WAIVABLE goes past the condition `waived`, which may
 * be NULL.
 */
Reply ours_plan(Pool *pool, const Lab *lab, const char *program, const char *trace, const char *waived);

/* Plans the steps likewise; all but the last must be right. A disagreement if the kernel accepts the last, and a run
 * refutes it in the serial meaning. */
Symptom ours_ask_kernel(Pool *pool, const Lab *lab, const Snapshot *snapshot, const char *waived);

#endif
