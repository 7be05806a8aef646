namespace Walkable.Programs;

/// <summary>Writes the same bytes as crates/requests/examples/digest.rs.</summary>
internal static class Digest
{
    internal static void Write(string level)
    {
        using var output = new BinaryWriter(new BufferedStream(Console.OpenStandardOutput()));
        void Add(Vec3 point) => Array.ForEach([point.X, point.Y, point.Z], output.Write);

        using var nav = Nav.Bake(new Level { Path = level }, "preset=unreal", "jump-down=300");
        output.Write(nav.ToBytes());
        using var crowd = new Crowd(nav);
        var agents = new List<ulong>();
        for (ulong seed = 0; seed < 40; seed++)
        {
            var (from, to) = (nav.RandomPoint(seed), nav.RandomPoint(seed + 100));
            foreach (var point in nav.Path(from, to, new Options(best: seed % 2 == 1))) Add(point);
            using var mover = new Mover(nav, from);
            for (var step = 0; step < 10; step++)
            {
                nav.Slide(mover, (90, -40, 0));
                Add(mover.Position);
            }
            agents.Add(crowd.Add(nav, from, new AgentDef { Speed = 350 }));
            crowd.SetTarget(nav, agents[^1], to);
        }
        for (var tick = 0; tick < 100; tick++)
        {
            crowd.Tick(nav, 0.0625f);
            foreach (var agent in agents) Add(crowd.Agent(agent).Position);
        }
    }
}
