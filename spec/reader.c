/* The top level of a file: imports, constants, classes and functions. */
#include "spec/reader.h"

#include "spec/expand/expand.h"
#include "spec/script/context.h"
#include "spec/script/text.h"

typedef struct {
    Module *module;
    Pool *pool;
    const char *digest;
    Lookup kernel_names;
} File;

typedef struct {
    const Syntax *definition, *decorator;
    Id function;
} Job;

static void statements_read(Reader *r, File *file, const Syntax *first, const Syntax *end);

static void job_run(Reader *r, void *argument)
{
    Job *job = argument;
    job->function = function_read(r, job->definition, job->decorator);
}

static void kernel_read(Reader *r, File *file, const Syntax *definition)
{
    const Token *name = definition->token;
    if ((*lookup_name(r->pool, &file->kernel_names, name->text, (size_t)name->length))++)
        script_fail(r, name->at, "two functions are named `%.*s`", name->length, name->text);
    Job job = {.definition = definition, .decorator = definition->a};
    Kernel kernel = {.name = pool_text(file->pool, name->text, (size_t)name->length)};
    Id first = r->ir->arena.count;
    if (script_attempt(r, job_run, &job)) {
        *(nodes_need_expanding(r->ir, first, job.function) ? &kernel.written : &kernel.function) =
            job.function;
    } else if (r->error.status == READ_UNSUPPORTED) {
        kernel.unsupported = script_error(r);
        r->error = (Diagnostic){0};
        file->digest = file->digest ? file->digest : file_digest(r->pool, file->module->text);
        const char *fingerprint = function_fingerprint(r, definition, file->digest);
        kernel.fingerprint = pool_text(file->pool, fingerprint, strlen(fingerprint));
    } else {
        longjmp(*r->on_error, 1);
    }
    PUSH(file->pool, file->module->kernels, kernel);
}

/* TVM can print with any prefix, and then names it only in a comment. */
static Value decorator_evaluate(Reader *r, const Syntax *decorator)
{
    const Syntax *callee = decorator->kind == SYNTAX_CALL ? decorator->a : decorator;
    if (callee->kind == SYNTAX_ATTRIBUTE && callee->a->kind == SYNTAX_NAME) {
        const Token *prefix = callee->a->token;
        const char *path = token_is(callee->token, "prim_func")   ? "T"
                           : token_is(callee->token, "ir_module") ? "I"
                                                                  : "R";
        if (!name_find(r, prefix->text, prefix->length))
            name_define(r, prefix->text, prefix->length, script_path(r, path, prefix->at));
    }
    return script_evaluate(r, callee);
}

/* Whether a PrimFunc is defined there, by the look of it. What only a call would define does not count. */
static bool holds_kernel(const Syntax *statement)
{
    if (statement->kind == SYNTAX_ERROR)
        return token_is(statement->token, "@");
    if (statement->kind == SYNTAX_DEF) {
        FOR_EACH_SYNTAX (decorator, statement->a)
            if (token_is((decorator->kind == SYNTAX_CALL ? decorator->a : decorator)->token, "prim_func"))
                return true;
        return false;
    }
    bool in_decorator = false;
    for (const Token *token = statement->token; token < statement->end; token++) {
        in_decorator = token->kind != TOKEN_NEWLINE && (in_decorator || token_is(token, "@"));
        if (in_decorator && token_is(token, "prim_func"))
            return true;
    }
    return false;
}

static void definition_read(Reader *r, File *file, const Syntax *definition)
{
    Role role = ROLE_VALUE;
    FOR_EACH_SYNTAX (decorator, definition->a) {
        Value value = decorator_evaluate(r, decorator);
        if (value.kind == VALUE_BUILTIN && definition->a->next)
            script_fail(r, definition->a->at, "only one decorator is read" ADVICE_TO_PRINT);
        if (value.kind == VALUE_PATH && strcmp(value.text, "T.jit") == 0)
            script_expected(r, "@T.prim_func", value);
        role = value.kind == VALUE_BUILTIN ? value.builtin->role : role;
    }
    const Token *name = definition->token;
    if (role == ROLE_PRIM_FUNC && definition->kind == SYNTAX_DEF) {
        kernel_read(r, file, definition);
        return;
    }
    if (role != ROLE_IR_MODULE && holds_kernel(definition))
        script_fail(r, name->at, "`%.*s` %s" ADVICE_TO_PRINT, name->length, name->text,
                    definition->kind == SYNTAX_DEF ? "has a `prim_func` that is not known to be TVM's"
                                                   : "holds a PrimFunc, but is no @I.ir_module");
    name_define(r, name->text, name->length,
                (Value){.kind = VALUE_OPAQUE, .integer = role == ROLE_IR_MODULE});
    if (role == ROLE_IR_MODULE) {
        int kept = r->bindings.count;
        file->module->is_module = true;
        statements_read(r, file, definition->c, NULL);
        names_release(r, kept);
    }
}

