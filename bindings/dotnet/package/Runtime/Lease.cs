using System;

namespace Topple
{
    /// <summary>Tracks how long one of Topple's buffers keeps its content. Use it under its owner's lock.</summary>
    internal sealed class Lease
    {
        private readonly string endedBy;
        private long ends;

        /// <param name="owner">What the buffer belongs to.</param>
        /// <param name="endedBy">The calls that end the lease, for the error's message.</param>
        /// <param name="contents">The lease on what the buffer's items point to, whose end is this one's too.</param>
        internal Lease(Handle owner, string endedBy, Lease contents = null)
        {
            Owner = owner;
            Contents = contents;
            this.endedBy = endedBy;
        }

        internal Handle Owner { get; }

        internal Lease Contents { get; }

        private long Version => Contents == null ? ends : ends + Contents.ends;

        /// <summary>Expires all that has been lent. Call it before a call that may change the buffer.</summary>
        internal void End() => ends++;

        internal Lent<T> Lend<T>(IntPtr items, UIntPtr count, Reader<T> read)
        {
            return new Lent<T>(this, Version, items, checked((int)count.ToUInt64()), read);
        }

        internal void Check(long version)
        {
            Owner.CheckAlive();
            if (version != Version)
            {
                string calls = Contents == null ? endedBy : $"{endedBy} or {Contents.endedBy}";
                throw new InvalidOperationException($"this array was lent until the next {calls}; copy it to keep it");
            }
        }
    }
}
