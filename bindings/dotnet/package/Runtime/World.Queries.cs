// Asking about buildings and their pieces.

namespace Topple
{
    public sealed unsafe partial class World
    {
        public BuildingInfo GetInfo(BuildingId building)
        {
            lock (handle)
            {
                Library.Check(Native.tpBuilding_GetInfo(Id, building, out var info));
                return info;
            }
        }

        /// <summary>Returns the share that still stands of the parts with this name or tag.</summary>
        public float GetStandingOf(BuildingId building, string part)
        {
            lock (handle)
            {
                fixed (byte* text = Utf8.Encode(part, nameof(part)))
                {
                    Library.Check(Native.tpBuilding_GetStandingOf(Id, building, text, out var share));
                    return share;
                }
            }
        }

        public Piece GetPiece(BuildingId building, uint piece)
        {
            lock (handle)
            {
                Library.Check(Native.tpBuilding_GetPiece(Id, building, piece, out var found));
                return found;
            }
        }

        /// <summary>Returns a building's name, as a new string.</summary>
        public string GetName(BuildingId building)
        {
            lock (handle)
            {
                Library.Check(Native.tpBuilding_GetName(Id, building, out var name));
                return Utf8.Decode(name);
            }
        }

        /// <summary>Returns the name of one of a building's parts, as a new string.</summary>
        public string GetPartName(BuildingId building, uint part)
        {
            lock (handle)
            {
                Library.Check(Native.tpBuilding_GetPartName(Id, building, part, out var name));
                return Utf8.Decode(name);
            }
        }

        /// <summary>Returns the name of one of a building's materials, such as "brick", as a new string.</summary>
        public string GetMaterialName(BuildingId building, uint material)
        {
            lock (handle)
            {
                Library.Check(Native.tpBuilding_GetMaterialName(Id, building, material, out var name));
                return Utf8.Decode(name);
            }
        }

        /// <summary>
        /// Finds the first piece, standing or loose, between two points, and returns whether there is one.
        /// </summary>
        public bool CastRay(Vec3 from, Vec3 to, out RayHit hit)
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_CastRay(Id, from, to, out hit));
                return !hit.Building.IsNone;
            }
        }
    }
}
