#include "spec/script/lexer.h"

#include <ctype.h>
#include <stdlib.h>

#include "spec/operators.h"
#include "spec/script/text.h"

enum { TAB_WIDTH = 8, MAX_INDENT = 1 << 15 };

typedef struct {
    Pool *pool;
    const char *next;
    const char *line_start; /* moved on for each continuation byte, so that columns count characters */
    int line;
    ARRAY(Token) tokens;
    ARRAY(int) open_brackets;
    Diagnostic *error;
} Lexer;

int line_ending_length(const char *text)
{
    return *text == '\r' ? 1 + (text[1] == '\n') : *text == '\n';
}

static Position here(const Lexer *lexer)
{
    return (Position){lexer->line, (int)(lexer->next - lexer->line_start) + 1};
}

static bool fail(Lexer *lexer, Position at, const char *message)
{
    *lexer->error = (Diagnostic){READ_INVALID, at, message};
    return false;
}

static void advance(Lexer *lexer)
{
    int ending = line_ending_length(lexer->next);
    if (ending) {
        lexer->line_start = lexer->next += ending;
        lexer->line++;
    } else if ((*lexer->next++ & 0xc0) == 0x80) {
        lexer->line_start++;
    }
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

static int quote_length(const char *text)
{
    return text[1] == text[0] && text[2] == text[0] ? 3 : 1;
}

static bool scan_string(Lexer *lexer, Position at)
{
    const char *opening = lexer->next;
    int quotes = quote_length(opening);
    for (lexer->next += quotes; strncmp(lexer->next, opening, (size_t)quotes) != 0; advance(lexer)) {
        if (!*lexer->next || (quotes == 1 && line_ending_length(lexer->next)))
            return fail(lexer, at, "this string is never closed");
        if (*lexer->next == '\\' && lexer->next[1])
            lexer->next++;
    }
    lexer->next += quotes;
    return true;
}

/* What web pages, word processors and input methods put in place of Python's own characters. */
static const char *lookalike_kind(unsigned code)
{
    static const struct {
        unsigned first, last;
        const char *kind;
    } lookalikes[] = {
        {0xa0, 0xa0, "space"},     {0x2000, 0x200b, "space"}, {0x2010, 0x2015, "minus"},
        {0x2018, 0x201f, "quote"}, {0x202f, 0x202f, "space"}, {0x2212, 0x2212, "minus"},
        {0x3000, 0x3000, "space"}, {0xfeff, 0xfeff, "space"}, {0xff01, 0xff0f, "sign"},
        {0xff1a, 0xff1e, "sign"},
    };
    for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes; i++)
        if (code >= lookalikes[i].first && code <= lookalikes[i].last)
            return lookalikes[i].kind;
    return NULL;
}

static bool scan_foreign_letter(Lexer *lexer)
{
    Character character = utf8_character(lexer->next);
    const char *kind = lookalike_kind(character.code);
    if (!character.length)
        return fail(lexer, here(lexer), "the text is not UTF-8");
    if (kind)
        return fail(lexer, here(lexer),
                    pool_format(lexer->pool, "U+%04X is a typographic %s; Python needs the ASCII one",
                                character.code, kind));
    lexer->next += character.length;
    lexer->line_start += character.length - 1;
    return true;
}

static bool scan_name(Lexer *lexer)
{
    while (is_name_character(*lexer->next))
        if (!(*lexer->next & 0x80))
            lexer->next++;
        else if (!scan_foreign_letter(lexer))
            return false;
    return true;
}

static void scan_number(Lexer *lexer)
{
    bool is_hexadecimal = (lexer->next[1] | 0x20) == 'x';
    for (char c; (c = *lexer->next); lexer->next++) {
        bool signs_exponent = (c == '+' || c == '-') && !is_hexadecimal && (lexer->next[-1] | 0x20) == 'e';
        if ((c & 0x80) || !(is_name_character(c) || c == '.' || signs_exponent))
            break;
    }
}

