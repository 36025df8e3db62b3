#include "spec/script/syntax.h"

#include <setjmp.h>

#include "spec/operators.h"

/* Room for the levels that printing adds, so that the limit that users meet is the one on the IR. */
enum { MAX_SYNTAX_DEPTH = MAX_NESTING + 16, MAX_QUOTED_BYTES = 60 };

typedef struct {
    Pool *pool;
    const Token *next;
    int depth;
    jmp_buf *on_error;
    Diagnostic error;
} Parser;

static _Noreturn void fail(Parser *p, Position at, const char *message)
{
    p->error = (Diagnostic){READ_INVALID, at, message};
    longjmp(*p->on_error, 1);
}

static _Noreturn void fail_expecting(Parser *p, const char *wanted)
{
    const Token *token = p->next;
    if (token_is(token, "for"))
        fail(p, token->at, "a comprehension is not read" ADVICE_TO_PRINT);
    const char *found = "the end of the line";
    if (token->kind == TOKEN_STRING || token->length > MAX_QUOTED_BYTES)
        found = token->kind == TOKEN_STRING ? "a string" : "a long word";
    else if (token->length)
        found = pool_format(p->pool, "`%.*s`", token->length, token->text);
    fail(p, token->at, pool_format(p->pool, "expected %s, found %s", wanted, found));
}

static void check_depth(Parser *p, int depth)
{
    if (depth > MAX_SYNTAX_DEPTH)
        fail(p, p->next->at, pool_format(p->pool, "the program is nested more than %d deep", MAX_NESTING));
}

static inline bool accept(Parser *p, const char *text)
{
    bool found = token_is(p->next, text);
    p->next += found;
    return found;
}

static inline void expect(Parser *p, const char *text)
{
    if (!accept(p, text))
        fail_expecting(p, pool_format(p->pool, "`%s`", text));
}

static const Token *expect_name(Parser *p)
{
    if (p->next->kind != TOKEN_NAME || p->next->op || token_is(p->next, "for") || token_is(p->next, "if") ||
        token_is(p->next, "else") || token_is(p->next, "in"))
        fail_expecting(p, "a name");
    return p->next++;
}

static int deepest(const Syntax *list, int depth)
{
    FOR_EACH_SYNTAX (item, list)
        depth = item->depth > depth ? item->depth : depth;
    return depth;
}

static Syntax *make(Parser *p, SyntaxKind kind, const Token *token, Syntax *a, Syntax *b, Syntax *c)
{
    Syntax *node = NEW(p->pool, Syntax, 1);
    *node = (Syntax){.kind = kind, .at = token->at, .token = token, .a = a, .b = b, .c = c};
    if (kind < SYNTAX_EXPRESSION)
        check_depth(p, node->depth = 1 + deepest(a, deepest(b, deepest(c, 0))));
    return node;
}

/* The same, for a node whose text starts with that of `a`. */
static Syntax *extend(Parser *p, SyntaxKind kind, const Token *token, Syntax *a, Syntax *b)
{
    Syntax *node = make(p, kind, token, a, b, NULL);
    node->at = a->at;
    return node;
}

typedef Syntax *Rule(Parser *p);
static Rule expression;

/* list = (item ("," item)* ","?)? closing */
static Syntax *list_until(Parser *p, Rule *item, const char *closing)
{
    Syntax *first = NULL;
    for (Syntax **link = &first; !accept(p, closing); link = &(*link)->next) {
        *link = item(p);
        if (!accept(p, ",") && !token_is(p->next, closing))
            fail_expecting(p, pool_format(p->pool, "`,` or `%s`", closing));
    }
    return first;
}

static bool ends_tuple(const Token *token)
{
    return token->kind == TOKEN_NEWLINE || token_is(token, ")") || token_is(token, "]") ||
           token_is(token, "=") || token_is(token, ";") || token_is(token, "in");
}

/* tuple = item | item "," (item ("," item)* ","?)? */
static Syntax *item_or_tuple(Parser *p, Rule *item)
{
    const Token *start = p->next;
    Syntax *first = item(p);
    if (!token_is(p->next, ","))
        return first;
    for (Syntax *last = first; accept(p, ",") && !ends_tuple(p->next); last = last->next)
        last->next = item(p);
    return make(p, SYNTAX_TUPLE, start, first, NULL, NULL);
}

