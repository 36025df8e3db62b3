/* The functions that a program may call, and how a call's arguments reach them. */
#include "spec/script/context.h"

/* Besides these, each dtype, operator and math function has the names that its table gives it. */
static const Builtin builtins[] = {
    {"T.prim_func", NULL, 0, ROLE_PRIM_FUNC},
    {"I.ir_module", NULL, 0, ROLE_IR_MODULE},
    {"T.func_attr", call_function_attributes, 0, ROLE_VALUE},
    {"T.attr", call_statement_attributes, 0, ROLE_ATTRIBUTE},
    {"T.target", call_target, 0, ROLE_VALUE},
    {"T.evaluate", call_evaluate, 0, ROLE_VALUE},
    {"T.let", NULL, 0, ROLE_LET},

    {"T.Buffer", call_buffer, 0, ROLE_BUFFER},
    {"T.buffer", call_buffer, 0, ROLE_BUFFER},
    {"T.match_buffer", call_match_buffer, 0, ROLE_MATCH},
    {"T.sblock_alloc_buffer", call_block_allocate, 0, ROLE_VALUE},
    {"T.alloc_buffer", call_allocate, SCOPE_OTHER, ROLE_VALUE},
    {"T.decl_buffer", call_allocate, SCOPE_GLOBAL, ROLE_VALUE},
    {"T.alloc_shared", call_allocate, SCOPE_SHARED, ROLE_VALUE},
    {"T.alloc_local", call_allocate, SCOPE_LOCAL, ROLE_VALUE},

    {"range", NULL, LOOP_SERIAL, ROLE_RANGE},
    {"T.grid", NULL, LOOP_SERIAL, ROLE_GRID},
    {"T.serial", NULL, LOOP_SERIAL, ROLE_LOOP},
    {"T.unroll", NULL, LOOP_UNROLLED, ROLE_LOOP},
    {"T.parallel", NULL, LOOP_PARALLEL, ROLE_LOOP},
    {"T.vectorized", NULL, LOOP_VECTORIZED, ROLE_LOOP},
    {"T.thread_binding", NULL, LOOP_BLOCK_X, ROLE_LOOP},

    {"T.sblock", NULL, 0, ROLE_BLOCK},
    {"T.block", NULL, 0, ROLE_BLOCK},
    {"T.init", NULL, 0, ROLE_INIT},
    {"T.sblock_attr", call_block_attributes, 0, ROLE_VALUE},
    {"T.block_attr", call_block_attributes, 0, ROLE_VALUE},
    {"T.where", call_where, 0, ROLE_VALUE},
    {"T.reads", call_regions, DECLARES_READS, ROLE_VALUE},
    {"T.writes", call_regions, DECLARES_WRITES, ROLE_VALUE},
    {"T.axis.remap", call_remap, 0, ROLE_VALUE},
    {"T.axis.spatial", call_axis, ITERATOR_SPATIAL, ROLE_VALUE},
    {"T.axis.S", call_axis, ITERATOR_SPATIAL, ROLE_VALUE},
    {"T.axis.reduce", call_axis, ITERATOR_REDUCE, ROLE_VALUE},
    {"T.axis.R", call_axis, ITERATOR_REDUCE, ROLE_VALUE},
    {"T.axis.scan", call_axis, ITERATOR_SCAN, ROLE_VALUE},
    {"T.axis.opaque", call_axis, ITERATOR_OPAQUE, ROLE_VALUE},

    {"T.var", call_var, 0, ROLE_VALUE},
    {"T.boolean", call_dtype, TYPE_BOOL, ROLE_DTYPE},
    {"T.IntImm", call_immediate, 0, ROLE_VALUE},
    {"T.FloatImm", call_immediate, 0, ROLE_VALUE},
    {"T.cast", call_cast, 0, ROLE_VALUE},
    {"T.Cast", call_cast_node, 0, ROLE_VALUE},
    {"T.Select", call_select, 0, ROLE_VALUE},
    {"T.if_then_else", call_if_then_else, 0, ROLE_VALUE},
    {"T.Let", call_let, 0, ROLE_VALUE},
    {"T.min_value", call_limit, LIMIT_LOWEST, ROLE_VALUE},
    {"T.max_value", call_limit, LIMIT_HIGHEST, ROLE_VALUE},
    {"T.infinity", call_limit, LIMIT_INFINITY, ROLE_VALUE},
    {"T.ceildiv", call_ceildiv, 0, ROLE_VALUE},
    {"T.abs", call_abs, 0, ROLE_VALUE},
    {"T.power", call_math, MATH_POW, ROLE_VALUE},
    {"T.isinf", call_isinf, true, ROLE_VALUE},
    {"T.isfinite", call_isinf, false, ROLE_VALUE},
    {"T.undef", call_undef, 0, ROLE_VALUE},
    {"T.meta_var", call_meta_var, 0, ROLE_VALUE},

    {"T.Ramp", call_ramp, 0, ROLE_VALUE},
    {"T.ramp", call_ramp, 0, ROLE_VALUE},
    {"T.Broadcast", call_broadcast, 0, ROLE_VALUE},
    {"T.broadcast", call_broadcast, 0, ROLE_VALUE},
    {"T.Shuffle", call_shuffle, 0, ROLE_VALUE},
    {"T.vectorlow", call_vector_part, VECTOR_LOW, ROLE_VALUE},
    {"T.vectorhigh", call_vector_part, VECTOR_HIGH, ROLE_VALUE},
    {"T.vectorcombine", call_vector_part, VECTOR_COMBINE, ROLE_VALUE},
    {"T.reinterpret", call_reinterpret, 0, ROLE_VALUE},
    {"T.q_multiply_shift", call_fixed_point, false, ROLE_VALUE},
    {"T.q_multiply_shift_per_axis", call_fixed_point, true, ROLE_VALUE},
    {"T.assume", call_assume, 0, ROLE_VALUE},

    {"typing.TypeVar", call_type_var, 0, ROLE_VALUE},
    {"float", call_python_float, 0, ROLE_VALUE},
    {"min", call_python_extreme, OP_MIN, ROLE_VALUE},
    {"max", call_python_extreme, OP_MAX, ROLE_VALUE},
};

