using System;
using System.Text;

namespace Topple
{
    /// <summary>C's strings, which are in UTF-8 and end with a zero.</summary>
    internal static unsafe class Utf8
    {
        private const int LeastBufferSize = 1024;

        [ThreadStatic]
        private static byte[] buffer;

        /// <summary>Returns text in a buffer that this thread's next call reuses.</summary>
        internal static byte[] Encode(string text, string name)
        {
            foreach (char character in Arguments.NotNull(text, name))
            {
                if (character == '\0')
                {
                    throw new ArgumentException("it must not contain a zero character", name);
                }
            }
            int size = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
            if (buffer == null || buffer.Length < size)
            {
                buffer = new byte[Math.Max(size, LeastBufferSize)];
            }
            int length = Encoding.UTF8.GetBytes(text, 0, text.Length, buffer, 0);
            buffer[length] = 0;
            return buffer;
        }

        internal static string Decode(IntPtr text)
        {
            var bytes = (byte*)text;
            int length = 0;
            while (bytes[length] != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(bytes, length);
        }
    }
}
