using System;

namespace Topple
{
    /// <summary>Topple refused a call. Nothing has changed, unless the method says otherwise.</summary>
    public sealed class ToppleException : Exception
    {
        public ToppleException(Result code, string message) : base(message)
        {
            Code = code;
        }

        public Result Code { get; }
    }
}
