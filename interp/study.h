/* A comparison under way. compare.c chooses sizes and makes full runs; sample.c makes focused ones. */
#ifndef INTERP_STUDY_H
#define INTERP_STUDY_H
#include "interp/trial.h"

typedef struct {
    Pool *pool, *scratch; /* the first holds the result */
    const Question *question;
    const Suspect *suspect;
    CompareOptions options;
    Demands demands;
    Comparison result;
    bool decided;
    bool has_compared;  /* some full run agreed at sizes where a program writes a parameter */
    bool unsure;        /* some difference could be neither confirmed nor ruled out */
    bool voided;        /* some trial ended as TRIAL_VOID */
    const char *limit;  /* the first that was reached */
    const char *misfit; /* why some sizes or contents could not be made */
    int samples;        /* focused runs that agreed */
} Study;

/* A bound on the work of one full trial, in the units of Numbers.work. */
double pair_cost(const Pair *pair);

/* Whether the parameter has cells, and a program may write them. */
bool pair_writes(const Pair *pair, int buffer);

/* Notes what a trial showed, and keeps its witness if that is the verdict. */
void study_note(Study *study, Pair *pair, Recipe recipe, Conditions conditions, Source *sources, Trial trial);

/* Focused trials, until `work` is spent. */
void study_sample_cells(Study *study, Pair *pair, int64_t work);
void study_sample_suspect(Study *study, Pair *pair, int64_t work);

#endif