/* The modules that hold them, each under the name used above. */
static const char *const modules[][2] = {{"tvm.script.tirx", "T"},
                                         {"tvm.script.tir", "T"},
                                         {"tvm.tirx.script", "T"},
                                         {"tvm.script.ir", "I"},
                                         {"tvm.script.relax", "R"},
                                         {"tvm.script.parser", "tvm.script"},
                                         {"tvm.script.ir_module", "I.ir_module"}};

static bool is_named(const char *spelling, const char *name)
{
    return spelling && strcmp(spelling, name) == 0;
}

static Builtin builtin_named(const char *path)
{
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++)
        if (is_named(builtins[i].name, path))
            return builtins[i];
    const char *name = strncmp(path, "T.", 2) == 0 ? path + 2 : "";
    Dtype type;
    if (dtype_named(name, strlen(name), &type))
        return (Builtin){path, call_dtype, (int)type, ROLE_DTYPE};
    for (int op = OP_ADD; op <= OP_BIT_NOT; op++) {
        if (is_named(operator_table[op].function, name))
            return (Builtin){path, call_operator, op, ROLE_VALUE};
        if (is_named(operator_table[op].constructor, name))
            return (Builtin){path, call_constructor, op, ROLE_VALUE};
    }
    for (int function = 0; function < math_table_size; function++)
        if (is_named(math_table[function].name, name))
            return (Builtin){path, call_math, function, ROLE_VALUE};
    return (Builtin){0};
}

