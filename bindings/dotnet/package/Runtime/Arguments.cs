using System;

namespace Topple
{
    /// <summary>Checks what the native library cannot, because it only gets an address.</summary>
    internal static class Arguments
    {
        internal static T NotNull<T>(T value, string name) where T : class
        {
            return value ?? throw new ArgumentNullException(name);
        }

        internal static void CheckRange<T>(T[] array, string name, int offset, int count)
        {
            int length = NotNull(array, name).Length;
            if (offset < 0 || count < 0 || count > length - offset)
            {
                throw new ArgumentOutOfRangeException(name, $"it has {length} items, and not {count} from {offset} on");
            }
        }
    }
}
