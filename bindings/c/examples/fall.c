// Knocks an exported house down. Give it the path of the export's scene.ron.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <topple.h>

static void check(tpResult result) {
    if (result != TP_RESULT_OK) {
        fprintf(stderr, "%s\n", tpGetLastError());
        exit(1);
    }
}

int main(int argc, char** argv) {
    tpSceneId scene;
    check(tpReadScene(argc > 1 ? argv[1] : "exported/scene.ron", &scene));

    tpWorldDef def = tpDefaultWorldDef();
    def.scene = scene;
    tpWorldId world;
    check(tpCreateWorld(&def, &world));
    check(tpWorld_AddScenery(world, scene));
    const tpBuildingId* buildings;
    size_t count;
    check(tpWorld_SpawnScene(world, scene, &buildings, &count));

    for (int side = -1; side <= 1; side++) {
        tpBlastDef blast = tpDefaultBlastDef();
        blast.at = (tpVec3){3.5f * (float)side, 1.0f, 2.8f};
        check(tpWorld_QueueBlast(world, &blast));
    }
    tpShotDef shot = tpDefaultShotDef();
    shot.from = (tpVec3){0.0f, 2.0f, 12.0f};
    shot.toward = (tpVec3){0.0f, 3.0f, 0.0f};
    check(tpWorld_QueueShot(world, &shot));

    for (int step = 0; step < 300; step++) {
        check(tpWorld_Step(world, 1.0f / 60.0f));
        const tpEvent* events;
        check(tpWorld_GetEvents(world, &events, &count));
        for (size_t i = 0; i < count; i++) {
            if (events[i].kind == TP_EVENT_KIND_COLLAPSED) {
                printf("The house came down in step %d.\n", step);
            }
        }
    }

    uint64_t hash;
    check(tpWorld_GetHash(world, &hash));
    printf("%016" PRIx64 "\n", hash);
    check(tpDestroyWorld(world));
    check(tpDestroyScene(scene));
    return 0;
}
