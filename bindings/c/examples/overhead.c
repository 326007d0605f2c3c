// Measures what the interface adds to the office's collapse. Give it the path of that export's scene.ron.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <topple.h>

static void check(tpResult result) {
    if (result != TP_RESULT_OK) {
        fprintf(stderr, "%s\n", tpGetLastError());
        exit(1);
    }
}

// Returns the seconds that this process has computed since the last call.
static double lap(void) {
    static clock_t last;
    clock_t before = last;
    last = clock();
    return (double)(last - before) / CLOCKS_PER_SEC;
}

int main(int argc, char** argv) {
    tpWorldDef def = tpDefaultWorldDef();
    check(tpReadScene(argc > 1 ? argv[1] : "exported/scene.ron", &def.scene));
    tpWorldId world;
    check(tpCreateWorld(&def, &world));
    check(tpWorld_AddScenery(world, def.scene));
    const tpBuildingId* buildings;
    size_t count;
    check(tpWorld_SpawnScene(world, def.scene, &buildings, &count));
    check(tpWorld_QueueRemoval(world, (tpBounds){{-3.0f, 0.0f, -8.0f}, {8.0f, 3.1f, 8.0f}}, 0));
    check(tpWorld_QueueRemoval(world, (tpBounds){{2.0f, 3.1f, -8.0f}, {8.0f, 6.5f, 8.0f}}, 0));

    double stepping = 0.0, reading = 0.0, colliding = 0.0, drawing = 0.0;
    for (int step = 0; step < 900; step++) {
        lap();
        check(tpWorld_Step(world, 1.0f / 60.0f));
        stepping += lap();

        const tpEvent* events;
        const tpMovedPiece* moved;
        const tpImpulse* impulses;
        check(tpWorld_GetEvents(world, &events, &count));
        check(tpWorld_GetMovedPieces(world, &moved, &count));
        check(tpWorld_GetImpulses(world, &impulses, &count));
        reading += lap();

        const tpColliderChange* changes;
        check(tpWorld_UpdateColliders(world, &changes, &count));
        for (size_t i = 0; i < count; i++) {
            const tpConvex* shapes;
            size_t shape_count;
            if (changes[i].kind == TP_COLLIDER_CHANGE_KIND_ADDED) {
                check(tpCollider_GetShapes(world, changes[i].collider, &shapes, &shape_count));
            }
        }
        colliding += lap();

        const tpDrawChange* redrawn;
        check(tpWorld_UpdateDrawing(world, 0.0f, &redrawn, &count));
        drawing += lap();
    }
    printf("As shares of the step: events, moved pieces and impulses %.3f, colliders %.3f, drawing %.3f.\n",
           reading / stepping, colliding / stepping, drawing / stepping);
    check(tpDestroyWorld(world));
    check(tpDestroyScene(def.scene));
    return 0;
}
