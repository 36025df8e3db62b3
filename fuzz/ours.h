/* Our own primitives, as an implementation to test. A refusal's reason is the name of its condition. */
#ifndef FUZZ_OURS_H
#define FUZZ_OURS_H
#include "fuzz/lab.h"

/* As `apply` does it. */
Reply ours_apply(Pool *pool, const Lab *lab, const char *program, const char *trace, Rules rules);

/* What the planners propose, which nothing has checked. If the last step stands only with a proof, an
 * accepted reply has a reason too. A build with TIRPROOF_WAIVABLE goes past the condition `waived`, which may
 * be NULL.
 */
Reply ours_plan(Pool *pool, const Lab *lab, const char *program, const char *trace, const char *waived);

#endif
