/* The conditions that refuse a request for making no sense, or for asking what lowering cannot do. Without one the
 * planner does something that nobody asked for, which may well compute the same. A name that starts with a dot is
 * any instruction's. */
{".storage_scope", "TVM has no such scope"},
