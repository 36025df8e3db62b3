#include "primitives/kernel/state/shapes.h"

/*@ ghost
void stores_persist(void)
{
    storage_is_separate();
    stores_change_one_cell();
    /@ assert \forall State s, integer b, address, x; Sane(s) ==> Sane(PutCell(s, b, address, x)); @/
}

/@ assigns \nothing;
   ensures \forall State s, u, integer b, c, Tuple index;
     Sane(s) && u != Faulted && SameOthers(s, u, b) && c != b ==> Load(u, c, index) == Load(s, c, index); @/
void other_loads_stay(void)
{
    buffers_decide_loads();
}

/@ assigns \nothing;
   ensures \forall State s, u, integer b, Tuple shape;
     Sane(s) && IsShape(shape) && Reshaped(s, b, shape, u) && (Clean(u) || Blank(u, b)) ==>
       Adds(s, b, shape, u); @/
void reshaping_adds(void)
{
    shapes_bound_indices();
    /@ assert \forall State u, integer b, Tuple shape;
         u != Faulted && IsShape(shape) && HasShape(u, b, shape) && (Clean(u) || Blank(u, b)) ==>
           Exposes(u, b, shape); @/
    other_loads_stay();
}

/@ assigns \nothing;
   ensures \forall State s, integer b, Tuple shape; Sane(s) && Clean(s) && IsShape(shape) ==>
     Shaped(s, b, shape, 1) == Faulted || Clean(Shaped(s, b, shape, 1)); @/
void shaping_stays_clean(void)
{
    /@ assert \forall State s, integer b, slot, x; Clean(s) ==> Clean(PutSlot(s, b, slot, x)); @/
    /@ loop invariant 0 <= rank <= MAX_AXES;
       loop invariant \forall State s, integer b, n, Tuple shape;
         n <= rank && Clean(s) ==> Clean(Described(s, b, SLOT_EXTENTS, shape, n));
       loop assigns rank;
       loop variant MAX_AXES - rank; @/
    for (int rank = 0; rank != MAX_AXES; rank++) {
    }
}

void parameters_open(void)
{
    shaping_reshapes();
    shaping_stays_clean();
    reshaping_adds();
}

void allocations_open(void)
{
    allocation_reshapes();
    allocation_is_blank();
    reshaping_adds();
}

void releases_restore(void)
{
    release_restores();
    /@ assert \forall State s, before, integer b; Sane(s) && Sane(before) ==> Sane(Release(s, b, before)); @/
    buffers_decide_loads();
    other_loads_stay();
}

void faults_stay(void)
{
}
*/
