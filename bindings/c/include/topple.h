/* Topple: destructible buildings for any engine that can call C. docs/c.md is the guide.
 *
 * Lengths are in metres, with y up. A function that can fail returns a tpResult, and then tpGetLastError says why.
 * An array or a string that a function gives stays Topple's. Unless the function says otherwise, it lasts until that
 * function is next called for the same world. An id of zero names nothing, and neither does that of something which has
 * been destroyed. Each world may be used by any thread, and calls to one world take turns.
 */

#ifndef TOPPLE_H
#define TOPPLE_H

/* This file is generated from src/. To renew it, run `UPDATE_HEADER=1 cargo test -p topple-c`. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// No batch has more bones than this.
#define TP_MOST_BONES 256

// How a call went. One that fails has changed nothing, unless it says so.
typedef enum tpResult {
    TP_RESULT_OK,
    // An id names nothing.
    TP_RESULT_BAD_ID,
    // A pointer is null, a value is out of range, or the world is in no state for the call.
    TP_RESULT_BAD_ARGUMENT,
    // A file is missing or damaged, or does not fit.
    TP_RESULT_BAD_FILE,
    // A packet is refused, or a client cannot follow its server.
    TP_RESULT_NETWORK,
    // Topple has a bug. The world can only be destroyed.
    TP_RESULT_INTERNAL,
} tpResult;

// What a piece is doing.
typedef enum tpPieceState {
    TP_PIECE_STATE_STANDING,
    TP_PIECE_STATE_MOVING,
    TP_PIECE_STATE_RESTING,
    TP_PIECE_STATE_DUST,
    // Its fragments have replaced it.
    TP_PIECE_STATE_SPLIT,
} tpPieceState;

typedef enum tpColliderChangeKind {
    // Get its shapes from tpCollider_GetShapes.
    TP_COLLIDER_CHANGE_KIND_ADDED,
    // Its pose has changed, or whether it is moving.
    TP_COLLIDER_CHANGE_KIND_MOVED,
    // Only `collider` is set.
    TP_COLLIDER_CHANGE_KIND_REMOVED,
} tpColliderChangeKind;

// Each kind names the id of tpDrawChange that it sets. Whatever a change uses has been added earlier.
typedef enum tpDrawChangeKind {
    // Get `material` from tpWorld_GetMaterial.
    TP_DRAW_CHANGE_KIND_MATERIAL_ADDED,
    // Get `model` from tpWorld_GetModel.
    TP_DRAW_CHANGE_KIND_MODEL_ADDED,
    // Get `batch` from tpWorld_GetBatch.
    TP_DRAW_CHANGE_KIND_BATCH_ADDED,
    // Get the bones and bounds of `batch` again.
    TP_DRAW_CHANGE_KIND_BATCH_POSED,
    TP_DRAW_CHANGE_KIND_BATCH_REMOVED,
    TP_DRAW_CHANGE_KIND_MODEL_REMOVED,
    TP_DRAW_CHANGE_KIND_MATERIAL_REMOVED,
} tpDrawChangeKind;

// What a material's opacity does.
typedef enum tpAlpha {
    TP_ALPHA_OPAQUE,
    // What is less opaque than `alpha_cutoff` is not drawn.
    TP_ALPHA_MASK,
    TP_ALPHA_BLEND,
} tpAlpha;

// What lies past an image's edge.
typedef enum tpWrap {
    TP_WRAP_REPEAT,
    TP_WRAP_MIRROR,
    TP_WRAP_CLAMP,
} tpWrap;

// The kinds of event. Each names the fields of tpEvent that it sets beside `building`, and the others are zero.
typedef enum tpEventKind {
    // A hit did damage: `material`, `at`, `joules`, `broke` and `by`.
    TP_EVENT_KIND_HIT,
    // The piece `index` broke into `count` fragments from `first` on: `material`, `at` and `volume`.
    TP_EVENT_KIND_SHATTERED,
    // A piece turned to dust: `material`, `at`, `volume` and `velocity`.
    TP_EVENT_KIND_DUST,
    // Debris ran into something: `material`, `at`, `mass` and `joules`.
    TP_EVENT_KIND_IMPACT,
    // `count` pieces that stood came loose together: `material`, `at` and `mass`.
    TP_EVENT_KIND_LOOSENED,
    // The storey `index` goes in `seconds`: `at`.
    TP_EVENT_KIND_STOREY_GROANS,
    // The storey `index` begins to go: `by`.
    TP_EVENT_KIND_STOREY_FAILED,
    // The bond `index` failed under its load: `at`.
    TP_EVENT_KIND_OVERLOADED,
    // The bond `index` became a hinge: `at`.
    TP_EVENT_KIND_YIELDED,
    // That hinge let go: `index` and `at`.
    TP_EVENT_KIND_PARTED,
    // Half of the part `index` or less still stands: `at` and `by`.
    TP_EVENT_KIND_PART_LOST,
    // Half of the building or less still stands: `by`.
    TP_EVENT_KIND_COLLAPSED,
    // A far building took its collapse energy.
    TP_EVENT_KIND_FELLED,
    // The building has the level of detail `index`.
    TP_EVENT_KIND_LOD_CHANGED,
    // The building was stood again, by a reset or a load.
    TP_EVENT_KIND_RESET,
} tpEventKind;

typedef enum tpCueKind {
    // Something cracked, shattered or came loose.
    TP_CUE_KIND_BREAK,
    // Debris landed, or a hit broke nothing.
    TP_CUE_KIND_IMPACT,
    // Pieces turned to dust.
    TP_CUE_KIND_CRUMBLE,
    // A storey is about to go.
    TP_CUE_KIND_GROAN,
    // Much of a building began to fall.
    TP_CUE_KIND_COLLAPSE,
} tpCueKind;

// How a host's body moves.
typedef enum tpBodyKind {
    // Ground, terrain and walls.
    TP_BODY_KIND_STATIC,
    // It goes where it is told, whatever is in its way, as characters and lifts do.
    TP_BODY_KIND_KINEMATIC,
    // The host's physics moves it, and Topple's impulses should.
    TP_BODY_KIND_DYNAMIC,
} tpBodyKind;

// The kinds of shape. Each names the fields of tpShapeDef that it reads.
typedef enum tpShapeKind {
    // `half_size`.
    TP_SHAPE_KIND_BOX,
    // `radius`.
    TP_SHAPE_KIND_SPHERE,
    // `radius` about an axis along y, which is twice `half_height` long.
    TP_SHAPE_KIND_CAPSULE,
    // `radius` and `half_height`, along y.
    TP_SHAPE_KIND_CYLINDER,
    // The convex hull of `points`.
    TP_SHAPE_KIND_HULL,
    // `points` and `indices`. Only a static body can have it.
    TP_SHAPE_KIND_MESH,
    // `heights` in rows of `columns`, which span twice the x and z of `half_size`. Each row runs from -x to +x, and the
    // first is at -z. Only a static body can have it.
    TP_SHAPE_KIND_HEIGHTS,
} tpShapeKind;

// A kind of building: a baked archetype with its tuning.
typedef struct tpBlueprintId {
    uint64_t bits;
} tpBlueprintId;

// One file of an export, in memory.
typedef struct tpFile {
    // Its name within the export's folder, such as "house.topple".
    const char *name;
    const uint8_t *bytes;
    size_t size;
} tpFile;

// A whole export.
typedef struct tpSceneId {
    uint64_t bits;
} tpSceneId;

typedef struct tpVec3 {
    float x;
    float y;
    float z;
} tpVec3;

// A rotation, of unit length. The identity is {0, 0, 0, 1}.
typedef struct tpQuat {
    float x;
    float y;
    float z;
    float w;
} tpQuat;

// Turns a point, and then moves it.
typedef struct tpPose {
    struct tpVec3 position;
    struct tpQuat rotation;
} tpPose;

// The ground or a piece of scenery, as triangles that are counter-clockwise from outside.
typedef struct tpScenery {
    struct tpPose pose;
    const struct tpVec3 *points;
    size_t point_count;
    // Three for each triangle.
    const uint32_t *indices;
    size_t index_count;
    bool is_ground;
} tpScenery;

// One shape of a body. Start from tpDefaultShapeDef. Its arrays are copied.
typedef struct tpShapeDef {
    // A tpShapeKind.
    uint32_t kind;
    // Its place on the body.
    struct tpPose pose;
    struct tpVec3 half_size;
    float radius;
    float half_height;
    uint32_t columns;
    const struct tpVec3 *points;
    size_t point_count;
    // Three for each triangle.
    const uint32_t *indices;
    size_t index_count;
    const float *heights;
    size_t height_count;
} tpShapeDef;

// Where a body is, and how it moves.
typedef struct tpBodyState {
    // A kinematic body gets there in the next step.
    struct tpPose pose;
    // Only a dynamic body needs these: that of its centre of mass in m/s, and its spin in rad/s.
    struct tpVec3 linear_velocity;
    struct tpVec3 angular_velocity;
} tpBodyState;

// What a body is made from. Start from tpDefaultBodyDef.
typedef struct tpBodyDef {
    // Who is behind what it breaks, or 0 for nobody.
    uint64_t by;
    // A tpBodyKind.
    uint32_t kind;
    struct tpBodyState state;
    // In kg. It decides what the body breaks, even if that is kinematic.
    float mass;
    float friction;
    const struct tpShapeDef *shapes;
    size_t shape_count;
} tpBodyDef;

// A world, with its buildings, their debris and the host's bodies.
typedef struct tpWorldId {
    uint64_t bits;
} tpWorldId;

// The copy of one of the host's bodies.
typedef struct tpBodyId {
    uint64_t bits;
} tpBodyId;

// What buildings, debris and shots did to a body in the last step.
typedef struct tpImpulse {
    struct tpBodyId body;
    // Through its centre of mass, in N·s. A kinematic body is told too, and may ignore it.
    struct tpVec3 linear;
    // What to add to a dynamic body's angular velocity, in rad/s.
    struct tpVec3 spin;
} tpImpulse;

// What a building is made from. Start from tpDefaultBuildingDef.
typedef struct tpBuildingDef {
    struct tpBlueprintId blueprint;
    // Any number of the host's. Topple only keeps it.
    uint64_t user_data;
    struct tpPose pose;
    // From 0.01 to 100.
    float scale;
    // The chunks that touch the static bodies which are there now are anchors too, as they should be on terrain.
    bool anchors_to_static;
} tpBuildingDef;

// A building of one world.
typedef struct tpBuildingId {
    uint64_t bits;
} tpBuildingId;

// A box along the axes.
typedef struct tpBounds {
    struct tpVec3 min;
    struct tpVec3 max;
} tpBounds;

// A building, as it is after the last step.
typedef struct tpBuildingInfo {
    uint64_t user_data;
    struct tpPose pose;
    // The box around where it stood.
    struct tpBounds bounds;
    float scale;
    // The share of its volume that still stands.
    float standing;
    // Its pieces are numbered from 0: first its chunks, and then fragments as they appear.
    uint32_t piece_count;
    uint32_t part_count;
    uint32_t material_count;
    // Its level of detail, from 0 for full to 2.
    uint32_t lod;
    bool is_intact;
} tpBuildingInfo;

// A chunk or a fragment.
typedef struct tpPiece {
    enum tpPieceState state;
    // Takes it from the intact building's space to the world.
    struct tpPose pose;
    // Its centre in the world, and the velocity of that.
    struct tpVec3 centre;
    struct tpVec3 velocity;
    // In m³.
    float volume;
    // From 0 for intact toward 1.
    float damage;
    // Those of its building's parts and materials that it is of.
    uint32_t part;
    uint32_t material;
    // It is only seen: it has no collider, and no ray or damage finds it.
    bool is_cosmetic;
} tpPiece;

// Where a ray meets a piece. If it meets none, `building` is zero.
typedef struct tpRayHit {
    struct tpBuildingId building;
    uint32_t piece;
    struct tpVec3 at;
    struct tpVec3 normal;
} tpRayHit;

// A collider for the host to copy.
typedef struct tpColliderId {
    uint64_t bits;
} tpColliderId;

// Something to do in the host's physics.
typedef struct tpColliderChange {
    struct tpColliderId collider;
    struct tpBuildingId building;
    enum tpColliderChangeKind kind;
    struct tpPose pose;
    // It is debris, and may move at any time. What is not never moves.
    bool is_debris;
    // It moves now. In the host it has no mass, so only characters should meet it: other bodies get impulses instead.
    bool is_moving;
} tpColliderChange;

// A shape in its collider's space: the hull of its points, or if it has none a box.
typedef struct tpConvex {
    // The box's middle and turn, and half its size.
    struct tpPose pose;
    struct tpVec3 half_size;
    const struct tpVec3 *points;
    size_t point_count;
} tpConvex;

// A ball that flies under gravity. Start from tpDefaultShotDef, which is a cannonball.
typedef struct tpShotDef {
    // Who is behind it, for the events to pass on: any number of the host's, or 0 for nobody.
    uint64_t by;
    struct tpVec3 from;
    // A point in the direction that it leaves in.
    struct tpVec3 toward;
    float speed;
    float mass;
    float radius;
} tpShotDef;

// An explosion. Start from tpDefaultBlastDef, which opens a doorway in a wall.
typedef struct tpBlastDef {
    uint64_t by;
    struct tpVec3 at;
    // The distance within which it breaks materials of medium hardness.
    float radius;
    // The same for soft and for hard materials. With 0 they are 1.4 and 0.7 times `radius`.
    float soft_radius;
    float hard_radius;
    // The speed that it gives loose pieces, in m/s.
    float push;
    // The share of each radius that goes to dust.
    float core;
} tpBlastDef;

// An instant hit on the first thing along a line. Start from tpDefaultRayDef, which just breaks concrete.
typedef struct tpRayDef {
    uint64_t by;
    struct tpVec3 from;
    struct tpVec3 toward;
    float joules;
} tpRayDef;

// A capsule that is dragged through buildings within one step. Start from tpDefaultSweepDef.
typedef struct tpSweepDef {
    uint64_t by;
    // The ends of its axis, at the start.
    struct tpVec3 first_end;
    struct tpVec3 second_end;
    struct tpVec3 displacement;
    float radius;
    // The speed that it hits with, and the mass behind it.
    float speed;
    float mass;
} tpSweepDef;

// A material to draw with.
typedef struct tpMaterialId {
    uint64_t bits;
} tpMaterialId;

// Some meshes to draw.
typedef struct tpModelId {
    uint64_t bits;
} tpModelId;

// A model in the world.
typedef struct tpBatchId {
    uint64_t bits;
} tpBatchId;

// Something to do in the host's renderer.
typedef struct tpDrawChange {
    struct tpMaterialId material;
    struct tpModelId model;
    struct tpBatchId batch;
    enum tpDrawChangeKind kind;
} tpDrawChange;

// The content of a PNG or JPEG file, or null.
typedef struct tpImage {
    const uint8_t *bytes;
    size_t size;
} tpImage;

// A material, as glTF has them. The colours of the vertices multiply it.
typedef struct tpMaterial {
    // Linear red, green and blue, then opacity.
    float color[4];
    float emission[3];
    float roughness;
    float metalness;
    float normal_scale;
    enum tpAlpha alpha;
    float alpha_cutoff;
    enum tpWrap wrap_u;
    enum tpWrap wrap_v;
    // In sRGB, as that of emission is.
    struct tpImage color_image;
    // Its green multiplies the roughness, and its blue the metalness.
    struct tpImage roughness_image;
    struct tpImage normal_image;
    struct tpImage emission_image;
    bool is_double_sided;
    bool is_pixelated;
} tpMaterial;

// Triangles that share a material. Each vertex follows one bone, and every bone's bind pose is the identity.
typedef struct tpMesh {
    struct tpMaterialId material;
    // Three for each vertex.
    const float *positions;
    const float *normals;
    // Two for each vertex, with (0, 0) at the top left of the image.
    const float *uvs;
    // Four for each vertex: linear red, green and blue, then opacity.
    const float *colors;
    // One for each vertex.
    const uint8_t *bones;
    size_t vertex_count;
    // Three for each triangle, counter-clockwise from outside.
    const uint32_t *indices;
    size_t index_count;
} tpMesh;

// Takes a bone's vertices to the world: it scales, turns and then moves them. A scale of zero hides them.
typedef struct tpBone {
    struct tpVec3 position;
    struct tpQuat rotation;
    float scale;
} tpBone;

// A model in the world. With one bone, as an intact building has, it can be drawn as a plain mesh at that bone.
typedef struct tpBatch {
    struct tpBuildingId building;
    // It never changes, and other batches may share it.
    struct tpModelId model;
    // The box around what it shows, in the world.
    struct tpBounds bounds;
    const struct tpBone *bones;
    size_t bone_count;
} tpBatch;

// Something that happened in the last step.
typedef struct tpEvent {
    struct tpBuildingId building;
    // Who last damaged the building, or 0.
    uint64_t by;
    enum tpEventKind kind;
    uint32_t material;
    uint32_t index;
    uint32_t first;
    uint32_t count;
    struct tpVec3 at;
    struct tpVec3 velocity;
    float joules;
    float mass;
    float volume;
    float seconds;
    bool broke;
} tpEvent;

// Events of one kind and material that were near one another, for one sound or one puff of dust. Amounts are sums.
typedef struct tpCue {
    struct tpBuildingId building;
    enum tpCueKind kind;
    uint32_t material;
    // Their middle, and how far they lie from it.
    struct tpVec3 at;
    float spread;
    struct tpVec3 velocity;
    float volume;
    float mass;
    float joules;
    // How long a groan lasts.
    float seconds;
} tpCue;

// A piece whose pose or state changed in the last step. If one is listed twice, the later entry holds.
typedef struct tpMovedPiece {
    struct tpBuildingId building;
    uint32_t piece;
    enum tpPieceState state;
    // Takes it from the intact building's space to the world.
    struct tpPose pose;
} tpMovedPiece;

// A ball in flight or at rest.
typedef struct tpProjectile {
    struct tpPose pose;
    struct tpVec3 velocity;
    float radius;
} tpProjectile;

// What a server spends on each client. Start from tpDefaultServerDef.
typedef struct tpServerDef {
    // The most that one client is sent, and the same while it is told of ruins that it has missed.
    float kbit_per_second;
    float join_kbit_per_second;
    // The size of the largest packet.
    uint32_t packet_bytes;
    float sends_per_second;
    // A piece that is less than this many metres across is each client's own.
    float least_size;
    // A client hears of a building's damage only within this many metres of its viewer.
    float view_distance;
} tpServerDef;

// A client of a server.
typedef struct tpClientId {
    uint64_t bits;
} tpClientId;

// A datagram. It may be lost, late, repeated or out of order.
typedef struct tpPacket {
    const uint8_t *bytes;
    size_t size;
} tpPacket;

// What a world is made from. Start from tpDefaultWorldDef.
typedef struct tpWorldDef {
    // The scene whose budgets, LOD distances and lifecycle it takes. With none it has the defaults.
    struct tpSceneId scene;
    // Varies how pieces scatter.
    uint64_t seed;
    // In m/s². It must point along -y, to within 30°.
    struct tpVec3 gravity;
    // The most debris bodies that can move at once. With 0 it is the scene's budget.
    uint32_t most_bodies;
    // Debris that is less than this many metres across is left out of the colliders for the host.
    float least_collider_size;
    // Checks the invariants at every step, and counts what it finds in tpCounters.
    bool monitor;
} tpWorldDef;

// How much there is of everything, after a step.
typedef struct tpCounters {
    uint64_t steps;
    uint64_t bonds_broken;
    // Debris that moves, and debris bodies that are asleep.
    uint32_t moving;
    uint32_t asleep;
    // Islands that have come to rest for good.
    uint32_t rubble;
    // Pieces that are only seen, and those of them that move.
    uint32_t cosmetic;
    uint32_t cosmetic_moving;
    uint32_t projectiles;
    // What the monitor has found.
    uint32_t violations;
    // How long the simulation took in the last step. It is zero in WebAssembly.
    float step_seconds;
} tpCounters;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Loads a building from the content of `NAME.topple`, and of `NAME.tuning.ron` unless `tuning` is null.
// Saves, live tuning and replication know its buildings by `name`, which should be the file's NAME.
enum tpResult tpLoadBlueprint(const char *name,
                              const uint8_t *archetype,
                              size_t archetype_size,
                              const uint8_t *tuning,
                              size_t tuning_size,
                              struct tpBlueprintId *blueprint);

// Lets a blueprint go. Buildings that were made from it are not affected.
enum tpResult tpDestroyBlueprint(struct tpBlueprintId blueprint);

// Gives the names of an export's other files, from the content of its `scene.ron`. They last until this thread's next
// such call.
enum tpResult tpListSceneFiles(const uint8_t *listing, size_t size, const char *const **items, size_t *count);

// Loads a whole export from `scene.ron` and the files that it lists. Those of tunings may be left out.
enum tpResult tpLoadScene(const struct tpFile *files, size_t count, struct tpSceneId *scene);

// Lets a scene go. What was made from it is not affected.
enum tpResult tpDestroyScene(struct tpSceneId scene);

// Makes a blueprint of one of a scene's kinds of building. It is the caller's to destroy.
enum tpResult tpScene_CreateBlueprint(struct tpSceneId scene, const char *name, struct tpBlueprintId *blueprint);

// Gives a scene's ground and scenery, for the host to draw and to collide with. They last as long as the scene.
enum tpResult tpScene_GetScenery(struct tpSceneId scene, const struct tpScenery **items, size_t *count);

// Returns a box of one metre.
struct tpShapeDef tpDefaultShapeDef(void);

// Returns a static body at the origin, with no shapes yet.
struct tpBodyDef tpDefaultBodyDef(void);

// Adds a copy of one of the host's bodies. The copies meet Topple's things, and not each other.
enum tpResult tpCreateBody(struct tpWorldId world, const struct tpBodyDef *def, struct tpBodyId *body);

// Takes a body away. What lay on it falls.
enum tpResult tpDestroyBody(struct tpWorldId world, struct tpBodyId body);

// Says where a body is now. Call it before each step for each body that has moved.
enum tpResult tpBody_Move(struct tpWorldId world, struct tpBodyId body, const struct tpBodyState *state);

// The same, and a kinematic body breaks nothing on its way there.
enum tpResult tpBody_Teleport(struct tpWorldId world, struct tpBodyId body, const struct tpBodyState *state);

// Gives what the last step did to the bodies. Apply it before the host's own step.
enum tpResult tpWorld_GetImpulses(struct tpWorldId world, const struct tpImpulse **items, size_t *count);

struct tpBuildingDef tpDefaultBuildingDef(void);

// Stands a building in a world.
enum tpResult tpCreateBuilding(struct tpWorldId world, const struct tpBuildingDef *def, struct tpBuildingId *building);

// Takes a building and its debris out of a world.
enum tpResult tpDestroyBuilding(struct tpWorldId world, struct tpBuildingId building);

// Adds a scene's ground and scenery to a world, as the editor's runs have them.
enum tpResult tpWorld_AddScenery(struct tpWorldId world, struct tpSceneId scene);

// Stands all of a scene's buildings in a world, and gives them in the order of their placements. The array lasts until
// this or tpWorld_GetBuildings is next called.
enum tpResult tpWorld_SpawnScene(struct tpWorldId world,
                                 struct tpSceneId scene,
                                 const struct tpBuildingId **items,
                                 size_t *count);

// Gives every building of a world.
enum tpResult tpWorld_GetBuildings(struct tpWorldId world, const struct tpBuildingId **items, size_t *count);

// Takes a building's debris away, and stands it again.
enum tpResult tpBuilding_Reset(struct tpWorldId world, struct tpBuildingId building);

// Changes a building's numbers to those in the content of a `NAME.tuning.ron`, even in mid-collapse.
enum tpResult tpBuilding_SetTuning(struct tpWorldId world,
                                   struct tpBuildingId building,
                                   const uint8_t *tuning,
                                   size_t size);

enum tpResult tpBuilding_GetInfo(struct tpWorldId world, struct tpBuildingId building, struct tpBuildingInfo *info);

// Gives the share that still stands of the parts with this name or tag.
enum tpResult tpBuilding_GetStandingOf(struct tpWorldId world,
                                       struct tpBuildingId building,
                                       const char *part,
                                       float *share);

enum tpResult tpBuilding_GetPiece(struct tpWorldId world,
                                  struct tpBuildingId building,
                                  uint32_t piece,
                                  struct tpPiece *found);

// Gives a building's name. A name lasts until the next is asked of that world.
enum tpResult tpBuilding_GetName(struct tpWorldId world, struct tpBuildingId building, const char **name);

// Gives the name of one of a building's parts.
enum tpResult tpBuilding_GetPartName(struct tpWorldId world,
                                     struct tpBuildingId building,
                                     uint32_t part,
                                     const char **name);

// Gives the name of one of a building's materials, such as "brick", to choose a sound by.
enum tpResult tpBuilding_GetMaterialName(struct tpWorldId world,
                                         struct tpBuildingId building,
                                         uint32_t material,
                                         const char **name);

// Finds the first piece, standing or loose, on the line between two points.
enum tpResult tpWorld_CastRay(struct tpWorldId world, struct tpVec3 from, struct tpVec3 to, struct tpRayHit *hit);

// Gives the colliders that have come, moved and gone since the last such call, in the order to do it in.
enum tpResult tpWorld_UpdateColliders(struct tpWorldId world, const struct tpColliderChange **items, size_t *count);

// Gives a collider's shapes, which never change. Their points last until tpWorld_UpdateColliders is next called.
enum tpResult tpCollider_GetShapes(struct tpWorldId world,
                                   struct tpColliderId collider,
                                   const struct tpConvex **items,
                                   size_t *count);

struct tpShotDef tpDefaultShotDef(void);

struct tpBlastDef tpDefaultBlastDef(void);

struct tpRayDef tpDefaultRayDef(void);

struct tpSweepDef tpDefaultSweepDef(void);

// Fires a ball in the next step.
enum tpResult tpWorld_QueueShot(struct tpWorldId world, const struct tpShotDef *def);

// Sets off an explosion in the next step.
enum tpResult tpWorld_QueueBlast(struct tpWorldId world, const struct tpBlastDef *def);

// Hits the first thing along a line in the next step.
enum tpResult tpWorld_QueueRay(struct tpWorldId world, const struct tpRayDef *def);

// Drags a capsule through buildings in the next step.
enum tpResult tpWorld_QueueSweep(struct tpWorldId world, const struct tpSweepDef *def);

// In the next step, turns the pieces whose centres lie in a box to dust, with no push.
enum tpResult tpWorld_QueueRemoval(struct tpWorldId world, struct tpBounds bounds, uint64_t by);

// In the next step, turns all debris whose centre lies in a box to dust.
enum tpResult tpWorld_ClearDebris(struct tpWorldId world, struct tpBounds bounds);

// From the next step, settles all debris that is supported and slow.
enum tpResult tpWorld_SettleDebris(struct tpWorldId world);

// From the next step, makes the parts with this name or tag safe from all damage, or no longer.
enum tpResult tpBuilding_Protect(struct tpWorldId world, struct tpBuildingId building, const char *part, bool is_on);

// In the next step, cuts the parts with this name or tag loose.
enum tpResult tpBuilding_Release(struct tpWorldId world, struct tpBuildingId building, const char *part, uint64_t by);

// In the next step, gives an impulse in N·s to the loose body that holds a piece.
enum tpResult tpBuilding_PushPiece(struct tpWorldId world,
                                   struct tpBuildingId building,
                                   uint32_t piece,
                                   struct tpVec3 impulse);

// From the next step, has a building fall as the content of a `NAME.setpiece` recorded it.
enum tpResult tpBuilding_PlaySetPiece(struct tpWorldId world,
                                      struct tpBuildingId building,
                                      const uint8_t *set_piece,
                                      size_t size,
                                      uint64_t by);

// Gives what has changed of the picture since the last such call, in the order to do it in. Call it once in a frame.
// Bones, pieces and projectiles are then read as they were `lag_seconds` before the end of the last step, for drawing
// between steps. The vertices and images that the next three functions give last until this is next called.
enum tpResult tpWorld_UpdateDrawing(struct tpWorldId world,
                                    float lag_seconds,
                                    const struct tpDrawChange **items,
                                    size_t *count);

enum tpResult tpWorld_GetMaterial(struct tpWorldId world, struct tpMaterialId material, struct tpMaterial *found);

// Gives a model's meshes, one for each of its materials.
enum tpResult tpWorld_GetModel(struct tpWorldId world,
                               struct tpModelId model,
                               const struct tpMesh **items,
                               size_t *count);

enum tpResult tpWorld_GetBatch(struct tpWorldId world, struct tpBatchId batch, struct tpBatch *found);

// Returns why this thread's last failed call failed, in UTF-8. It lasts until another fails.
const char *tpGetLastError(void);

// Returns Topple's version, such as "0.2.0".
const char *tpGetVersion(void);

// Gives what happened in the last step.
enum tpResult tpWorld_GetEvents(struct tpWorldId world, const struct tpEvent **items, size_t *count);

// Gives the last step's events as a few cues, at a rate that sound and particles can take. Call it after every step.
enum tpResult tpWorld_GetCues(struct tpWorldId world, const struct tpCue **items, size_t *count);

// Gives the pieces whose pose or state changed in the last step.
enum tpResult tpWorld_GetMovedPieces(struct tpWorldId world, const struct tpMovedPiece **items, size_t *count);

// Gives the projectiles, oldest first.
enum tpResult tpWorld_GetProjectiles(struct tpWorldId world, const struct tpProjectile **items, size_t *count);

// Reads `NAME.topple`, with `NAME.tuning.ron` if that lies beside it. Paths are in UTF-8.
enum tpResult tpReadBlueprint(const char *path, struct tpBlueprintId *blueprint);

// Reads an export's `scene.ron`, and the files beside it.
enum tpResult tpReadScene(const char *path, struct tpSceneId *scene);

// Starts to watch an export's folder for changes of tuning, or with null stops.
enum tpResult tpWorld_WatchTuning(struct tpWorldId world, const char *folder);

// Takes in what has been saved in the watched folder, and gives how many kinds of building that has retuned. Call it
// before each step. A mistake in a file is reported once, with its place, and the old numbers stay.
enum tpResult tpWorld_ApplyLiveTuning(struct tpWorldId world, size_t *retuned);

struct tpServerDef tpDefaultServerDef(void);

// Makes a world a server, which has no clients yet.
enum tpResult tpWorld_StartServer(struct tpWorldId world, const struct tpServerDef *def);

// Adds a client, at any time. It is sent what it has missed.
enum tpResult tpServer_AddClient(struct tpWorldId world, struct tpClientId *client);

enum tpResult tpServer_RemoveClient(struct tpWorldId world, struct tpClientId client);

// Says where a client looks from, so that what is near it comes first. With null, all buildings count as near.
enum tpResult tpServer_SetViewer(struct tpWorldId world, struct tpClientId client, const struct tpVec3 *viewer);

// Gives the packets that the last step made for a client. Their bytes last until the next step, and no longer than
// that client and that server.
enum tpResult tpServer_GetPackets(struct tpWorldId world,
                                  struct tpClientId client,
                                  const struct tpPacket **items,
                                  size_t *count);

// Takes in a packet from a client.
enum tpResult tpServer_Receive(struct tpWorldId world, struct tpClientId client, const uint8_t *bytes, size_t size);

// Makes a world a client's for good: it refuses damage, and follows the server. Call it again for each new connection.
// The server can spawn the kinds of building in `scene`, which may be zero, and of those that stand in the world.
// The picture stays `delay_seconds` behind the newest packet, and 0.1 is usual.
enum tpResult tpWorld_StartClient(struct tpWorldId world, struct tpSceneId scene, float delay_seconds);

// Lets the server spawn buildings of one more kind.
enum tpResult tpClient_AddBlueprint(struct tpWorldId world, struct tpBlueprintId blueprint);

// Takes in a packet from the server.
enum tpResult tpClient_Receive(struct tpWorldId world, const uint8_t *bytes, size_t size);

// Gives the packets that the last step made for the server. Their bytes last until the next step or
// tpWorld_StartClient.
enum tpResult tpClient_GetPackets(struct tpWorldId world, const struct tpPacket **items, size_t *count);

// Gives the damage of every building, with the collapses and shots that are under way.
enum tpResult tpWorld_Save(struct tpWorldId world, const uint8_t **items, size_t *count);

// Gives the buildings that stand the damage of a save. It finds them by name and place.
enum tpResult tpWorld_Load(struct tpWorldId world, const uint8_t *save, size_t size);

// Begins a capture for the editor's profiler, in memory and in place of any that is under way.
enum tpResult tpWorld_StartRecording(struct tpWorldId world, const char *title);

// Ends the capture, and gives the content of a `NAME.capture` file.
enum tpResult tpWorld_StopRecording(struct tpWorldId world, const uint8_t **items, size_t *count);

struct tpWorldDef tpDefaultWorldDef(void);

// Makes an empty world.
enum tpResult tpCreateWorld(const struct tpWorldDef *def, struct tpWorldId *world);

// Destroys a world, with all that is in it and all that it has given out.
enum tpResult tpDestroyWorld(struct tpWorldId world);

// Takes a step of 0.001 to 0.1 seconds, or of none for a pause. The editor's are 1/60.
// With TP_RESULT_NETWORK the step has been taken, and this client cannot follow its server.
enum tpResult tpWorld_Step(struct tpWorldId world, float seconds);

// Sets the points that the level of detail is measured from. With none, everything has full detail.
enum tpResult tpWorld_SetViewers(struct tpWorldId world, const struct tpVec3 *viewers, size_t count);

// Changes the most debris bodies that can move at once. Those beyond a lowered budget stay until they rest.
enum tpResult tpWorld_SetMostBodies(struct tpWorldId world, uint32_t bodies);

// Gives one number for the whole state. The same calls give the same in every binding, on Linux and in WebAssembly.
enum tpResult tpWorld_GetHash(struct tpWorldId world, uint64_t *hash);

enum tpResult tpWorld_GetCounters(struct tpWorldId world, struct tpCounters *counters);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TOPPLE_H */
