/* A syntax tree for the part of Python that TVM prints, in programs and in traces. It knows nothing
 * of TVM. */
#ifndef SPEC_SCRIPT_SYNTAX_H
#define SPEC_SCRIPT_SYNTAX_H
#include "spec/script/lexer.h"

/* [x] is a list of x, linked by `next`; x? may be NULL. */
typedef enum {
    /* Expressions */
    SYNTAX_NAME,        /* token; True, False and None too */
    SYNTAX_NUMBER,      /* token */
    SYNTAX_STRING,      /* token, and the strings that follow it */
    SYNTAX_ATTRIBUTE,   /* a . token */
    SYNTAX_CALL,        /* a ( b [expression or keyword] ) */
    SYNTAX_SUBSCRIPT,   /* a [ b ] */
    SYNTAX_TUPLE,       /* a [expression], in round or square brackets or none */
    SYNTAX_DICTIONARY,  /* a [pair] */
    SYNTAX_UNARY,       /* token a */
    SYNTAX_BINARY,      /* a token b */
    SYNTAX_COMPARISON,  /* a, b [unary]: each further operand with the operator before it */
    SYNTAX_CONDITIONAL, /* b if a else c */
    SYNTAX_LAMBDA,      /* lambda a [parameter] : b */

    /* Parts */
    SYNTAX_KEYWORD,   /* token = a */
    SYNTAX_PAIR,      /* a : b, or a as b? */
    SYNTAX_SLICE,     /* a? : b? : c? */
    SYNTAX_STARRED,   /* * a */
    SYNTAX_PARAMETER, /* token : a? = b? */

    /* Statements */
    SYNTAX_EXPRESSION, /* a */
    SYNTAX_ASSIGN,     /* a [target] = b */
    SYNTAX_UPDATE,     /* a token b, as in a += b */
    SYNTAX_DECLARE,    /* a : c = b? */
    SYNTAX_FOR,        /* for a in b : c [statement] */
    SYNTAX_WITH,       /* with a [pair] : c [statement] */
    SYNTAX_IF,         /* if a : b [statement] else c [statement] */
    SYNTAX_WHILE,      /* while a : b [statement] */
    SYNTAX_ASSERT,     /* assert a , b? */
    SYNTAX_DEF,        /* a [decorator] def token [ d [parameter] ] ( b [parameter] ) : c [statement] */
    SYNTAX_CLASS,      /* a [decorator] class token : c [statement] */
    SYNTAX_IMPORT,     /* from b? import a [pair] */
    SYNTAX_OTHER,      /* token is its keyword, such as `pass` or `try`; the rest is not parsed */
    SYNTAX_ERROR       /* a statement that could not be parsed: an error for whoever needs it */
} SyntaxKind;

typedef struct Syntax {
    SyntaxKind kind;
    int depth;
    Position at;
    const Token *token;
    struct Syntax *a, *b, *c, *d, *next;
    union {
        const char *message; /* SYNTAX_ERROR */
        const Token *end;    /* any other statement: the token after it */
    };
} Syntax;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `item`
#define FOR_EACH_SYNTAX(item, list) for (const Syntax *item = (list); item; item = item->next)

/* No tree is much deeper than MAX_NESTING. Both set *error if they fail; an empty file gives NULL too. */
const Syntax *syntax_of_file(Pool *pool, const char *text, Diagnostic *error);
const Syntax *syntax_of_expression(Pool *pool, const char *text, Diagnostic *error);

int syntax_count(const Syntax *list);

#endif