Value script_path(Reader *r, const char *path, Position at)
{
    for (size_t i = 0; i < sizeof modules / sizeof *modules; i++)
        path = is_named(modules[i][0], path) ? modules[i][1] : path;
    Builtin builtin = builtin_named(path);
    if (!builtin.name)
        return (Value){.kind = VALUE_PATH, .at = at, .text = path};
    return (Value){
        .kind = VALUE_BUILTIN, .at = at, .builtin = pool_copy(r->pool, &builtin, 1, sizeof builtin)};
}

/* Members of T, which nearly every line names, are looked for only once. */
static Value path_member(Reader *r, Value owner, const Token *name)
{
    int unkept = 0;
    int *number = is_named("T", owner.text)
                      ? lookup_name(r->pool, &r->builtin_of, name->text, (size_t)name->length)
                      : &unkept;
    if (*number)
        return (Value){.kind = VALUE_BUILTIN, .at = owner.at, .builtin = r->builtins.at[*number - 1]};
    const char *path = pool_format(r->pool, "%s.%.*s", owner.text, name->length, name->text);
    Value member = script_path(r, path, owner.at);
    if (member.kind == VALUE_BUILTIN) {
        PUSH(r->pool, r->builtins, member.builtin);
        *number = r->builtins.count;
    }
    return member;
}

Value script_member(Reader *r, Value owner, const Token *name)
{
    if (owner.kind == VALUE_PATH)
        return path_member(r, owner, name);
    if (owner.kind == VALUE_OPAQUE)
        return owner;
    bool is_typed = owner.kind == VALUE_BUFFER || owner.kind == VALUE_EXPRESSION;
    if (is_typed && token_is(name, "dtype"))
        return (Value){.kind = VALUE_STRING, .at = owner.at, .text = dtypes[typed_type(r, owner.id)].name};
    if (owner.kind == VALUE_BUFFER)
        return buffer_member(r, owner, name);
    if (is_typed && token_is(name, "source") && ir_get(r->ir, owner.id).op == OP_LOAD)
        return value_of_node(r, ir_get(r->ir, owner.id).a, owner.at);
    if (is_typed || owner.kind == VALUE_BUILTIN)
        script_unsupported(r, name->at, "the member `.%.*s`", name->length, name->text);
    script_fail(r, name->at, "`.%.*s` is not read" ADVICE_TO_PRINT, name->length, name->text);
}

static bool is_tvm_path(Value value)
{
    return value.kind == VALUE_PATH && strchr("TIR", value.text[0]) && value.text[0] && value.text[1] == '.';
}

const Builtin *script_builtin(Reader *r, const Syntax *syntax)
{
    Value callee = script_evaluate(r, syntax->kind == SYNTAX_CALL ? syntax->a : syntax);
    if (is_tvm_path(callee))
        script_unsupported(r, syntax->at, "%s", callee.text);
    if (callee.kind == VALUE_OPAQUE && callee.integer)
        script_unsupported(r, syntax->at, "a call to another function of the module");
    if (callee.kind == VALUE_PATH || callee.kind == VALUE_OPAQUE)
        script_expected(r, "TVMScript", callee);
    return callee.kind == VALUE_BUILTIN ? callee.builtin : NULL;
}

