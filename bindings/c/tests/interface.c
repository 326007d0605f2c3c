// Uses every part of the interface as a host would, and wrongly. Run it in a folder that has the exports `house` and
// `bridge`.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <topple.h>

#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define OK(call) EXPECT((call) == TP_RESULT_OK)
#define FAILS(call, code, words) EXPECT((call) == TP_RESULT_##code && strstr(tpGetLastError(), words))

static void expect(bool holds, const char* text, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\nThe last error: %s\n", line, text, tpGetLastError());
        exit(1);
    }
}

static tpFile read_file(const char* folder, const char* name) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE* file = fopen(path, "rb");
    EXPECT(file && fseek(file, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(file);
    uint8_t* bytes = calloc(size + 1, 1);
    rewind(file);
    EXPECT(fread(bytes, 1, size, file) == size);
    fclose(file);
    return (tpFile){name, bytes, size};
}

static void free_file(tpFile file) {
    free((void*)file.bytes);
}

static tpSceneId load_scene(const char* folder) {
    tpFile files[8] = {read_file(folder, "scene.ron")};
    const char* const* names;
    size_t count;
    OK(tpListSceneFiles(files[0].bytes, files[0].size, &names, &count));
    EXPECT(count == 2);
    tpSceneId scene;
    FAILS(tpLoadScene(files, 1, &scene), BAD_FILE, names[0]);
    for (size_t i = 0; i < count; i++) {
        files[i + 1] = read_file(folder, names[i]);
    }
    OK(tpLoadScene(files, count + 1, &scene));
    for (size_t i = 0; i <= count; i++) {
        free_file(files[i]);
    }
    return scene;
}

typedef struct {
    tpWorldId world;
    tpBuildingId building;
} Yard;

static Yard make_yard(tpSceneId scene) {
    tpWorldDef def = tpDefaultWorldDef();
    def.scene = scene;
    Yard yard;
    const tpBuildingId* buildings;
    size_t count;
    OK(tpCreateWorld(&def, &yard.world));
    OK(tpWorld_AddScenery(yard.world, scene));
    OK(tpWorld_SpawnScene(yard.world, scene, &buildings, &count));
    EXPECT(count == 1);
    yard.building = buildings[0];
    return yard;
}

static void run(tpWorldId world, int steps) {
    for (int step = 0; step < steps; step++) {
        OK(tpWorld_Step(world, 1.0f / 60.0f));
    }
}

static tpBuildingInfo info_of(Yard yard) {
    tpBuildingInfo info;
    OK(tpBuilding_GetInfo(yard.world, yard.building, &info));
    return info;
}

static void blast(tpWorldId world) {
    tpBlastDef def = tpDefaultBlastDef();
    def.at = (tpVec3){-2.0f, 1.0f, 2.8f};
    def.by = 7;
    OK(tpWorld_QueueBlast(world, &def));
}

static void test_mistakes(tpSceneId scene) {
    Yard yard = make_yard(scene);
    tpWorldId none = {0}, made;
    tpBuildingInfo info;
    tpBlastDef bad = tpDefaultBlastDef();
    tpWorldDef sideways = tpDefaultWorldDef();
    tpBlueprintId blueprint;
    bad.radius = NAN;
    sideways.gravity = (tpVec3){0.0f, 0.0f, -9.81f};
    FAILS(tpWorld_Step(none, 0.01f), BAD_ID, "world");
    FAILS(tpWorld_Step((tpWorldId){UINT64_MAX}, 0.01f), BAD_ID, "world");
    FAILS(tpWorld_Step(yard.world, 5.0f), BAD_ARGUMENT, "seconds");
    FAILS(tpCreateWorld(NULL, &made), BAD_ARGUMENT, "def");
    FAILS(tpCreateWorld(&sideways, &made), BAD_ARGUMENT, "y up");
    FAILS(tpWorld_QueueBlast(yard.world, &bad), BAD_ARGUMENT, "radius");
    FAILS(tpWorld_SetViewers(yard.world, NULL, 3), BAD_ARGUMENT, "viewers");
    FAILS(tpWorld_GetEvents(yard.world, NULL, NULL), BAD_ARGUMENT, "items");
    FAILS(tpBuilding_Protect(yard.world, yard.building, "rooof", true), BAD_ARGUMENT, "rooof");
    FAILS(tpBuilding_Protect(yard.world, yard.building, "\xff", true), BAD_ARGUMENT, "UTF-8");
    FAILS(tpBuilding_PushPiece(yard.world, yard.building, 1u << 30, (tpVec3){0}), BAD_ID, "piece");
    FAILS(tpWorld_Load(yard.world, (const uint8_t*)"junk", 4), BAD_FILE, "not a Topple save");
    FAILS(tpLoadBlueprint("shed", (const uint8_t*)"junk", 4, NULL, 0, &blueprint), BAD_FILE, "shed.topple");
    FAILS(tpReadBlueprint("nowhere.topple", &blueprint), BAD_FILE, "nowhere.topple");
    FAILS(tpScene_CreateBlueprint(scene, "shed", &blueprint), BAD_ARGUMENT, "it has house");
    FAILS(tpClient_Receive(yard.world, NULL, 0), BAD_ARGUMENT, "no client");
    OK(tpDestroyBuilding(yard.world, yard.building));
    FAILS(tpBuilding_GetInfo(yard.world, yard.building, &info), BAD_ID, "building");
    OK(tpDestroyWorld(yard.world));
    FAILS(tpDestroyWorld(yard.world), BAD_ID, "world");
}

static void test_damage_and_saves(tpSceneId scene) {
    Yard yard = make_yard(scene), other = make_yard(scene);
    tpRayHit hit;
    tpPiece piece;
    const char* name;
    OK(tpWorld_CastRay(yard.world, (tpVec3){-2.0f, 0.4f, 9.0f}, (tpVec3){-2.0f, 0.4f, 0.0f}, &hit));
    EXPECT(hit.building.bits == yard.building.bits && hit.normal.z > 0.99f);
    OK(tpBuilding_GetPiece(yard.world, hit.building, hit.piece, &piece));
    OK(tpBuilding_GetMaterialName(yard.world, hit.building, piece.material, &name));
    EXPECT(piece.state == TP_PIECE_STATE_STANDING && strcmp(name, "brick") == 0);

    OK(tpWorld_StartRecording(yard.world, "a test"));
    blast(yard.world);
    run(yard.world, 1);
    const tpEvent* events;
    const tpMovedPiece* moved;
    const tpCue* cues;
    size_t count;
    OK(tpWorld_GetEvents(yard.world, &events, &count));
    EXPECT(count > 0 && events[0].kind == TP_EVENT_KIND_HIT && events[0].by == 7 && events[0].joules > 0.0f);
    OK(tpWorld_GetMovedPieces(yard.world, &moved, &count));
    EXPECT(count > 10 && moved[0].building.bits == yard.building.bits);
    OK(tpWorld_GetCues(yard.world, &cues, &count));
    EXPECT(count > 0 && fabsf(cues[0].at.x + 2.0f) < 3.0f);
    run(yard.world, 10);

    float share;
    OK(tpBuilding_GetPartName(yard.world, yard.building, piece.part, &name));
    OK(tpBuilding_GetStandingOf(yard.world, yard.building, name, &share));
    EXPECT(share < 1.0f && !info_of(yard).is_intact);
    const uint8_t* bytes;
    OK(tpWorld_Save(yard.world, &bytes, &count));
    OK(tpWorld_Load(other.world, bytes, count));
    EXPECT(info_of(other).piece_count == info_of(yard).piece_count && !info_of(other).is_intact);
    OK(tpWorld_StopRecording(yard.world, &bytes, &count));
    EXPECT(count > 1000 && memcmp(bytes, "TOPPLE\0C", 8) == 0);
    OK(tpBuilding_Reset(yard.world, yard.building));
    EXPECT(info_of(yard).is_intact);
    OK(tpDestroyWorld(yard.world));
    OK(tpDestroyWorld(other.world));
}

static void test_bodies_and_colliders(void) {
    tpWorldDef world_def = tpDefaultWorldDef();
    tpBuildingDef building_def = tpDefaultBuildingDef();
    Yard yard;
    OK(tpCreateWorld(&world_def, &yard.world));
    OK(tpReadBlueprint("house/house.topple", &building_def.blueprint));
    building_def.user_data = 42;
    OK(tpCreateBuilding(yard.world, &building_def, &yard.building));
    OK(tpDestroyBlueprint(building_def.blueprint));
    EXPECT(info_of(yard).user_data == 42);

    const float heights[4] = {0};
    tpShapeDef shape = tpDefaultShapeDef();
    tpBodyDef def = tpDefaultBodyDef();
    tpBodyId ground, truck;
    def.shapes = &shape;
    def.shape_count = 1;
    shape.kind = 99;
    FAILS(tpCreateBody(yard.world, &def, &ground), BAD_ARGUMENT, "tpShapeKind");
    shape.kind = TP_SHAPE_KIND_HEIGHTS;
    shape.half_size = (tpVec3){50.0f, 0.0f, 50.0f};
    shape.columns = 2;
    shape.heights = heights;
    shape.height_count = 4;
    OK(tpCreateBody(yard.world, &def, &ground));
    shape.kind = TP_SHAPE_KIND_BOX;
    shape.half_size = (tpVec3){0.8f, 0.8f, 1.5f};
    def.kind = TP_BODY_KIND_DYNAMIC;
    def.mass = 4000.0f;
    def.state.pose.position = (tpVec3){-2.0f, 1.2f, 5.5f};
    def.state.linear_velocity.z = -15.0f;
    OK(tpCreateBody(yard.world, &def, &truck));

    size_t listed[3] = {0}, count;
    for (int step = 0; step < 15; step++) {
        OK(tpBody_Move(yard.world, truck, &def.state));
        run(yard.world, 1);
        const tpImpulse* impulses;
        OK(tpWorld_GetImpulses(yard.world, &impulses, &count));
        def.state.linear_velocity.z += count > 0 ? impulses[0].linear.z / def.mass : 0.0f;
        def.state.pose.position.z += def.state.linear_velocity.z / 60.0f;
        const tpColliderChange* changes;
        OK(tpWorld_UpdateColliders(yard.world, &changes, &count));
        for (size_t i = 0; i < count; i++) {
            const tpConvex* shapes;
            size_t shape_count;
            tpResult found = tpCollider_GetShapes(yard.world, changes[i].collider, &shapes, &shape_count);
            EXPECT((found == TP_RESULT_OK) == (changes[i].kind != TP_COLLIDER_CHANGE_KIND_REMOVED));
            for (size_t j = 0; j < shape_count; j++) {
                size_t points = shapes[j].point_count;
                EXPECT(points == 0 ? shapes[j].half_size.x > 0.0f : isfinite(shapes[j].points[points - 1].z));
            }
            listed[changes[i].kind]++;
        }
    }
    EXPECT(def.state.linear_velocity.z > -14.5f && def.state.linear_velocity.z < -3.0f);
    EXPECT(listed[TP_COLLIDER_CHANGE_KIND_ADDED] > listed[TP_COLLIDER_CHANGE_KIND_REMOVED]);
    EXPECT(listed[TP_COLLIDER_CHANGE_KIND_REMOVED] > 0 && listed[TP_COLLIDER_CHANGE_KIND_MOVED] > 0);
    OK(tpDestroyBody(yard.world, truck));
    FAILS(tpBody_Teleport(yard.world, truck, &def.state), BAD_ID, "body");
    OK(tpDestroyWorld(yard.world));
}

// Reads all that the changes name, and returns the bones of the batches that are new.
static size_t draw(tpWorldId world, size_t* images) {
    const tpDrawChange* changes;
    size_t count, bones = 0;
    OK(tpWorld_UpdateDrawing(world, 0.005f, &changes, &count));
    for (size_t i = 0; i < count; i++) {
        if (changes[i].kind == TP_DRAW_CHANGE_KIND_MATERIAL_ADDED) {
            tpMaterial material;
            OK(tpWorld_GetMaterial(world, changes[i].material, &material));
            *images += material.color_image.size > 4 && memcmp(material.color_image.bytes, "\x89PNG", 4) == 0;
        } else if (changes[i].kind == TP_DRAW_CHANGE_KIND_BATCH_ADDED) {
            tpBatch batch;
            const tpMesh* meshes;
            size_t mesh_count;
            OK(tpWorld_GetBatch(world, changes[i].batch, &batch));
            OK(tpWorld_GetModel(world, batch.model, &meshes, &mesh_count));
            for (size_t j = 0; j < mesh_count; j++) {
                uint32_t last = meshes[j].indices[meshes[j].index_count - 1];
                EXPECT(last < meshes[j].vertex_count && meshes[j].bones[last] < batch.bone_count);
                EXPECT(meshes[j].colors[last * 4 + 3] > 0.0f && isfinite(meshes[j].positions[last * 3 + 2]));
            }
            bones += batch.bone_count;
        }
    }
    return bones;
}

static void test_drawing(tpSceneId scene) {
    Yard yard = make_yard(scene);
    size_t images = 0, chunks = info_of(yard).piece_count, count;
    EXPECT(draw(yard.world, &images) == 1 && images > 0);
    blast(yard.world);
    run(yard.world, 2);
    EXPECT(draw(yard.world, &images) > chunks);
    const tpScenery* scenery;
    OK(tpScene_GetScenery(scene, &scenery, &count));
    EXPECT(count == 1 && scenery[0].is_ground && scenery[0].index_count == 36);
    OK(tpDestroyWorld(yard.world));
}

static bool survives_a_ray(Yard yard) {
    tpRayDef ray = tpDefaultRayDef();
    ray.from = (tpVec3){-2.0f, 0.4f, 9.0f};
    ray.toward = (tpVec3){-2.0f, 0.4f, 0.0f};
    OK(tpBuilding_Reset(yard.world, yard.building));
    OK(tpWorld_QueueRay(yard.world, &ray));
    run(yard.world, 2);
    tpCounters counters;
    OK(tpWorld_GetCounters(yard.world, &counters));
    return counters.bonds_broken == 0;
}

static void test_tuning(tpSceneId scene) {
    Yard yard = make_yard(scene);
    tpFile tuning = read_file("house", "house.tuning.ron");
    EXPECT(!survives_a_ray(yard));
    FAILS(tpBuilding_SetTuning(yard.world, yard.building, tuning.bytes, tuning.size / 2), BAD_FILE, "house.tuning.ron");
    const char* field = "break_speed:";
    for (char* at = strstr((char*)tuning.bytes, field); at; at = strstr(at + 1, field)) {
        // The space before each number becomes a leading nine.
        at[strlen(field)] = '9';
    }
    OK(tpBuilding_SetTuning(yard.world, yard.building, tuning.bytes, tuning.size));
    EXPECT(survives_a_ray(yard));
    free_file(tuning);

    size_t retuned;
    FAILS(tpWorld_ApplyLiveTuning(yard.world, &retuned), BAD_ARGUMENT, "tpWorld_WatchTuning");
    FAILS(tpWorld_WatchTuning(yard.world, "nowhere"), BAD_FILE, "no such folder");
    OK(tpWorld_WatchTuning(yard.world, "house"));
    OK(tpWorld_ApplyLiveTuning(yard.world, &retuned));
    EXPECT(retuned == 0);
    OK(tpDestroyWorld(yard.world));
}

static void test_set_pieces(tpSceneId house) {
    tpSceneId bridge = load_scene("bridge");
    Yard yard = make_yard(bridge), other = make_yard(house);
    tpFile fall = read_file("bridge", "pier.setpiece");
    FAILS(tpBuilding_PlaySetPiece(other.world, other.building, fall.bytes, fall.size, 0), BAD_ARGUMENT, "another bake");
    OK(tpBuilding_PlaySetPiece(yard.world, yard.building, fall.bytes, fall.size, 0));
    run(yard.world, 20);
    EXPECT(info_of(yard).standing < 1.0f);
    free_file(fall);
    OK(tpDestroyWorld(yard.world));
    OK(tpDestroyWorld(other.world));
    OK(tpDestroyScene(bridge));
}

static void test_replication(tpSceneId scene) {
    Yard server = make_yard(scene), client = make_yard(scene);
    tpServerDef def = tpDefaultServerDef();
    tpClientId player;
    OK(tpWorld_StartServer(server.world, &def));
    OK(tpServer_AddClient(server.world, &player));
    OK(tpServer_SetViewer(server.world, player, &(tpVec3){0.0f, 2.0f, 10.0f}));
    OK(tpWorld_StartClient(client.world, scene, 0.1f));
    blast(server.world);
    for (int step = 0; step < 60; step++) {
        const tpPacket* packets;
        size_t count;
        run(server.world, 1);
        OK(tpServer_GetPackets(server.world, player, &packets, &count));
        for (size_t i = 0; i < count; i++) {
            FAILS(tpClient_Receive(client.world, packets[i].bytes, packets[i].size - 1), NETWORK, "damaged");
            OK(tpClient_Receive(client.world, packets[i].bytes, packets[i].size));
        }
        run(client.world, 1);
        OK(tpClient_GetPackets(client.world, &packets, &count));
        for (size_t i = 0; i < count; i++) {
            OK(tpServer_Receive(server.world, player, packets[i].bytes, packets[i].size));
        }
    }
    EXPECT(info_of(client).standing < 1.0f && fabsf(info_of(client).standing - info_of(server).standing) < 0.02f);
    tpBlastDef refused = tpDefaultBlastDef();
    FAILS(tpWorld_QueueBlast(client.world, &refused), BAD_ARGUMENT, "only follows");
    OK(tpServer_RemoveClient(server.world, player));
    FAILS(tpServer_RemoveClient(server.world, player), BAD_ID, "client");
    OK(tpDestroyWorld(server.world));
    OK(tpDestroyWorld(client.world));
}

int main(void) {
    tpSceneId house = load_scene("house");
    test_mistakes(house);
    test_damage_and_saves(house);
    test_bodies_and_colliders();
    test_drawing(house);
    test_tuning(house);
    test_set_pieces(house);
    test_replication(house);
    OK(tpDestroyScene(house));
    printf("Topple %s does all that was asked.\n", tpGetVersion());
    return 0;
}
