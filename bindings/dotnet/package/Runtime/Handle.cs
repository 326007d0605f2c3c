using System;

namespace Topple
{
    /// <summary>
    /// Owns a native world, scene or blueprint. Every call and every read of a lent array locks it, which keeps both
    /// other threads and the finalizer from freeing memory meanwhile.
    /// </summary>
    internal sealed class Handle : IDisposable
    {
        private readonly string kind;
        private readonly Func<ulong, Result> destroy;
        private ulong bits;

        internal Handle(string kind, ulong bits, Func<ulong, Result> destroy)
        {
            this.kind = kind;
            this.bits = bits;
            this.destroy = destroy;
        }

        ~Handle()
        {
            Destroy();
        }

        internal ulong Bits
        {
            get
            {
                CheckAlive();
                return bits;
            }
        }

        internal void CheckAlive()
        {
            if (bits == 0)
            {
                throw new ObjectDisposedException(kind);
            }
        }

        public void Dispose()
        {
            Destroy();
            GC.SuppressFinalize(this);
        }

        private void Destroy()
        {
            lock (this)
            {
                if (bits != 0)
                {
                    destroy(bits);
                    bits = 0;
                }
            }
        }
    }
}
