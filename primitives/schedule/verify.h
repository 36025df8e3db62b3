/* Hands what the primitives have proposed to the entry functions of the kernel. */
#ifndef PRIMITIVES_SCHEDULE_VERIFY_H
#define PRIMITIVES_SCHEDULE_VERIFY_H
#include "primitives/schedule/sites.h"

/* Plans that the nest of these variables takes the iterations of the flat loop in order. */
void plan_tiling(Schedule *s, Id flat, IdList variables);

/* [lifetime] The buffers that are fresh in each iteration of the loop of this variable. */
IdList buffers_fresh_in(const Schedule *s, Id function, Id variable);

typedef enum { KERNEL_DID_NOT_PROVE, KERNEL_RAN_OUT, KERNEL_PROVED } KernelAnswer;

/* What one instruction did to a function. */
typedef struct {
    Rule *rule; /* its entry function, or NULL if the kernel is not to be asked */
    Id before, after;
    Tiles tiling;
    Id owners;
    bool must_commute; /* only its own entry function can accept it */
    bool regroups;
    KernelAnswer answer;
} Change;

/* That of the instruction that has just run. */
Change schedule_change(const Schedule *s, Id before);

typedef struct {
    Deadline deadline;
    bool every_step;       /* no run is longer than one change */
    SizeFixer *size_fixer; /* may be NULL */
    void *context;
} VerifyOptions;

/* [integer] No parameter is empty, and sizes and element counts are bounded. */
Facts function_premises(Schedule *s, Id function, VerifyOptions options);

/* Sets each `answer`. A change is proved alone, or as part of a run. They are of the schedule's
 * current kernel, and each starts from the function that the one before it ends with. */
void changes_verify(Schedule *s, Change *changes, int count, VerifyOptions options);

#endif
