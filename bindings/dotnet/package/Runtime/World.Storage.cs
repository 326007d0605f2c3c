// Saves and captures, as bytes for the host to keep.

using System;

namespace Topple
{
    public sealed unsafe partial class World
    {
        /// <summary>Returns the damage of every building, with the collapses and shots that are under way.</summary>
        public byte[] Save()
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_Save(Id, out var items, out var count));
                return Copy(items, count);
            }
        }

        /// <summary>Gives the buildings that stand the damage of a save. It finds them by name and place.</summary>
        public void Load(byte[] save)
        {
            lock (handle)
            {
                fixed (byte* bytes = Arguments.NotNull(save, nameof(save)))
                {
                    Library.Check(Native.tpWorld_Load(Id, bytes, (UIntPtr)save.Length));
                }
            }
        }

        /// <summary>
        /// Begins a capture for the editor's profiler, in memory and in place of any that is under way.
        /// </summary>
        public void StartRecording(string title)
        {
            lock (handle)
            {
                fixed (byte* text = Utf8.Encode(title, nameof(title)))
                {
                    Library.Check(Native.tpWorld_StartRecording(Id, text));
                }
            }
        }

        /// <summary>Ends the capture, and returns the content of a NAME.capture file.</summary>
        public byte[] StopRecording()
        {
            lock (handle)
            {
                Library.Check(Native.tpWorld_StopRecording(Id, out var items, out var count));
                return Copy(items, count);
            }
        }

        private byte[] Copy(IntPtr bytes, UIntPtr size)
        {
            return new Lease(handle, "call").Lend(bytes, size, Readers.Bytes).ToArray();
        }
    }
}