/* element = "*"? expression */
static Syntax *element(Parser *p)
{
    const Token *start = p->next;
    return accept(p, "*") ? make(p, SYNTAX_STARRED, start, expression(p), NULL, NULL) : expression(p);
}

/* argument = name "=" expression | element */
static Syntax *argument(Parser *p)
{
    const Token *name = p->next;
    if (name->kind != TOKEN_NAME || !token_is(name + 1, "="))
        return element(p);
    p->next += 2;
    return make(p, SYNTAX_KEYWORD, name, expression(p), NULL, NULL);
}

static Syntax *slice_bound(Parser *p)
{
    return token_is(p->next, ":") || token_is(p->next, ",") || token_is(p->next, "]") ? NULL : expression(p);
}

/* index = element | expression? ":" expression? (":" expression?)? */
static Syntax *index_or_slice(Parser *p)
{
    const Token *token = p->next;
    Syntax *start = token_is(token, ":") ? NULL : element(p);
    if (!accept(p, ":"))
        return start;
    Syntax *stop = slice_bound(p);
    return make(p, SYNTAX_SLICE, token, start, stop, accept(p, ":") ? slice_bound(p) : NULL);
}

/* entry = expression ":" expression */
static Syntax *entry(Parser *p)
{
    Syntax *key = expression(p);
    expect(p, ":");
    return extend(p, SYNTAX_PAIR, key->token, key, expression(p));
}

/* atom = name | number | string+ | "(" tuple? ")" | "[" elements "]" | "{" entries "}" */
static Syntax *atom(Parser *p)
{
    const Token *token = p->next;
    if (token->kind == TOKEN_NAME)
        return make(p, SYNTAX_NAME, expect_name(p), NULL, NULL, NULL);
    if (token->kind == TOKEN_NUMBER)
        return make(p, SYNTAX_NUMBER, p->next++, NULL, NULL, NULL);
    if (token->kind == TOKEN_STRING) {
        while (p->next->kind == TOKEN_STRING)
            p->next++;
        return make(p, SYNTAX_STRING, token, NULL, NULL, NULL);
    }
    if (accept(p, "["))
        return make(p, SYNTAX_TUPLE, token, list_until(p, element, "]"), NULL, NULL);
    if (accept(p, "{"))
        return make(p, SYNTAX_DICTIONARY, token, list_until(p, entry, "}"), NULL, NULL);
    if (!accept(p, "("))
        fail_expecting(p, "an expression");
    Syntax *inner =
        token_is(p->next, ")") ? make(p, SYNTAX_TUPLE, token, NULL, NULL, NULL) : item_or_tuple(p, element);
    expect(p, ")");
    return inner;
}

/* primary = atom ("." name | "(" arguments ")" | "[" indices "]")* */
static Syntax *primary(Parser *p)
{
    for (Syntax *node = atom(p);;) {
        const Token *token = p->next;
        if (accept(p, ".")) {
            node = extend(p, SYNTAX_ATTRIBUTE, expect_name(p), node, NULL);
        } else if (accept(p, "(")) {
            node = extend(p, SYNTAX_CALL, token, node, list_until(p, argument, ")"));
        } else if (accept(p, "[")) {
            node = extend(p, SYNTAX_SUBSCRIPT, token, node, item_or_tuple(p, index_or_slice));
            expect(p, "]");
        } else {
            return node;
        }
    }
}

static Syntax *operation(Parser *p, Precedence loosest);

/* operand = "not" operation | ("+" | "-" | "~") operand | primary ("**" operand)? */
static Syntax *operand(Parser *p, Precedence loosest)
{
    const Token *token = p->next;
    if (token->op == OP_ADD || token->op == OP_SUB || token->op == OP_BIT_NOT ||
        (token->op == OP_NOT && loosest <= PRECEDENCE_NOT)) {
        p->next++;
        Syntax *inner = operation(p, token->op == OP_NOT ? PRECEDENCE_NOT : PRECEDENCE_UNARY);
        return make(p, SYNTAX_UNARY, token, inner, NULL, NULL);
    }
    Syntax *base = primary(p);
    token = p->next;
    return accept(p, "**") ? extend(p, SYNTAX_BINARY, token, base, operation(p, PRECEDENCE_UNARY)) : base;
}

