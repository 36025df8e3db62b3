/* Reads TVMScript. Input is parsed, never executed. */
#ifndef SPEC_READER_H
#define SPEC_READER_H
#include "spec/ir.h"
#include "spec/texts.h"

typedef enum { READ_OK, READ_INVALID, READ_UNSUPPORTED } ReadStatus;

typedef struct {
    ReadStatus status;
    Position at;
    const char *message; /* names the cause, or the construct that has no meaning yet */
} Diagnostic;

typedef struct {
    const char *name;
    Id function; /* NIL if it holds an unsupported construct */
    /* If it holds vectors, pointers, calls or `while`: the function as in the text, which is what to print
     * and to analyse. `function` is then its expansion, which only the engines can use. Else NIL. */
    Id written;
    Diagnostic unsupported;
    /* Equal for two kernels only if they are the same program but for inert attributes. Needed, and set,
     * only when both are NIL; functions_same answers for the others. */
    const char *fingerprint;

    Texts externals;         /* the functions without a meaning that it calls */
    Texts described;         /* the intrinsics that it takes by their descriptions */
    Texts unshifted;         /* the buffers whose open offset it takes for 0 */
    bool has_unordered_sums; /* of floats, by hardware that may add in any order */
    bool has_events;         /* the last parameter of `function` is then the record of its impure calls */
} Kernel;

static inline Id kernel_as_written(const Kernel *kernel)
{
    return kernel->written != NIL ? kernel->written : kernel->function;
}

typedef struct {
    Ir *ir;
    const char *text; /* what positions refer to */
    bool is_module;
    ARRAY(Kernel) kernels;
    Diagnostic error; /* READ_OK unless the file as a whole cannot be read */
} Module;

Module *module_read(Pool *pool, const char *text, size_t length);

/* The same, where `intrinsics` is NULL or the text of a module that intrinsics_check accepts. */
Module *module_read_with(Pool *pool, const char *text, size_t length, const char *intrinsics);

/* Such a text, as it is written, appended to the IR of another module. */
const Module *intrinsics_read(Pool *pool, Ir *ir, const char *text);

/* Whether each function NAME_impl has a description NAME_desc with the same buffers. */
Diagnostic intrinsics_check(Pool *pool, const Module *module);

/* One expression over the parameters and sizes of `function`, appended to its IR. NIL on an error. */
Id expression_read(Ir *ir, Id function, const char *text, Diagnostic *error);

/* Line `line` of the text, without its ending. */
const char *source_line(Pool *pool, const char *text, int line);

#endif
