// Standing buildings, and taking them away.

using System;

namespace Topple
{
    public sealed unsafe partial class World
    {
        /// <summary>Stands a building.</summary>
        public BuildingId CreateBuilding(Blueprint blueprint, BuildingDef def)
        {
            lock (handle)
            {
                def.blueprint = Arguments.NotNull(blueprint, nameof(blueprint)).Id;
                Library.Check(Native.tpCreateBuilding(Id, &def, out var building));
                GC.KeepAlive(blueprint);
                return building;
            }
        }

        /// <summary>Takes a building and its debris away.</summary>
        public void DestroyBuilding(BuildingId building)
        {
            lock (handle)
            {
                Library.Check(Native.tpDestroyBuilding(Id, building));
            }
        }

        /// <summary>Takes a building's debris away, and stands it again.</summary>
        public void ResetBuilding(BuildingId building)
        {
            lock (handle)
            {
                Library.Check(Native.tpBuilding_Reset(Id, building));
            }
        }

        /// <summary>Adds a scene's ground and scenery, as the editor's runs have them.</summary>
        public void AddScenery(Scene scene)
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_AddScenery(Id, Arguments.NotNull(scene, nameof(scene)).Id));
                GC.KeepAlive(scene);
            }
        }

        /// <summary>Stands all of a scene's buildings, and returns them in the order of their placements.</summary>
        public BuildingId[] SpawnScene(Scene scene)
        {
            lock (handle)
            {
                var sceneId = Arguments.NotNull(scene, nameof(scene)).Id;
                leases.Buildings.End();
                Library.Check(Native.tpWorld_SpawnScene(Id, sceneId, out var items, out var count));
                GC.KeepAlive(scene);
                return leases.Buildings.Lend(items, count, Readers.Buildings).ToArray();
            }
        }

        /// <summary>Returns every building. The array lasts until the next GetBuildings or SpawnScene.</summary>
        public Lent<BuildingId> GetBuildings()
        {
            lock (handle)
            {
                leases.Buildings.End();
                Library.Check(Native.tpWorld_GetBuildings(Id, out var items, out var count));
                return leases.Buildings.Lend(items, count, Readers.Buildings);
            }
        }
    }
}