static const char *dotted_name(Reader *r, const Syntax *syntax)
{
    const Token *name = syntax->token;
    if (syntax->kind != SYNTAX_NAME && syntax->kind != SYNTAX_ATTRIBUTE)
        script_fail(r, syntax->at, "expected the name of a module");
    const char *owner = syntax->a ? dotted_name(r, syntax->a) : "";
    Value path = script_path(
        r, pool_format(r->pool, "%s%s%.*s", owner, *owner ? "." : "", name->length, name->text), syntax->at);
    return path.kind == VALUE_PATH ? path.text : path.builtin->name;
}

static void import_read(Reader *r, const Syntax *import)
{
    FOR_EACH_SYNTAX (item, import->a) {
        const Syntax *source = item->a;
        while (!import->b && !item->b && source->kind == SYNTAX_ATTRIBUTE)
            source = source->a;
        const char *path = dotted_name(r, source);
        if (import->b)
            path = pool_format(r->pool, "%s.%s", dotted_name(r, import->b), path);
        const Token *name = (item->b ? item->b : source)->token;
        Value value = script_path(r, path, item->at);
        name_define(r, name->text, name->length, value);
    }
}

static void constant_read(Reader *r, const Syntax *statement)
{
    const Token *name = statement->a->token;
    if (!statement->b || token_is(name, "metadata"))
        return;
    Value value = script_evaluate(r, statement->b);
    FOR_EACH_SYNTAX (target, statement->a)
        target_bind(r, target, value);
}

/* Docstrings, what a module says of itself, and calls that only display something. */
static bool changes_no_function(const Syntax *expression)
{
    static const char *const harmless[] = {"module_attrs", "module_global_infos", "print", "show"};
    for (size_t i = 0; expression->kind == SYNTAX_CALL && i < sizeof harmless / sizeof *harmless; i++)
        if (token_is(expression->a->token, harmless[i]))
            return true;
    return expression->kind == SYNTAX_STRING;
}

static bool is_main_guard(const Syntax *statement)
{
    const Token *test = statement->token + 1;
    return statement->kind == SYNTAX_IF && token_is(test, "__name__") && token_is(test + 1, "==") &&
           (token_is(test + 2, "\"__main__\"") || token_is(test + 2, "'__main__'")) &&
           token_is(test + 3, ":");
}

/* The guard is read up to its last decorated definition. What follows only uses the functions, unless
 * the file goes on. Whether its `else` runs depends on how the file is used. */
static void main_guard_read(Reader *r, File *file, const Syntax *guard)
{
    FOR_EACH_SYNTAX (statement, guard->c)
        if (guard->next || holds_kernel(statement))
            script_fail(r, statement->at, "the `else` of a main guard is not read" ADVICE_TO_PRINT);
    const Syntax *end = guard->b;
    FOR_EACH_SYNTAX (statement, guard->b)
        if (guard->next || holds_kernel(statement) ||
            ((statement->kind == SYNTAX_DEF || statement->kind == SYNTAX_CLASS) && statement->a))
            end = statement->next;
    statements_read(r, file, guard->b, end);
}

static void statement_read(Reader *r, File *file, const Syntax *statement)
{
    if (statement->kind == SYNTAX_ERROR)
        script_fail(r, statement->at, "%s", statement->message);
    if (statement->kind == SYNTAX_DEF || statement->kind == SYNTAX_CLASS)
        definition_read(r, file, statement);
    else if (statement->kind == SYNTAX_IMPORT)
        import_read(r, statement);
    else if (statement->kind == SYNTAX_ASSIGN || statement->kind == SYNTAX_DECLARE)
        constant_read(r, statement);
    else if (is_main_guard(statement))
        main_guard_read(r, file, statement);
    else if (statement->kind == SYNTAX_EXPRESSION ? !changes_no_function(statement->a)
                                                  : !token_is(statement->token, "pass"))
        script_fail(r, statement->at,
                    "outside a function, only imports and constants are read" ADVICE_TO_PRINT);
}

