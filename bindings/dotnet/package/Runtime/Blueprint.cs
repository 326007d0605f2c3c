using System;

namespace Topple
{
    /// <summary>A kind of building: a baked archetype with its tuning. Any number of worlds can share it.</summary>
    public sealed unsafe class Blueprint : IDisposable
    {
        private readonly Handle handle;

        internal Blueprint(tpBlueprintId id)
        {
            handle = new Handle(
                nameof(Blueprint), id.bits, bits => Native.tpDestroyBlueprint(new tpBlueprintId { bits = bits }));
        }

        /// <summary>Keep the blueprint alive until the call that takes its id has returned.</summary>
        internal tpBlueprintId Id => new tpBlueprintId { bits = handle.Bits };

        /// <summary>Reads NAME.topple, with NAME.tuning.ron if that lies beside it.</summary>
        public static Blueprint Read(string path)
        {
            Library.CheckVersion();
            fixed (byte* text = Utf8.Encode(path, nameof(path)))
            {
                Library.Check(Native.tpReadBlueprint(text, out var id));
                return new Blueprint(id);
            }
        }

        /// <summary>
        /// Loads the content of NAME.topple, and of NAME.tuning.ron if that is given. Saves, live tuning and
        /// replication know its buildings by the name, which should be the files' NAME.
        /// </summary>
        public static Blueprint Load(string name, byte[] archetype, byte[] tuning = null)
        {
            Library.CheckVersion();
            using (var pins = new Pins())
            {
                var text = (byte*)pins.Add(Utf8.Encode(name, nameof(name)), out _);
                var baked = (byte*)pins.Add(Arguments.NotNull(archetype, nameof(archetype)), out var bakedSize);
                var numbers = (byte*)pins.Add(tuning, out var numbersSize);
                Library.Check(Native.tpLoadBlueprint(text, baked, bakedSize, numbers, numbersSize, out var id));
                return new Blueprint(id);
            }
        }

        /// <summary>Lets the blueprint go. Buildings that were made from it are not affected.</summary>
        public void Dispose() => handle.Dispose();
    }
}
