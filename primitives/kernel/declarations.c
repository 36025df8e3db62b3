#include "primitives/kernel/declarations.h"

Spot spot_with_buffer(Core core, Spot spot, Id buffer)
{
    if (!buffer_is_measured(core, spot.facts, buffer))
        return (Spot){.facts.count = -1};
    return (Spot){spot.facts, bindings_with(spot.bound, buffer)};
}

static Spot buffers_open(Core core, Spot spot, Id list, int room)
{
    Node node = node_read(core.arena, list);
    if (node.op == OP_NIL)
        return spot;
    if (room <= 0 || node.op != OP_CONS)
        return (Spot){.facts.count = -1};
    Spot next = spot_with_buffer(core, spot, node.a);
    return next.facts.count < 0 ? next : buffers_open(core, next, node.b, room - 1);
}

Spot spot_with_buffers(Core core, Spot spot, Id list)
{
    return buffers_open(core, spot, list, MAX_BINDINGS);
}

Spot spot_with_parameters(Core core, Facts facts, Id parameters)
{
    Spot spot = {facts, {{NIL}}};
    Id rest = parameters;
    for (int left = INT32_MAX; left > 0; left--) {
        Node node = node_read(core.arena, rest);
        if (node.op != OP_CONS)
            return spot;
        if (node_fields(core.arena, node.a).op == OP_BUFFER) {
            if (!buffer_is_measured(core, facts, node.a))
                break;
            spot.bound = bindings_with(spot.bound, node.a);
        }
        rest = node.b;
    }
    return (Spot){.facts.count = -1};
}