static void statements_read(Reader *r, File *file, const Syntax *first, const Syntax *end)
{
    for (const Syntax *statement = first; statement != end; statement = statement->next)
        statement_read(r, file, statement);
}

static void file_read(Reader *r, void *argument)
{
    File *file = argument;
    const Syntax *statements = syntax_of_file(r->pool, file->module->text, &r->error);
    if (r->error.status != READ_OK)
        return;
    statements_read(r, file, statements, NULL);
    if (!file->module->kernels.count)
        script_fail(r, (Position){1, 1}, "found no @T.prim_func at the top level or in an @I.ir_module%s",
                    statements ? ADVICE_TO_PRINT : "");
    file->module->is_module |= file->module->kernels.count > 1;
}

static Position position_of_end(const char *text)
{
    Position at = {1, 1};
    while (*text) {
        int ending = line_ending_length(text);
        at = ending ? (Position){at.line + 1, 1} : (Position){at.line, at.column + 1};
        text += ending ? ending : 1;
    }
    return at;
}

static Module *module_parse(Pool *pool, Ir *ir, const char *text, size_t length)
{
    Module *module = NEW(pool, Module, 1);
    *module = (Module){.ir = ir, .text = ""};
    if (length > MAX_TEXT_BYTES) {
        module->error = (Diagnostic){
            READ_INVALID, {1, 1}, pool_format(pool, "the text is larger than %d MiB", MAX_TEXT_BYTES >> 20)};
        return module;
    }
    size_t skipped = byte_order_mark_length(text, length);
    module->text = pool_text(pool, length ? text + skipped : "", length - skipped);
    if (strlen(module->text) < length - skipped) {
        module->error = (Diagnostic){READ_INVALID, position_of_end(module->text),
                                     "the text holds a NUL byte: it must be UTF-8, not UTF-16 or binary"};
        return module;
    }
    Reader *r = script_reader_new(pool_new(pool), module->ir);
    if (!script_attempt(r, file_read, &(File){.module = module, .pool = pool})) {
        module->error = script_error(r);
        module->kernels.count = 0;
    }
    pool_free(r->pool);
    return module;
}

Module *module_read_with(Pool *pool, const char *text, size_t length, const char *intrinsics)
{
    Module *module = module_parse(pool, ir_new(pool), text, length);
    const Module *described = NULL;
    for (int i = 0; i < module->kernels.count; i++) {
        Kernel *kernel = &module->kernels.at[i];
        if (kernel->written == NIL)
            continue;
        if (intrinsics && !described)
            described = intrinsics_read(pool, module->ir, intrinsics);
        kernel_expand(module->ir, kernel, described);
    }
    return module;
}

const Module *intrinsics_read(Pool *pool, Ir *ir, const char *text)
{
    return module_parse(pool, ir, text, strlen(text));
}

Module *module_read(Pool *pool, const char *text, size_t length)
{
    return module_read_with(pool, text, length, NULL);
}

typedef struct {
    const char *text;
    Id expression;
} Line;

static void line_read(Reader *r, void *argument)
{
    Line *line = argument;
    const Syntax *syntax = syntax_of_expression(r->pool, line->text, &r->error);
    Id first = r->ir->arena.count;
    if (syntax)
        line->expression = typed_expression(r, script_evaluate(r, syntax));
    if (syntax && nodes_need_expanding(r->ir, first, line->expression))
        script_unsupported(r, syntax->at, "a call, a pointer or a vector");
}

Id expression_read(Ir *ir, Id function, const char *text, Diagnostic *error)
{
    Line line = {.text = text};
    return function_attempt(ir, function, line_read, &line, error) ? line.expression : NIL;
}

const char *source_line(Pool *pool, const char *text, int line)
{
    for (; line > 1 && *text; line--) {
        text += strcspn(text, "\r\n");
        text += line_ending_length(text);
    }
    return pool_text(pool, text, strcspn(text, "\r\n"));
}
