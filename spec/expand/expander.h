/* What the parts of the expansion share. They take nodes as written, and give expanded ones. */
#ifndef SPEC_EXPAND_EXPANDER_H
#define SPEC_EXPAND_EXPANDER_H
#include "spec/expand/expand.h"
#include "spec/script/context.h"

typedef struct {
    Reader *r; /* makes nodes within the limits, and leaves on an error */
    Ir *ir;
    Kernel *kernel;
    const Module *intrinsics;
    Position at; /* of what is being expanded */
    Id block;    /* the innermost around it */
    int loop_depth;

    Lookup is_bound;    /* by variable or buffer */
    Lookup window_of;   /* by a variable that stands for a window's stride or offset */
    Lookup region_of;   /* by window */
    Lookup replacement; /* by buffer, by vector variable (a buffer), or by impure call (its result) */
    Lookup definition;  /* by mutable scalar: the value, as written, that stands for it */
    Lookup first_use;   /* by the buffer that holds fragments: the call that gives their shape and layout */
    Id events;          /* the buffer that records the impure calls, once there is one */
} Expander;

/* build.c. Arithmetic matches its operands' types and folds constants, as TVM's operators do. */
int *expander_entry(Expander *x, Lookup *lookup, Id node);
_Noreturn void expander_refuse(Expander *x, const char *construct);
void names_add(Expander *x, Texts *names, const char *name);
Dtype node_type(const Expander *x, Id id);
int node_lanes(const Expander *x, Id id);
Id argument_at(const Expander *x, Id call, int place);
bool is_integer_literal(const Expander *x, Id id, int64_t value);
Id build(Expander *x, Node node); /* at the current position */
Id build_integer(Expander *x, Dtype type, int64_t value);
Id build_index(Expander *x, int64_t value);
Id build_cast(Expander *x, Dtype type, Id operand);
Id build_binary(Expander *x, Op op, Id left, Id right);
Id build_by(Expander *x, Op op, Id left, int64_t right);
Id build_scaled_sum(Expander *x, Id high, Id scale, Id low);
Id build_select(Expander *x, Id condition, Id then, Id otherwise);
Id build_math(Expander *x, MathFunction function, Dtype type, Id first, Id second);
Id build_also(Expander *x, Id unused, Id value); /* evaluates both */
Id build_variable(Expander *x, const char *name, Dtype type);
Id build_buffer(Expander *x, const char *name, Dtype type, int64_t length, const char *scope);
Id build_load(Expander *x, Id buffer, const Id *indices);
Id build_store(Expander *x, Id load, Id value);
Id build_loop(Expander *x, Id variable, Id extent, Id body);
Id build_then(Expander *x, Id first, Id second);
Id build_fault(Expander *x, const char *message);
Id build_check(Expander *x, Id condition, const char *message);

/* lanes.c. `lane` is an expanded index. */
Id expand_lane(Expander *x, Id id, Id lane);
Id expand_scalar(Expander *x, Id id); /* or a range, a region, or a list of those */
Id expand_index(Expander *x, Id id);  /* as an int64 */
Id expand_buffer(Expander *x, Id buffer);
Id expand_cell(Expander *x, Id access, Id lane); /* a load of the cell that a load or a store names */
Id defined_value(Expander *x, Id id);            /* sees through Expander.definition */

/* bits.c */
Id expand_piece(Expander *x, Id id, Dtype type, Id place); /* with its bits cut into pieces of that type */

/* arithmetic.c: both give NIL for what they do not know. */
Id expand_arithmetic(Expander *x, Id call, Id lane);
Id expand_dot_update(Expander *x, Id store, Id lane);

/* stores.c */
Id expand_store(Expander *x, Id store);
bool reads_storage(Expander *x, Id id, Id storage);
bool loads_stored_cell(Expander *x, Id id, Id store);

/* layout.c */
typedef struct {
    Id buffer; /* as written: a storage or a window */
    Id offset; /* as written, from the start of the storage; NIL for 0 */
    Id cell;   /* instead of an offset: a load, as written */
    bool reads, writes, is_bare;
} Pointer;

Id storage_of(Expander *x, Id buffer);
Id layout_stride(Expander *x, Id buffer, int axis);
Id layout_offset(Expander *x, Id buffer, const Id *indices); /* NULL for its first cell */
Id layout_cell(Expander *x, Id buffer, Id offset);           /* a load from the storage */
Id layout_variable(Expander *x, Id variable);
void window_enter(Expander *x, Id match);
bool names_offset(Expander *x, Id id, Id buffer);
bool names_row_stride(Expander *x, Id id, Id buffer);
bool pointer_read(Expander *x, Id id, Pointer *pointer);
Id pointer_offset(Expander *x, Pointer pointer);

/* wmma.c */
void fragments_survey(Expander *x, Id statements);
bool is_fragment_call(const Expander *x, Id id);
Id expand_fragment_call(Expander *x, Id call);

/* externals.c */
const char *external_name(const Expander *x, Id call);
bool is_pure_call(const Expander *x, Id id);
bool is_impure_call(const Expander *x, Id id);
bool holds_event(const Expander *x, Id id);
Id expand_pure_call(Expander *x, Id call, Id lane);
/* A statement that makes the expression's impure call, or NIL. `around` is the expression, or its store. */
Id expand_events(Expander *x, Id expression, Id around);

/* descriptions.c: the block's body, as its intrinsic's description has it if it is one. Not yet expanded. */
Id described_body(Expander *x, Block block);

#endif