static Precedence binary_precedence(const Token *token)
{
    return token->op == OP_NOT || token->op == OP_BIT_NOT ? PRECEDENCE_NONE
                                                          : operator_table[token->op].precedence;
}

static Syntax *comparisons(Parser *p)
{
    Syntax *first = NULL;
    for (Syntax **link = &first; binary_precedence(p->next) == PRECEDENCE_COMPARISON; link = &(*link)->next) {
        const Token *token = p->next++;
        *link = make(p, SYNTAX_UNARY, token, operation(p, PRECEDENCE_BIT_OR), NULL, NULL);
    }
    return first;
}

/* operation = operand (operator operand)*, with no operator looser than `loosest` */
static Syntax *operation(Parser *p, Precedence loosest)
{
    check_depth(p, ++p->depth / 2);
    Syntax *left = operand(p, loosest);
    for (Precedence precedence; (precedence = binary_precedence(p->next)) >= loosest;) {
        const Token *token = p->next;
        if (precedence == PRECEDENCE_COMPARISON) {
            left = extend(p, SYNTAX_COMPARISON, token, left, comparisons(p));
        } else {
            p->next++;
            left = extend(p, SYNTAX_BINARY, token, left, operation(p, precedence + 1));
        }
    }
    p->depth--;
    return left;
}

static Syntax *lambda_parameter(Parser *p)
{
    return make(p, SYNTAX_PARAMETER, expect_name(p), NULL, NULL, NULL);
}

/* expression = "lambda" names ":" expression | operation ("if" operation "else" expression)? */
static Syntax *expression(Parser *p)
{
    const Token *token = p->next;
    bool is_lambda = accept(p, "lambda");
    Syntax *first = is_lambda ? list_until(p, lambda_parameter, ":") : operation(p, PRECEDENCE_OR);
    if (!is_lambda && !accept(p, "if"))
        return first;
    Syntax *condition = NULL;
    if (!is_lambda) {
        condition = operation(p, PRECEDENCE_OR);
        expect(p, "else");
    }
    check_depth(p, ++p->depth / 2);
    Syntax *last = expression(p);
    p->depth--;
    return is_lambda ? make(p, SYNTAX_LAMBDA, token, first, last, NULL)
                     : make(p, SYNTAX_CONDITIONAL, token, condition, first, last);
}

static void expect_line_end(Parser *p)
{
    if (p->next->kind != TOKEN_NEWLINE)
        fail_expecting(p, "the end of the line");
    p->next++;
}

/* item = expression ("as" primary)? */
static Syntax *renamed(Parser *p)
{
    Syntax *value = expression(p);
    return extend(p, SYNTAX_PAIR, value->token, value, accept(p, "as") ? primary(p) : NULL);
}

/* import = ("from" primary)? "import" (items | "(" items ")" | "*") */
static Syntax *import(Parser *p)
{
    const Token *token = p->next;
    Syntax *source = accept(p, "from") ? primary(p) : NULL;
    expect(p, "import");
    Syntax *items = NULL;
    if (accept(p, "("))
        items = list_until(p, renamed, ")");
    else if (!accept(p, "*"))
        items = item_or_tuple(p, renamed);
    return make(p, SYNTAX_IMPORT, token, items && items->kind == SYNTAX_TUPLE ? items->a : items, source,
                NULL);
}

static bool is_one_of(const Token *token, const char *const *words)
{
    for (; *words; words++)
        if (**words == *token->text && token_is(token, *words))
            return true;
    return false;
}

