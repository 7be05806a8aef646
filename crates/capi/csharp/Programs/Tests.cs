using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Walkable.Programs;

/// <summary>Each public method is a test.</summary>
internal sealed class Tests(string yard)
{
    private static readonly Vec3 Upstairs = (-44, -790, 457), Gate = (1300, -200, 0);

    internal static void Run(string yard)
    {
        foreach (var test in typeof(Tests).GetMethods().Where(it => it.DeclaringType == typeof(Tests)))
        {
            test.Invoke(new Tests(yard), BindingFlags.DoNotWrapExceptions, null, null, null);
            Console.WriteLine($"{test.Name}: ok");
        }
    }

    private Nav Yard() => Nav.Bake(new Level { Path = yard }, "preset=unreal");

    private static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds) throw new InvalidOperationException($"this does not hold: {what}");
    }

    private static T Thrown<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T failure) { return failure; }
        throw new InvalidOperationException($"there was no {typeof(T).Name}");
    }

    private static bool IsNear(Vector3 point, Vec3 other) => Vector3.Distance(point, other) < 0.03;

    public void EachFailureHasItsOwnException()
    {
        using var nav = Yard();
        Check(Thrown<NavOffMeshException>(() => nav.Nearest((9e4f, 0, 0))).Kind == Status.OffMesh);
        Check(!nav.TryNearest((9e4f, 0, 0), out _) && !nav.TryPath((9e4f, 0, 0), Gate, new Route()));
        Check(Thrown<NavIoException>(() => Nav.Open("nö such.nav")).Message.Contains("nö such.nav"));
        Thrown<NavInvalidArgumentException>(() => nav.TryNearest((float.NaN, 0, 0), out _));
        Thrown<NavInvalidArgumentException>(() => nav.Save("a\0b"));
        Thrown<NavInvalidDataException>(() => Nav.FromBytes(nav.ToBytes()[..99]));
        Thrown<NavInvalidSettingException>(() => Nav.Bake(new Level { Path = yard }, "agent-radius=-1"));
        Thrown<NavNotFoundException>(() => new Crowd(nav).Stop(7));
        Thrown<ArgumentOutOfRangeException>(() => _ = new Route()[0]);
        nav.Dispose();
        Thrown<ObjectDisposedException>(() => nav.Nearest(Gate));
    }

    public void APathASlideAndATickMakeNoGarbage()
    {
        using var nav = Yard();
        var (route, mover, crowd, corners) = (new Route(), new Mover(nav, Gate), new Crowd(nav), new Vec3[4]);
        var agent = crowd.Add(nav, Gate, new AgentDef { Speed = 600 });
        var (arrivals, height, before) = (0, 0f, 0L);
        for (var frame = 0; frame < 1200; frame++)
        {
            // On the first trip each call binds to the library.
            if (frame == 600) before = GC.GetAllocatedBytesForCurrentThread();
            if (frame % 600 == 0)
            {
                crowd.Teleport(nav, agent, Gate);
                crowd.SetTarget(nav, agent, Upstairs);
            }
            nav.Path(crowd.Agent(agent).Position, Upstairs, route);
            foreach (var point in route) height = Math.Max(height, point.Z);
            nav.Slide(mover, (10, -5, 0));
            crowd.Tick(nav, 0.05f);
            crowd.AgentCorners(agent, corners);
            for (var at = 0; at < crowd.EventCount; at++) arrivals += crowd.Event(at).Kind == EventKind.Arrived ? 1 : 0;
        }
        Check(GC.GetAllocatedBytesForCurrentThread() == before);
        Check(arrivals == 2 && height > 400 && route.IsComplete);
    }

    public void ABakeReportsItsProgressAndCanBeStopped()
    {
        var (level, shares) = (new Level { Bytes = File.ReadAllBytes(yard) }, new List<float>());
        Nav.Bake(level, ["preset=unreal"], new Listener(shares.Add), CancellationToken.None);
        Check(shares.Count > 0 && shares[^1] == 1);
        Thrown<OperationCanceledException>(() => Nav.Bake(level, ["preset=unreal"], null, new CancellationToken(true)));
        Thrown<TimeoutException>(() => Nav.Bake(level, ["preset=unreal"], new Listener(_ => throw new TimeoutException()), default));
    }

    public static void CollidersAreBakedInUnitysAxes()
    {
        var (heights, holes) = (new float[21, 41], new bool[20, 40]);
        for (var at = 0; at < 21 * 41; at++) heights[at / 41, at % 41] = at % 41 / 40f;
        holes[15, 30] = true;
        var level = new Level
        {
            Colliders =
            {
                NavCollider.Heightmap(heights, 1, 1, holes).Scaled((1, 4, 1)).At((100, 0, 0)),
                NavCollider.Box((1, 3, 3)).Rotated(0, MathF.Sqrt(0.5f), 0, MathF.Sqrt(0.5f)).At((110, 2, 10)),
                NavCollider.Mesh([(0, 0, 0), (0, 0, 20), (20, 0, 0)], [0, 1, 2]).WithArea(9),
            },
        };
        using var nav = Nav.Bake(level, "frame=unity", "agent-radius=0.5");
        Check(IsNear(nav.Nearest((130, 3.5f, 5)), (130, 3, 5)) && IsNear(nav.Nearest((5, 1, 5)), (5, 0, 5)));
        Check(IsNear(nav.Raycast((120, 2, 10), (100, 0, 10)).Point, (113.5f, 1.35f, 10)));
        Check(nav.Raycast((130.5f, 3, 5), (130.5f, 3, 19)).Point.Z is > 14.4f and < 14.6f);
        Check(nav.Polygons().Areas.Contains<byte>(9));
        Thrown<NavInvalidArgumentException>(() => NavCollider.Heightmap(heights, 1, 1, new bool[21, 41]));
    }

    public static void DoorsLinksAndVolumesAreBakedAndChanged()
    {
        var level = new Level
        {
            Colliders = { NavCollider.Box((10, 1, 3)).At((0, -1, 0)), NavCollider.Box((3, 1, 3)).At((20, -1, 0)) },
            Obstacles = { [5] = Obstacle.Box((0, 1, 0), (0.1f, 2, 4)).AsDoor(key: 2) },
            Links = { new Link { Id = 8, From = (9, 0, 0), To = (18, 0, 0) } },
        };
        level.AddVolume([(-9, 0, -4), (-6, 0, -4), (-6, 0, 4), (-9, 0, 4)], -1, 1, 4);
        using var nav = Nav.Bake(level);
        var route = nav.Path((-8, 0, 0), (20, 0, 0), new Options(keys: [2]));
        Check(route.IsComplete && route.Link(0).Id == 8 && IsNear(route.Link(0).Arc(0), (9, 0, 0)));
        Check(Math.Abs(nav.RouteCost(route, new Options(costs: new Dictionary<byte, float> { [4] = 3 })) - 32) < 0.1);
        Check(nav.Distances((-8, 0, 0), [(-4, 0, 0), (4, 0, 0)]) is [4, float.PositiveInfinity]);

        using var editor = new Editor(nav);
        editor.OpenDoor(5);
        editor.SetObstacle(6, Obstacle.Cylinder((5, 0, 0), 0.5f, 2));
        editor.Update();
        Check(editor.Nav().Path((-8, 0, 0), (8, 0, 0)).Info().Length > 16.1f);
        Check(editor.Request("""{"op": "reachable", "from": [-8, 0, 0], "to": [8, 0, 0]}""").Contains("true"));
        using var later = new Editor(nav);
        later.Apply(editor.Changes());
        later.Update();
        Check(later.Nav().Reachable((-8, 0, 0), (8, 0, 0)));
    }

    public void ArraysAreCopiedAndACrowdIsStored()
    {
        using var nav = Yard();
        Check(nav.Polygons().Areas.Length == nav.Info().PolygonCount && nav.Draw().Lines.Length > 100);
        Check(nav.TopDown(50).Heights.Max() > 400 && nav.Settings().Contains("frame=unreal"));
        var finding = Nav.Check(new Level { Path = yard }, ["preset=unreal", "agent-climb=15"], (Gate, Upstairs)).All[0];
        Check(finding is { Kind: "high_step", IsOnTrip: true } && finding.Message.Contains("climb of 15"));
        Mover[] movers = [new(nav, Gate), Mover.FromBytes(new Mover(nav, Gate).ToBytes())];
        nav.SlideAll(movers, [(-9, 0, 0), (-9, 0, 0)]);
        Check(movers[0].Position == movers[1].Position && movers[0].Position.X == 1291);

        using var crowd = new Crowd(nav);
        var agent = crowd.Add(nav, Gate, new AgentDef { Speed = 300, Tag = 77 });
        crowd.SetAgent(agent, new AgentDef { Speed = 200, Unpushable = true });
        crowd.KeepRange(agent, Upstairs, 100, 400);
        using var restored = Crowd.FromBytes(nav, crowd.ToBytes());
        Check(restored.Ids()[0] == restored.Tagged(77) && restored.AgentDef(agent).Unpushable && restored.AgentOrder(agent).Range(1) == 400);
    }

    private sealed class Listener(Action<float> hear) : IProgress<float>
    {
        public void Report(float value) => hear(value);
    }
}
