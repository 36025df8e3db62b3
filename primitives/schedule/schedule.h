/* A schedule in progress, and the one way for an instruction to fail. */
#ifndef PRIMITIVES_SCHEDULE_SCHEDULE_H
#define PRIMITIVES_SCHEDULE_SCHEDULE_H
#include "primitives/kernel/rules.h"
#include "primitives/replay.h"
#include "spec/forms.h"
#include "spec/layout.h"
#include "spec/lookup.h"

#include <setjmp.h>

typedef struct Schedule Schedule;
typedef struct Site Site;
typedef ARRAY(Id) IdList;

typedef enum {
    HANDLE_BLOCK,   /* value: the number of its name's text, which no other block has */
    HANDLE_LOOP,    /* value: its variable */
    HANDLE_INTEGER, /* a sample */
    HANDLE_NONE,    /* a sample that leaves a factor open */
    HANDLE_ROOT,    /* in place of a loop: leave the block where it is */
    HANDLE_INLINE   /* in place of a loop: inline the block */
} HandleKind;

/* What an instruction gives back. A loop or a block keeps its handle for as long as rewrites keep that value.
 */
typedef struct {
    HandleKind kind;
    int64_t value;
    int kernel;
} Handle;
typedef ARRAY(Handle) Handles;

typedef struct {
    const char *name; /* in Python: "cache_read" */
    const char *kind; /* in JSON: "CacheRead" */
    /* Python's parameters, in order; "*loops" takes any number of arguments. Then the same names in the
     * JSON's order, inputs before attributes, where that differs. */
    const char *parameters, *json_parameters;
    void (*run)(Schedule *s);
    Rule *rule;           /* if it is sound: the entry function that is asked about what `run` proposes */
    bool gives_list;      /* Python gets a list, even of one result */
    bool follows_regions; /* how many results it gives depends on declared regions, where ours may say more */
    bool regroups;        /* the dataflow rule can follow only one such step at a time */
    bool adds_concurrency; /* its result is checked for races too */
    bool promises_nothing; /* its result is not compared with its input */
} Primitive;

typedef struct {
    const char *name;
    Handles handles;
    bool is_list;
} NamedResult;

/* How large a node is, with all that it holds. */
typedef struct {
    int depth, loops;
    double size;
} Bulk;

struct Schedule {
    Ir *ir;
    Pool *kept; /* lasts as long as the schedule */
    Pool *pool; /* lasts for one instruction */
    Deadline deadline;

    const Module *original, *intrinsics;
    Module *module; /* its kernels are the current ones */
    int kernel;     /* the one that `root` is of; resolving a handle may change it */
    int worked_on;  /* the one in which names are looked up, or -1 */
    Site *root;
    Lookup names; /* to 1 + an index into `named` */
    ARRAY(NamedResult) named;
    Layouts layouts;  /* of the parameters that have been re-laid, in order */
    ARRAY(Bulk) bulk; /* by node */

    /* The instruction in progress */
    const Primitive *primitive;
    ARRAY(Argument) arguments; /* each with its keyword */
    Handles results;
    struct Algebra *algebra;
    Lookup domains;     /* from a loop's or a block's variable to its OP_RANGE */
    Position subject;   /* of its first loop or block */
    Refusal doubt;      /* see refuse_unless_proved */
    const char *waived; /* a condition that the audit's build goes past, or NULL */
    Tiles tiling;       /* for the rule */
    Id owners;          /* likewise */
    jmp_buf escape;
    Refusal refusal;
};

/* A schedule on a copy of the module. */
Schedule *schedule_new(Pool *pool, const Module *module, Deadline deadline);

/* Runs one instruction, unchecked. If it fails, the programs are as they were. */
Refusal schedule_step(Schedule *s, const Instruction *instruction);

/* Makes this kernel the current one. */
void schedule_select(Schedule *s, int kernel);
Id schedule_function(const Schedule *s);

/* These end the instruction. `condition` is "positive" for split.positive; `site` may be NULL. */
_Noreturn void refuse(Schedule *s, const Site *site, const char *condition, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
_Noreturn void schedule_stop(Schedule *s, ReplayStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#ifdef TIRPROOF_WAIVABLE /* only for `make waivable` */
#include <string.h>
#define refuse(s, site, condition, ...)                                                                      \
    ((s)->waived && !strcmp((s)->waived, condition) ? (void)0 : refuse(s, site, condition, __VA_ARGS__))
#endif

/* For a side condition that could not be shown: the instruction goes on, and is refused by this name, with
 * the checker's witness, unless the kernel or the checker proves its result. */
void refuse_unless_proved(Schedule *s, const Site *site, const char *condition, const char *message);

/* Makes earlier results follow a block that got a new name, or a loop that got a new variable. */
void handles_retarget(Schedule *s, HandleKind kind, int64_t old, int64_t value);

/* Each adds one result. */
void give_block(Schedule *s, int64_t name);
void give_loop(Schedule *s, Id variable);
void give_handle(Schedule *s, HandleKind kind, int64_t value);

#endif
