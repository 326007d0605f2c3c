using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Topple
{
    /// <summary>Keeps any number of arrays from moving while one call reads them.</summary>
    internal sealed class Pins : IDisposable
    {
        private readonly List<GCHandle> handles = new List<GCHandle>();

        /// <summary>Returns an array's address, or zero for null.</summary>
        internal IntPtr Add(Array array, out UIntPtr count)
        {
            if (array == null)
            {
                count = UIntPtr.Zero;
                return IntPtr.Zero;
            }
            count = (UIntPtr)array.Length;
            var handle = GCHandle.Alloc(array, GCHandleType.Pinned);
            handles.Add(handle);
            return handle.AddrOfPinnedObject();
        }

        public void Dispose()
        {
            foreach (var handle in handles)
            {
                handle.Free();
            }
        }
    }
}