/* assignment = tuple (("=" tuple)+ | operator "=" tuple | ":" expression ("=" tuple)?)? */
static Syntax *assignment(Parser *p)
{
    Syntax *first = item_or_tuple(p, element);
    const Token *token = p->next;
    if (accept(p, ":")) {
        Syntax *type = expression(p);
        Syntax *node =
            extend(p, SYNTAX_DECLARE, token, first, accept(p, "=") ? item_or_tuple(p, element) : NULL);
        node->c = type;
        return node;
    }
    if (token->kind == TOKEN_SYMBOL && token->length > 1 && token->text[token->length - 1] == '=') {
        p->next++;
        return extend(p, SYNTAX_UPDATE, token, first, item_or_tuple(p, element));
    }
    for (Syntax *last = first; accept(p, "="); last = last->next) {
        Syntax *value = item_or_tuple(p, element);
        if (!token_is(p->next, "="))
            return extend(p, SYNTAX_ASSIGN, token, first, value);
        last->next = value;
    }
    return extend(p, SYNTAX_EXPRESSION, token, first, NULL);
}

static Syntax *simple_statement(Parser *p)
{
    static const char *const unparsed[] = {"pass", "return", "break",    "continue", "raise",
                                           "del",  "global", "nonlocal", "yield",    NULL};
    const Token *token = p->next;
    if (token_is(token, "import") || token_is(token, "from"))
        return import(p);
    if (accept(p, "assert")) {
        Syntax *condition = expression(p);
        return make(p, SYNTAX_ASSERT, token, condition, accept(p, ",") ? expression(p) : NULL, NULL);
    }
    if (!is_one_of(token, unparsed) && !(token_is(token, ".") && token_is(token + 1, ".")))
        return assignment(p);
    while (p->next->kind != TOKEN_NEWLINE && !token_is(p->next, ";"))
        p->next++;
    return make(p, SYNTAX_OTHER, token, NULL, NULL, NULL);
}

/* line = simple (";" simple)* ";"? newline */
static Syntax *simple_line(Parser *p)
{
    Syntax *first = NULL;
    Syntax **link = &first;
    do {
        *link = simple_statement(p);
        (*link)->end = p->next;
        link = &(*link)->next;
    } while (accept(p, ";") && p->next->kind != TOKEN_NEWLINE);
    expect_line_end(p);
    return first;
}

/* To the next line that is indented no further than `indent`. */
static void skip_statement(Parser *p, int indent)
{
    while (p->next->kind != TOKEN_END && (p->next++->kind != TOKEN_NEWLINE || p->next->indent > indent))
        continue;
}

static Rule statement_or_error;

static Syntax **append(Syntax **link, Syntax *statements)
{
    for (*link = statements; *link;)
        link = &(*link)->next;
    return link;
}

/* suite = line | newline, then statements at one indentation deeper than `outer` */
static Syntax *suite(Parser *p, int outer)
{
    if (p->next->kind != TOKEN_NEWLINE)
        return simple_line(p);
    int indent = (++p->next)->indent;
    if (indent <= outer)
        fail(p, p->next[-1].at, "expected an indented block after this line");
    Syntax *first = NULL;
    for (Syntax **link = &first; p->next->indent == indent;)
        link = append(link, statement_or_error(p));
    if (p->next->indent > outer)
        fail(p, p->next->at, "this line's indentation matches no enclosing block");
    return first;
}

/* if = ("if" | "elif") expression ":" suite (if | "else" ":" suite)? */
static Syntax *conditional(Parser *p)
{
    const Token *token = p->next++;
    check_depth(p, ++p->depth);
    Syntax *node = make(p, SYNTAX_IF, token, expression(p), NULL, NULL);
    expect(p, ":");
    node->b = suite(p, token->indent);
    if (p->next->indent == token->indent && token_is(p->next, "elif")) {
        node->c = conditional(p);
        node->c->end = p->next;
    } else if (p->next->indent == token->indent && accept(p, "else")) {
        expect(p, ":");
        node->c = suite(p, token->indent);
    }
    p->depth--;
    return node;
}

/* parameter = ("*" | "**")? name (":" expression)? ("=" expression)? */
static Syntax *parameter(Parser *p)
{
    const Token *star = p->next;
    bool is_starred = accept(p, "*") || accept(p, "**");
    const Token *name = expect_name(p);
    Syntax *type = accept(p, ":") ? expression(p) : NULL;
    Syntax *node = make(p, SYNTAX_PARAMETER, name, type, accept(p, "=") ? expression(p) : NULL, NULL);
    return is_starred ? make(p, SYNTAX_STARRED, star, node, NULL, NULL) : node;
}