static bool close_bracket(Lexer *lexer, char opening)
{
    if (!lexer->open_brackets.count)
        return fail(lexer, here(lexer), "this bracket closes nothing");
    const Token *open = &lexer->tokens.at[lexer->open_brackets.at[--lexer->open_brackets.count]];
    if (*open->text != opening)
        return fail(lexer, here(lexer),
                    pool_format(lexer->pool, "this bracket does not match the `%c` on line %d", *open->text,
                                open->at.line));
    lexer->next++;
    return true;
}

static bool scan_symbol(Lexer *lexer)
{
    char c = *lexer->next;
    switch (c) {
    case '(':
    case '[':
    case '{': PUSH(lexer->pool, lexer->open_brackets, lexer->tokens.count); break;
    case ')': return close_bracket(lexer, '(');
    case ']': return close_bracket(lexer, '[');
    case '}': return close_bracket(lexer, '{');
    case ',':
    case '.':
    case ':':
    case ';':
    case '~': break;
    case '\x1b':
        return fail(lexer, here(lexer),
                    "a terminal's colour code; save `func.script()`, not what `show()` prints");
    default:
        if (!strchr("+-*/%&|^<>=!@", c))
            return fail(lexer, here(lexer),
                        pool_format(lexer->pool, c > ' ' && c <= '~' ? "stray `%c`" : "stray byte %#x", c));
        if ((strchr("*/<>", c) && lexer->next[1] == c) || (c == '-' && lexer->next[1] == '>'))
            lexer->next++;
        if (lexer->next[1] == '=')
            lexer->next++;
    }
    lexer->next++;
    return true;
}

static Op operator_spelled(const Token *token)
{
    if (token->length <= 3 && strchr("+-*/%&|^<>=!~aon", *token->text))
        for (Op op = OP_ADD; op <= OP_BIT_NOT; op++) {
            const char *symbol = operator_table[op].symbol;
            if (symbol && *symbol == *token->text && token_is(token, symbol))
                return op;
        }
    return OP_NIL;
}

static bool scan(Lexer *lexer, Token *token)
{
    const char *start = lexer->next;
    if (isdigit((unsigned char)start[*start == '.'])) {
        token->kind = TOKEN_NUMBER;
        scan_number(lexer);
        return true;
    }
    token->kind = is_name_character(*start) ? TOKEN_NAME : TOKEN_SYMBOL;
    if (!scan_name(lexer))
        return false;
    if (is_quote(*lexer->next) && start + strspn(start, "rRuUbBfF") == lexer->next) {
        token->kind = TOKEN_STRING;
        return scan_string(lexer, token->at);
    }
    return token->kind == TOKEN_NAME || scan_symbol(lexer);
}

/* Two lines are level only if they are so for every width of a tab, as in Python. A form feed starts the
 * count afresh. */
static int scan_indent(Lexer *lexer)
{
    while (lexer->next[strspn(lexer->next, " \t")] == '\f')
        lexer->next += strspn(lexer->next, " \t") + 1;
    int width = 0;
    int count = 0;
    for (; (*lexer->next == ' ' || *lexer->next == '\t') && width < MAX_INDENT; lexer->next++, count++)
        width += *lexer->next == ' ' ? 1 : TAB_WIDTH - width % TAB_WIDTH;
    return width * MAX_INDENT + count;
}

/* Up to the next token, or the end of the logical line. */
static void skip_blanks(Lexer *lexer)
{
    for (;;) {
        char c = *lexer->next;
        if (c == ' ' || c == '\t' || c == '\f') {
            lexer->next++;
        } else if (c == '#') {
            lexer->next += strcspn(lexer->next, "\r\n");
        } else if (c == '\\' && line_ending_length(lexer->next + 1)) {
            lexer->next++;
            advance(lexer);
        } else if (lexer->open_brackets.count && line_ending_length(lexer->next)) {
            advance(lexer);
        } else {
            return;
        }
    }
}

