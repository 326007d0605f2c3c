using System;
using System.Collections.Generic;

namespace Topple
{
    /// <summary>A whole export. Any number of worlds can share it.</summary>
    public sealed unsafe class Scene : IDisposable
    {
        private readonly Handle handle;
        private readonly Lease scenery;

        private Scene(tpSceneId id)
        {
            handle = new Handle(nameof(Scene), id.bits, bits => Native.tpDestroyScene(new tpSceneId { bits = bits }));
            scenery = new Lease(handle, nameof(Dispose), new Lease(handle, nameof(Dispose)));
        }

        /// <summary>Keep the scene alive until the call that takes its id has returned.</summary>
        internal tpSceneId Id => new tpSceneId { bits = handle.Bits };

        /// <summary>Reads an export's scene.ron, and the files beside it.</summary>
        public static Scene Read(string path)
        {
            Library.CheckVersion();
            fixed (byte* text = Utf8.Encode(path, nameof(path)))
            {
                Library.Check(Native.tpReadScene(text, out var id));
                return new Scene(id);
            }
        }

        /// <summary>Returns the names of an export's other files, from the content of its scene.ron.</summary>
        public static string[] ListFiles(byte[] listing)
        {
            fixed (byte* bytes = Arguments.NotNull(listing, nameof(listing)))
            {
                Library.Check(Native.tpListSceneFiles(bytes, (UIntPtr)listing.Length, out var items, out var count));
                var names = new string[count.ToUInt32()];
                for (int index = 0; index < names.Length; index++)
                {
                    names[index] = Utf8.Decode(((IntPtr*)items)[index]);
                }
                return names;
            }
        }

        /// <summary>Loads scene.ron and the files that it lists, by name. Tunings may be left out.</summary>
        public static Scene Load(IEnumerable<KeyValuePair<string, byte[]>> files)
        {
            Library.CheckVersion();
            using (var pins = new Pins())
            {
                var pinned = new List<tpFile>();
                foreach (var file in Arguments.NotNull(files, nameof(files)))
                {
                    var name = pins.Add((byte[])Utf8.Encode(file.Key, nameof(files)).Clone(), out _);
                    var bytes = pins.Add(Arguments.NotNull(file.Value, nameof(files)), out var size);
                    pinned.Add(new tpFile { name = name, bytes = bytes, size = size });
                }
                var first = (tpFile*)pins.Add(pinned.ToArray(), out var count);
                Library.Check(Native.tpLoadScene(first, count, out var id));
                return new Scene(id);
            }
        }

        /// <summary>Makes a blueprint of one of the scene's kinds of building. It is the caller's to dispose.</summary>
        public Blueprint CreateBlueprint(string name)
        {
            lock (handle)
            {
                fixed (byte* text = Utf8.Encode(name, nameof(name)))
                {
                    Library.Check(Native.tpScene_CreateBlueprint(Id, text, out var id));
                    return new Blueprint(id);
                }
            }
        }

        /// <summary>Returns the ground and scenery as triangles. They last as long as the scene.</summary>
        public Lent<Scenery> GetScenery()
        {
            lock (handle)
            {
                Library.Check(Native.tpScene_GetScenery(Id, out var items, out var count));
                return scenery.Lend(items, count, Readers.Sceneries);
            }
        }

        /// <summary>Lets the scene go. What was made from it is not affected.</summary>
        public void Dispose() => handle.Dispose();
    }
}
