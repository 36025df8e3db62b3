/* Finds out whether some work would kill the process, by doing it in a copy. */
#ifndef FUZZ_REHEARSAL_H
#define FUZZ_REHEARSAL_H

/* NULL if work(argument) returns, or if there can be no copy; else how it died. Running for longer than
 * `seconds` of processor time is a hang. */
const char *rehearse(void (*work)(void *), void *argument, double seconds);

/* From the status of a process that has not finished its work. */
const char *death_name(int status);

#endif