Value script_call(Reader *r, const Syntax *syntax)
{
    const Syntax *callee = syntax->a;
    if (callee->kind == SYNTAX_ATTRIBUTE && token_is(callee->token, "astype")) {
        static const Builtin method = {".astype", NULL, 0, ROLE_VALUE};
        Id operand = typed_expression(r, script_evaluate(r, callee->a));
        Value type = {0};
        call_arguments(r, (Call){&method, syntax, syntax->at}, "dtype", &type);
        return value_of_node(r, typed_cast(r, value_dtype(r, type), operand), syntax->at);
    }
    if (callee->kind == SYNTAX_ATTRIBUTE) {
        if (token_is(callee->token, "access_ptr"))
            return opaque_access_pointer(r, syntax, script_evaluate(r, callee->a));
        if (token_is(callee->token, "view"))
            return buffer_view(r, syntax, script_evaluate(r, callee->a));
        if (token_is(callee->token, "vload") || token_is(callee->token, "vstore"))
            return vector_method(r, syntax, script_evaluate(r, callee->a));
        Value function = script_evaluate(r, callee);
        if (is_tvm_path(function) && function.text[0] == 'T')
            return opaque_call(r, syntax, function.text + 2);
        if (function.kind == VALUE_BUILTIN && function.builtin->call)
            return function.builtin->call(r, (Call){function.builtin, syntax, syntax->at});
    }
    const Builtin *builtin = script_builtin(r, syntax);
    if (!builtin)
        script_fail(r, syntax->at, "this is not a function");
    if (builtin->role == ROLE_LET)
        script_unsupported(r, syntax->at, "T.let as a call");
    if (!builtin->call)
        script_fail(r, syntax->at, "%s belongs after `for`, `with` or `@`", builtin->name);
    return builtin->call(r, (Call){builtin, syntax, syntax->at});
}

enum { MAX_PARAMETERS = 16 };

typedef struct {
    const char *names[MAX_PARAMETERS];
    int lengths[MAX_PARAMETERS];
    int count, required, positional;
} Parameters;

static void parameters_split(const char *text, Parameters *parameters)
{
    parameters->count = parameters->required = parameters->positional = 0;
    for (bool optional = false, by_name = false; *text; text += *text == ' ') {
        by_name |= *text == '*';
        optional |= *text == '?' || by_name;
        text += strspn(text, "?*");
        parameters->names[parameters->count] = text;
        text += parameters->lengths[parameters->count++] = (int)strcspn(text, " ");
        parameters->required += !optional;
        parameters->positional += !by_name;
    }
}

static int keyword_place(Reader *r, Call call, const Parameters *parameters, const Token *keyword)
{
    for (int i = 0; i < parameters->count; i++)
        if (parameters->lengths[i] == keyword->length &&
            memcmp(parameters->names[i], keyword->text, (size_t)keyword->length) == 0)
            return i;
    script_unsupported(r, keyword->at, "the argument `%.*s` of %s", keyword->length, keyword->text,
                       call.builtin->name);
}

void call_arguments(Reader *r, Call call, const char *parameters, Value *values)
{
    Parameters *known = &(Parameters){0};
    parameters_split(parameters, known);
    for (int i = 0; i < known->count; i++)
        values[i] = (Value){.kind = VALUE_NONE, .at = call.at};
    unsigned given = 0;
    int positional = 0;
    FOR_EACH_SYNTAX (argument, call.syntax->kind == SYNTAX_CALL ? call.syntax->b : NULL) {
        bool is_keyword = argument->kind == SYNTAX_KEYWORD;
        int place = is_keyword ? keyword_place(r, call, known, argument->token) : positional++;
        if (!is_keyword && place >= known->positional)
            script_fail(r, argument->at, "too many arguments for %s", call.builtin->name);
        if (given >> place & 1)
            script_fail(r, argument->at, "`%.*s` is given twice", known->lengths[place], known->names[place]);
        given |= 1U << place;
        values[place] = script_evaluate(r, is_keyword ? argument->a : argument);
    }
    for (int i = 0; i < known->required; i++)
        if (!(given >> i & 1))
            script_fail(r, call.at, "%s lacks its argument `%.*s`", call.builtin->name, known->lengths[i],
                        known->names[i]);
}

Value call_positional(Reader *r, Call call)
{
    FOR_EACH_SYNTAX (argument, call.syntax->b)
        if (argument->kind == SYNTAX_KEYWORD)
            keyword_place(r, call, &(Parameters){0}, argument->token);
    return script_evaluate(r, &(Syntax){.kind = SYNTAX_TUPLE, .at = call.at, .a = call.syntax->b});
}
