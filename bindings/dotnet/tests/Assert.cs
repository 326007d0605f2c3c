using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Topple.Tests
{
    internal static class Assert
    {
        public static void That(bool condition, object seen = null, [CallerLineNumber] int line = 0)
        {
            if (!condition)
            {
                throw new InvalidOperationException($"line {line} does not hold: {seen}");
            }
        }

        public static void Equal<T>(T actual, T expected, [CallerLineNumber] int line = 0)
        {
            That(EqualityComparer<T>.Default.Equals(actual, expected), $"{actual} is not {expected}", line);
        }

        public static void Near(Vec3 actual, Vec3 expected, float tolerance, [CallerLineNumber] int line = 0)
        {
            That((actual.ToVector() - expected.ToVector()).Length() <= tolerance, $"{actual} is not {expected}", line);
        }

        public static T Throws<T>(Action action, string words = "", [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                That(thrown.GetType() == typeof(T) && thrown.Message.Contains(words), thrown, line);
                return thrown;
            }
            throw new InvalidOperationException($"line {line} did not throw {typeof(T).Name}");
        }

        public static void Refused(Result code, string words, Action action, [CallerLineNumber] int line = 0)
        {
            Equal(Throws<ToppleException>(action, words, line).Code, code, line);
        }
    }
}
