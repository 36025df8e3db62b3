/* What the parts of the printer share. */
#ifndef SPEC_SCRIPT_PRINTING_H
#define SPEC_SCRIPT_PRINTING_H
#include "spec/lookup.h"
#include "spec/operators.h"
#include "spec/script/text.h"

typedef struct {
    Id node;
    const char *name;
    int hidden; /* the node's name before this one, from 1 */
} PrintedName;

typedef struct {
    Pool *pool;
    const Ir *ir;
    Writer out;
    int indent;
    bool for_message; /* names stay as they are, and integers are bare */
    ARRAY(PrintedName) names;
    ARRAY(int) in_scope;  /* indices into names */
    ARRAY(Id) undeclared; /* used where nothing binds them, so declared at the top of the function */
    Lookup name_of;       /* by node, from 1 */
    Lookup use_of;        /* by name */
    Lookup last_suffix;   /* by name */
    Lookup loop_of;       /* by the loop's variable */
} Printer;

void print_text(Printer *p, const char *text);
void print_string(Printer *p, const char *text);

/* Binding gives a name that is valid in Python and differs from all others in scope. */
const char *printer_bind(Printer *p, Id node);
const char *printer_reserve(Printer *p, const char *wanted); /* for no node, and for good */
bool printer_has_named(Printer *p, Id node);
bool printer_has_bound(Printer *p, Id node);
void printer_release(Printer *p, int kept);
void print_name(Printer *p, Id node);

/* In brackets if it binds more loosely than `context`. */
void print_expression(Printer *p, Id id, Precedence context);
void print_expressions(Printer *p, Id list);
void print_range_end(Printer *p, Id start, Id extent);
void print_cell(Printer *p, Id buffer, Id indices);
void print_region(Printer *p, Id region);
void print_value(Printer *p, Id id); /* of an attribute */
void print_attributes(Printer *p, Id attributes);
void print_buffer_arguments(Printer *p, Id buffer, bool shows_dtype);
void print_block(Printer *p, Id id);
void print_block_contents(Printer *p, Id id);
void print_statements(Printer *p, Id statements);
void print_line_start(Printer *p, const char *text);

bool printer_is_scalar(const Printer *p, Id buffer);
bool printer_is_literal(const Printer *p, Id id, int64_t value);

#endif