/* definition = ("@" expression newline)* ("def" name generics? parameters result? | "class" name bases?) */
static Syntax *definition(Parser *p)
{
    Syntax *decorators = NULL;
    for (Syntax **link = &decorators; accept(p, "@"); expect_line_end(p))
        link = append(link, expression(p));
    int indent = p->next->indent;
    bool is_class = accept(p, "class");
    if (!is_class)
        expect(p, "def");
    Syntax *node = make(p, is_class ? SYNTAX_CLASS : SYNTAX_DEF, expect_name(p), decorators, NULL, NULL);
    if (accept(p, "["))
        node->d = list_until(p, parameter, "]");
    if (!is_class || token_is(p->next, "(")) {
        expect(p, "(");
        node->b = list_until(p, is_class ? argument : parameter, ")");
    }
    if (accept(p, "->"))
        expression(p);
    expect(p, ":");
    node->c = suite(p, indent);
    return node;
}

static Syntax *statement(Parser *p)
{
    static const char *const unparsed[] = {"try", "except", "finally", "async", NULL};
    const Token *token = p->next;
    if (token_is(token, "@") || token_is(token, "def") || token_is(token, "class"))
        return definition(p);
    if (token_is(token, "if"))
        return conditional(p);
    if (accept(p, "while")) {
        Syntax *condition = expression(p);
        expect(p, ":");
        return make(p, SYNTAX_WHILE, token, condition, suite(p, token->indent), NULL);
    }
    if (accept(p, "with")) {
        Syntax *items = list_until(p, renamed, ":");
        return make(p, SYNTAX_WITH, token, items, NULL, suite(p, token->indent));
    }
    if (accept(p, "for")) {
        Syntax *target = item_or_tuple(p, primary);
        expect(p, "in");
        Syntax *source = expression(p);
        expect(p, ":");
        return make(p, SYNTAX_FOR, token, target, source, suite(p, token->indent));
    }
    if (!is_one_of(token, unparsed))
        return simple_line(p);
    skip_statement(p, token->indent);
    return make(p, SYNTAX_OTHER, token, NULL, NULL, NULL);
}

static Syntax *statement_or_error(Parser *p)
{
    const Parser before = *p;
    jmp_buf on_error;
    p->on_error = &on_error;
    Syntax *node;
    if (setjmp(on_error)) {
        node = make(p, SYNTAX_ERROR, before.next, NULL, NULL, NULL);
        node->at = p->error.at;
        node->message = p->error.message;
        p->next = p->next > before.next ? p->next - 1 : before.next;
        skip_statement(p, before.next->indent);
    } else {
        check_depth(p, ++p->depth);
        node = statement(p);
        node->end = node->end ? node->end : p->next;
    }
    p->depth = before.depth;
    p->on_error = before.on_error;
    return node;
}

/* Top-level statements need not be level, since a function is often pasted with its indentation. */
const Syntax *syntax_of_file(Pool *pool, const char *text, Diagnostic *error)
{
    Parser parser = {.pool = pool, .next = tokens_read(pool, text, error)};
    Syntax *first = NULL;
    for (Syntax **link = &first; parser.next && parser.next->kind != TOKEN_END;)
        link = append(link, statement_or_error(&parser));
    return first;
}

const Syntax *syntax_of_expression(Pool *pool, const char *text, Diagnostic *error)
{
    jmp_buf on_error;
    Parser *p = NEW(pool, Parser, 1);
    *p = (Parser){.pool = pool, .next = tokens_read(pool, text, error), .on_error = &on_error};
    if (!p->next)
        return NULL;
    if (setjmp(on_error)) {
        *error = p->error;
        return NULL;
    }
    const Syntax *node = expression(p);
    expect_line_end(p);
    if (p->next->kind != TOKEN_END)
        fail_expecting(p, "the end of the text");
    return node;
}

int syntax_count(const Syntax *list)
{
    int count = 0;
    FOR_EACH_SYNTAX (item, list)
        count++;
    return count;
}