static bool scan_line(Lexer *lexer)
{
    int first = lexer->tokens.count;
    int indent = scan_indent(lexer);
    for (skip_blanks(lexer); *lexer->next && !line_ending_length(lexer->next); skip_blanks(lexer)) {
        Token token = {.text = lexer->next, .indent = indent, .at = here(lexer)};
        if (lexer->tokens.count >= MAX_TOKENS)
            return fail(lexer, token.at,
                        pool_format(lexer->pool, "the text has more than %d tokens", MAX_TOKENS));
        if (!scan(lexer, &token))
            return false;
        token.length = (int)(lexer->next - token.text);
        token.op = (unsigned char)operator_spelled(&token);
        PUSH(lexer->pool, lexer->tokens, token);
    }
    if (lexer->open_brackets.count)
        return fail(lexer, lexer->tokens.at[lexer->open_brackets.at[lexer->open_brackets.count - 1]].at,
                    "this bracket is never closed");
    if (lexer->tokens.count > first)
        PUSH(lexer->pool, lexer->tokens, (Token){.text = "", .at = here(lexer), .kind = TOKEN_NEWLINE});
    if (*lexer->next)
        advance(lexer);
    return true;
}

const Token *tokens_read(Pool *pool, const char *text, Diagnostic *error)
{
    Lexer lexer = {.pool = pool, .next = text, .line_start = text, .line = 1, .error = error};
    lexer.tokens.capacity = (int)(strnlen(text, MAX_TOKENS) / 3) + 2;
    lexer.tokens.at = NEW(pool, Token, lexer.tokens.capacity);
    while (*lexer.next)
        if (!scan_line(&lexer))
            return NULL;
    PUSH(pool, lexer.tokens, (Token){.text = "", .indent = -1, .at = here(&lexer), .kind = TOKEN_END});
    return lexer.tokens.at;
}

static char *utf8_encode(char *out, unsigned long code)
{
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(following ? 0xff80U >> following | code >> 6 * following : code);
    while (following-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * following & 0x3f));
    return out;
}

/* From after the backslash. Returns where the escape ends, or NULL if it is malformed. */
static const char *escape_decode(const char *in, char **out)
{
    static const char letters[] = "abfnrtv\\'\"";
    const char *letter = strchr(letters, *in);
    bool is_octal = *in >= '0' && *in <= '7';
    if (letter) {
        *(*out)++ = "\a\b\f\n\r\t\v\\'\""[letter - letters];
        return in + 1;
    }
    if (line_ending_length(in))
        return in + line_ending_length(in);
    if (!is_octal && !strchr("xuU", *in)) {
        *(*out)++ = '\\';
        return *in == 'N' ? NULL : in;
    }
    size_t wanted = is_octal ? 3 : *in == 'x' ? 2 : *in == 'u' ? 4 : 8;
    in += !is_octal;
    size_t found = strspn(in, is_octal ? "01234567" : "0123456789abcdefABCDEF");
    char digits[9] = {0};
    memcpy(digits, in, found < wanted ? found : wanted);
    unsigned long code = strtoul(digits, NULL, is_octal ? 8 : 16);
    if ((!is_octal && found < wanted) || code == 0 || code > 0x10ffff)
        return NULL;
    *out = utf8_encode(*out, code);
    return in + strlen(digits);
}

const char *string_decode(Pool *pool, const Token *token, const char **problem)
{
    size_t prefix = strcspn(token->text, "\"'");
    if (strspn(token->text, "rRuU") < prefix) {
        *problem = "only plain strings are read" ADVICE_TO_PRINT;
        return NULL;
    }
    int quotes = quote_length(token->text + prefix);
    const char *end = token->text + token->length - quotes;
    bool is_raw = (*token->text | 0x20) == 'r';
    char *text = pool_alloc(pool, (size_t)token->length, 1);
    char *out = text;
    *problem = "this string has a bad escape or is not UTF-8";
    for (const char *in = token->text + prefix + quotes; in < end;) {
        if (*in != '\\' || is_raw)
            *out++ = *in++;
        else if (!(in = escape_decode(in + 1, &out)))
            return NULL;
    }
    for (const char *c = text; *c; c += utf8_character(c).length)
        if (!utf8_character(c).length)
            return NULL;
    return text;
}
