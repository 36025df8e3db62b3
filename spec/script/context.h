/* What the parts of the TVMScript reader share.
 *
 * Like TVM's parser, the reader gives each piece of syntax a Python value, which may hold IR. It does no more
 * than arithmetic on constants and calls of the builder functions that it knows. An error jumps to the caller
 * of script_attempt; pools make that safe. */
#ifndef SPEC_SCRIPT_CONTEXT_H
#define SPEC_SCRIPT_CONTEXT_H
#include <setjmp.h>

#include "spec/forms.h"
#include "spec/lookup.h"
#include "spec/operators.h"
#include "spec/script/syntax.h"

/* Nodes in one expression or function, a shared one counted each time it is used. */
enum { MAX_EXPANDED_NODES = 1 << 22 };

typedef enum {
    VALUE_NONE, /* also an argument left out */
    VALUE_BOOL, /* integer */
    VALUE_INT,  /* integer */
    VALUE_FLOAT,
    VALUE_STRING,
    VALUE_TUPLE,      /* items */
    VALUE_DICTIONARY, /* items: keys and values in turn */
    VALUE_SLICE,      /* items: start, stop, step */
    VALUE_EXPRESSION, /* id */
    VALUE_BUFFER,     /* id */
    VALUE_SCALAR,     /* id: the one-cell buffer behind a mutable scalar */
    VALUE_REGION,     /* id */
    VALUE_HANDLE,     /* id: the number of a parameter that awaits T.match_buffer */
    VALUE_SIZE,       /* id: the Dtype of a size that the module declares for all its functions */
    VALUE_PATH,       /* text: a Python module or one of its members, such as "T.axis" */
    VALUE_BUILTIN,
    VALUE_OPAQUE /* only running Python could tell; integer is 1 for the module being read */
} ValueKind;

typedef struct Builtin Builtin;

typedef struct Value {
    ValueKind kind;
    bool takes_name; /* assigning it names it, and makes no scalar */
    bool is_meta;    /* T.meta_var wraps it */
    Position at;
    int count; /* of items */
    union {
        WideInteger integer;
        double number;
        const char *text;
        const struct Value *items;
        const Builtin *builtin;
        Id id;
    };
} Value;

typedef ARRAY(Id) Ids;

typedef struct {
    const char *name;
    int length;
    int hidden; /* the binding that this one shadows, from 1 */
    Value value;
} Binding;

/* The block being read. */
typedef struct {
    Block block;
    Ids iterators, allocations, matches, attributes;
    bool is_root, has_init;
    int depth; /* of the body being read; the block's own is 1 */
} OpenBlock;

/* The function being read. */
typedef struct {
    Ids parameters, attributes;
    Lookup sizes;    /* by name: those of the signature, or of the module */
    Lookup declared; /* by size: whether the body has declared it */
    Lookup expired;  /* by name: the last variable or buffer that went out of scope */
    int loop_depth;
    bool in_signature;
    bool assignment_is_let;  /* older releases have no mutable scalars */
    bool alloc_is_for_block; /* in them, T.alloc_buffer is T.sblock_alloc_buffer */
} OpenFunction;

typedef struct {
    int height, weight;
    Id loop_range; /* of a loop's variable */
    Id source;     /* of an alias */
    bool is_window;
    bool is_named;   /* a region that was assigned */
    bool is_unbound; /* a variable that was declared, and that no parameter binds */
} NodeFacts;

typedef struct {
    Pool *pool; /* freed after reading */
    Ir *ir;
    jmp_buf *on_error;
    Diagnostic error;
    ARRAY(Binding) bindings;
    Lookup binding_of; /* by name, from 1 */
    ARRAY(const Builtin *) builtins;
    Lookup builtin_of; /* by name, from 1 */
    ARRAY(NodeFacts) facts;
    Ids stack; /* the statements of the open bodies */
    int quote_depth;
    OpenFunction *function;
    OpenBlock *block;
} Reader;

