using System.Diagnostics;

namespace Walkable.Programs;

/// <summary>Times the paths of crates/requests/examples/time_paths.rs, in the same way.</summary>
internal static class Timing
{
    internal static void Print(string navmesh)
    {
        using var nav = Nav.Open(navmesh);
        using var route = new Route();
        var trips = Enumerable.Range(0, 1000).Select(it => (nav.RandomPoint((ulong)it), nav.RandomPoint((ulong)it + 1000))).ToArray();
        var best = double.PositiveInfinity;
        for (var whole = Stopwatch.StartNew(); whole.Elapsed.TotalSeconds < 1;)
        {
            var round = Stopwatch.StartNew();
            foreach (var (from, to) in trips) nav.Path(from, to, route);
            best = Math.Min(best, round.Elapsed.TotalMilliseconds);
        }
        Console.WriteLine($"{best:F3} µs for a path from C#");
    }
}
