using System;

namespace Topple
{
    /// <summary>The native library.</summary>
    public static class Library
    {
#if UNITY_IOS && !UNITY_EDITOR
        // On iOS the static library is linked into the player.
        internal const string FileName = "__Internal";
#else
        internal const string FileName = "topple_c";
#endif

        private static bool isVersionChecked;

        /// <summary>The native library's version, such as "0.2.0".</summary>
        public static string Version => Utf8.Decode(Native.tpGetVersion());

        /// <summary>Refuses a library of another version, whose structs may have other sizes.</summary>
        internal static void CheckVersion()
        {
            if (!isVersionChecked && Version != Native.Version)
            {
                throw new NotSupportedException($"this wrapper needs {FileName} {Native.Version}, but found {Version}");
            }
            isVersionChecked = true;
        }

        internal static void Check(Result result)
        {
            if (result != Result.Ok)
            {
                throw new ToppleException(result, Utf8.Decode(Native.tpGetLastError()));
            }
        }
    }
}
