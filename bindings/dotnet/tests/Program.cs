using System;
using System.Linq;
using System.Reflection;

namespace Topple.Tests
{
    /// <summary>Runs the public methods of the classes named *Tests, or those whose names have a word.</summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            string word = arguments.FirstOrDefault() ?? "";
            if (word == "--measure")
            {
                Overhead.Print();
                return 0;
            }
            var tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => NameOf(test).Contains(word))
                .OrderBy(NameOf, StringComparer.Ordinal)
                .ToList();
            int passed = tests.Count(Passes);
            Console.WriteLine($"{passed} of {tests.Count} passed");
            return passed > 0 && passed == tests.Count ? 0 : 1;
        }

        private static string NameOf(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

        private static bool Passes(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
                Console.WriteLine($"ok      {NameOf(test)}");
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED  {NameOf(test)}\n{failure.InnerException}");
                return false;
            }
        }
    }
}