typedef struct {
    const Builtin *builtin;
    const Syntax *syntax;
    Position at;
} Call;

typedef enum {
    ROLE_VALUE,
    ROLE_DTYPE, /* the code is a Dtype */
    ROLE_BUFFER,
    ROLE_MATCH,
    ROLE_LET,
    ROLE_LOOP, /* the code is a LoopKind */
    ROLE_RANGE,
    ROLE_GRID,
    ROLE_BLOCK,
    ROLE_INIT,
    ROLE_ATTRIBUTE,
    ROLE_PRIM_FUNC,
    ROLE_IR_MODULE
} Role;

struct Builtin {
    const char *name;
    Value (*call)(Reader *r, Call call); /* NULL if it makes sense only in a statement's head */
    int code;
    Role role;
};

/* context.c */
Reader *script_reader_new(Pool *pool, Ir *ir);
bool script_attempt(Reader *r, void (*work)(Reader *, void *), void *argument);
Diagnostic script_error(const Reader *r); /* a copy that lasts as long as the IR */
_Noreturn void script_fail(Reader *r, Position at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void script_unsupported(Reader *r, Position at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void script_expected(Reader *r, const char *wanted, Value found);
Id script_make(Reader *r, Node node); /* within the limits */
Id script_named(Reader *r, Node node, const char *name);
NodeFacts *script_facts(Reader *r, Id id);
void name_define(Reader *r, const char *name, int length, Value value);
const Value *name_find(Reader *r, const char *name, int length);
Value name_evaluate(Reader *r, const Token *name);
Id name_size(Reader *r, const Token *name, Dtype type);
void names_release(Reader *r, int kept);
Value value_of_node(Reader *r, Id id, Position at);
Value value_fresh(Reader *r, Id id, Position at);
const char *value_string(Reader *r, Value value);
Dtype value_dtype(Reader *r, Value value);

/* typing.c */
Dtype typed_type(const Reader *r, Id id);
Id typed_expression(Reader *r, Value value);
Id typed_integer(Reader *r, Value value);
Id typed_integers(Reader *r, Value value); /* one, or a vector of them */
Id typed_condition(Reader *r, Value value);
Id typed_literal(Reader *r, Dtype type, Value number);
Id typed_number(Reader *r, int64_t value, Position at); /* as if it stood bare in the text */
Id typed_zero(Reader *r, Dtype type, Position at);
Id typed_cast(Reader *r, Dtype type, Id operand);
void typed_match(Reader *r, Id *left, Id *right, Position at);
Id typed_construct(Reader *r, Op op, Id left, Id right, Position at);
Id typed_combine(Reader *r, Op op, Id left, Id right, Position at);
Id typed_operate(Reader *r, Op op, Value left, Value right, Position at);
Id typed_choice(Reader *r, Value condition, Value then, Value otherwise, Position at);

/* expressions.c */
Value script_evaluate(Reader *r, const Syntax *syntax);
Value script_apply(Reader *r, const Token *symbol, Op op, Value left, Value right);
Value script_quoted(Reader *r, Value string);

/* ranges.c */
Id range_between(Reader *r, Id start, Id stop, Position at);
Id region_of(Reader *r, Value value);
Id region_load(Reader *r, Id region);
Value buffer_subscript(Reader *r, Id buffer, Value subscript);

/* builtins.c */
Value script_member(Reader *r, Value owner, const Token *name);
Value script_path(Reader *r, const char *path, Position at);
const Builtin *script_builtin(Reader *r, const Syntax *syntax); /* of a call or a bare name, or NULL */
Value script_call(Reader *r, const Syntax *syntax);
/* Fills one value for each of the space-separated `parameters`. Those after `?` may be left out, and
 * so may those after `*`, which are given only by name. */
void call_arguments(Reader *r, Call call, const char *parameters, Value *values);
Value call_positional(Reader *r, Call call); /* as a tuple */

/* intrinsics.c */
typedef Value CallReader(Reader *r, Call call);
CallReader call_dtype, call_var, call_operator, call_constructor, call_math, call_cast, call_cast_node,
    call_immediate, call_select, call_if_then_else, call_let, call_limit, call_ceildiv, call_abs, call_isinf,
    call_undef, call_meta_var, call_type_var, call_python_float, call_python_extreme;
enum { LIMIT_LOWEST, LIMIT_HIGHEST, LIMIT_INFINITY };

/* buffers.c */
CallReader call_buffer, call_match_buffer, call_block_allocate, call_allocate;
void buffer_check_strides(Reader *r, Id buffer);
void buffer_check_parameter(Reader *r, Id buffer);
void buffer_check_unbound(Reader *r, Id buffer, Position at);
Id scalar_allocate(Reader *r, Dtype type, Position at);
Value buffer_member(Reader *r, Value buffer, const Token *name);
Value buffer_of_subscript(Reader *r, Value arguments);
Value buffer_view(Reader *r, const Syntax *syntax, Value buffer);

/* aliases.c */
bool buffer_is_dense(Reader *r, Id buffer); /* it lies row by row from its data pointer on */
void alias_declare(Reader *r, Id alias, Value data);
Id alias_source(Reader *r, Id buffer);                               /* NIL unless it is an alias */
void alias_translate(Reader *r, Id alias, Id *indices, Position at); /* in place, to those of its source */

/* vectors.c */
CallReader call_ramp, call_broadcast, call_shuffle, call_vector_part, call_reinterpret;
enum { VECTOR_LOW, VECTOR_HIGH, VECTOR_COMBINE };
Dtype vector_type(Reader *r, Dtype lane, int64_t lanes, Position at);
Id vector_ramp(Reader *r, Id base, Id stride, int64_t lanes, Position at);
Id vector_broadcast(Reader *r, Id scalar, int64_t lanes, Position at);
Value vector_method(Reader *r, const Syntax *syntax, Value buffer); /* .vload or .vstore */

/* calls.c */
CallReader call_fixed_point, call_assume;
Id call_make(Reader *r, const char *name, Dtype type, const Id *arguments, int count, Position at);
Id call_argument(Reader *r, Value value);
Id assertion_make(Reader *r, Value condition, Value message, Position at);
Value opaque_call(Reader *r, const Syntax *syntax, const char *name);
Value opaque_member(Reader *r, Value buffer, const char *name);
Value opaque_access_pointer(Reader *r, const Syntax *syntax, Value buffer);

/* attributes.c */
CallReader call_function_attributes, call_block_attributes, call_statement_attributes, call_target;
void attribute_add(Reader *r, Ids *attributes, const char *key, Value value);
void attributes_add(Reader *r, Ids *attributes, Value dictionary);
Id attributes_list(Reader *r, Ids attributes);

/* blocks.c */
CallReader call_axis, call_remap, call_where, call_regions;
OpenBlock *block_around(Reader *r, Call call);
OpenBlock *block_directly_around(Reader *r, Call call);
Id with_read(Reader *r, const Syntax *syntax);
Id root_read(Reader *r, const Syntax *statements, Position at);

/* loops.c */
Id for_read(Reader *r, const Syntax *syntax);

/* statements.c */
CallReader call_evaluate;
void store_emit(Reader *r, Value cell, Value value, Position at);
Id body_read(Reader *r, const Syntax *statements);
Id body_close(Reader *r, int first); /* the statements on the stack from that one on */
void target_bind(Reader *r, const Syntax *target, Value value);

/* function.c */
Id function_read(Reader *r, const Syntax *definition, const Syntax *decorator);
void parameter_match(Reader *r, Value handle, Id buffer);
/* script_attempt, on a new reader that has the parameters and sizes of `function` in scope. */
bool function_attempt(Ir *ir, Id function, void (*work)(Reader *, void *), void *argument, Diagnostic *error);

/* fingerprint.c */
const char *file_digest(Pool *pool, const char *text);
const char *function_fingerprint(Reader *r, const Syntax *definition, const char *digest);

#endif
