using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Topple
{
    /// <summary>
    /// An array in Topple's memory. Unless the method that gave it says otherwise, it lasts until that method is next
    /// called for the same world. Reading it later throws. Indexing, foreach and CopyTo allocate nothing.
    /// </summary>
    public readonly struct Lent<T> : IReadOnlyList<T>
    {
        private readonly Lease lease;
        private readonly long version;
        private readonly IntPtr items;
        private readonly Reader<T> read;

        internal Lent(Lease lease, long version, IntPtr items, int count, Reader<T> read)
        {
            this.lease = lease;
            this.version = version;
            this.items = items;
            this.read = read;
            Count = count;
        }

        public int Count { get; }

        public T this[int index]
        {
            get
            {
                if (index < 0 || index >= Count)
                {
                    throw new ArgumentOutOfRangeException(nameof(index));
                }
                lock (lease.Owner)
                {
                    lease.Check(version);
                    return read(items, index, lease.Contents);
                }
            }
        }

        /// <summary>Copies every item, which is quicker than reading them one by one.</summary>
        public void CopyTo(T[] destination, int offset = 0)
        {
            Arguments.CheckRange(destination, nameof(destination), offset, Count);
            if (Count == 0)
            {
                return;
            }
            lock (lease.Owner)
            {
                lease.Check(version);
                if (typeof(T) == typeof(byte))
                {
                    Marshal.Copy(items, (byte[])(object)destination, offset, Count);
                    return;
                }
                for (int index = 0; index < Count; index++)
                {
                    destination[offset + index] = read(items, index, lease.Contents);
                }
            }
        }

        /// <summary>Returns a copy to keep. Any lent arrays within its items still expire.</summary>
        public T[] ToArray()
        {
            var copy = new T[Count];
            CopyTo(copy);
            return copy;
        }

        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        public struct Enumerator : IEnumerator<T>
        {
            // Older compilers would copy a readonly field on every use.
            private Lent<T> array;
            private int index;

            internal Enumerator(Lent<T> array)
            {
                this.array = array;
                index = -1;
            }

            public T Current => array[index];

            object IEnumerator.Current => Current;

            public bool MoveNext() => ++index < array.Count;

            public void Reset() => index = -1;

            public void Dispose()
            {
            }
        }
    }
}
