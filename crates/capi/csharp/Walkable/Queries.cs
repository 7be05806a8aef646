#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace Walkable
{
    public sealed unsafe partial class Options
    {
        internal static readonly Options None = new Options(IntPtr.Zero);

        /// <summary>Name only what is to differ from the defaults.</summary>
        /// <param name="costs">What a unit of distance costs in the areas that do not cost 1.</param>
        /// <param name="include">Ground needs one of these flags. 0 is all of them.</param>
        /// <param name="exclude">Ground must have none of these flags.</param>
        /// <param name="keys">The keys of the shut doors that may be passed.</param>
        /// <param name="extents">Half sizes of the box in which a point is put on the navmesh.</param>
        /// <param name="maxLength">A longer path is too far.</param>
        /// <param name="budget">The most steps that a search may take.</param>
        /// <param name="best">False gives Detour's paths.</param>
        /// <param name="shortest">Paths are the shortest seen from above.</param>
        /// <param name="followGround">False gives only a path's corners.</param>
        /// <param name="preferLevel">False puts a point on the nearest ground, whatever lies between.</param>
        /// <param name="exactGround">False gives the navmesh's heights, and not the level's.</param>
        /// <param name="stopAtWall">A slide ends at the first wall.</param>
        public Options(
            IReadOnlyDictionary<byte, float>? costs = null, ushort include = 0, ushort exclude = 0, byte[]? keys = null,
            Vec3 extents = default, float maxLength = 0, int budget = 0, bool? best = null, bool shortest = false,
            bool? followGround = null, bool? preferLevel = null, bool? exactGround = null, bool stopAtWall = false)
        {
            static byte Switch(bool? value) => value is null ? Native.Default : value.Value ? Native.On : Native.Off;
            using var pins = new Pins();
            var raw = new RawOptionsDef
            {
                size = (uint)sizeof(RawOptionsDef),
                costs = pins.Pin<RawCost>(costs?.Select(it => new RawCost { area = it.Key, cost = it.Value }).ToArray()),
                costCount = (nuint)(costs?.Count ?? 0),
                include = include,
                exclude = exclude,
                keys = pins.Pin<byte>(keys),
                keyCount = (nuint)(keys?.Length ?? 0),
                extents = extents,
                maxLength = maxLength,
                budget = Native.Size(budget),
                best = Switch(best),
                shortest = Native.Bit(shortest),
                followGround = Switch(followGround),
                preferLevel = Switch(preferLevel),
                exactGround = Switch(exactGround),
                stopAtWall = Native.Bit(stopAtWall),
            };
            IntPtr result;
            Native.Check(Native.walkable_options_new(&raw, &result));
            SetHandle(result);
        }
    }

    public sealed unsafe partial class Route : IEnumerable<Vec3>
    {
        /// <summary>An empty one, to fill again and again.</summary>
        public Route() : this(Native.walkable_route_new()) { }

        /// <summary>Whether it ends at its goal.</summary>
        public bool IsComplete => Info().Status == PathStatus.Complete;

        /// <summary>Its points are the start, each turn, both ends of each link, and the end.</summary>
        public Vec3 this[int index]
        {
            get
            {
                var point = Native.walkable_route_points(this)[Native.Index(index, PointCount)];
                GC.KeepAlive(this);
                return point;
            }
        }

        /// <summary>Goes through its points, and makes no garbage.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<Vec3> IEnumerable<Vec3>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>For <c>foreach</c>.</summary>
        public struct Enumerator : IEnumerator<Vec3>
        {
            private readonly Route route;
            private int index;

            internal Enumerator(Route route) => (this.route, index) = (route, -1);

            /// <inheritdoc/>
            public readonly Vec3 Current => route[index];

            readonly object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => ++index < route.PointCount;

            /// <inheritdoc/>
            public void Reset() => index = -1;

            /// <inheritdoc/>
            public readonly void Dispose() { }
        }
    }

    public sealed unsafe partial class Nav
    {
        internal static readonly Nav None = new Nav(IntPtr.Zero);

        /// <summary>Another handle to the same state, for the agent of this name. It is cheap.</summary>
        public Nav ForAgent(string name)
        {
            IntPtr result;
            Native.Check(Native.walkable_nav_for_agent(this, Native.Utf8(name), &result));
            return new Nav(result);
        }

        /// <summary>The nearest point on the navmesh.</summary>
        public Vec3 Nearest(Vec3 at, Options? options = null)
        {
            Vec3 result;
            Native.Check(Native.walkable_nearest(this, options ?? Options.None, at, &result));
            return result;
        }

        /// <summary>The same, which is false where there is no navmesh near.</summary>
        public bool TryNearest(Vec3 at, out Vec3 nearest, Options? options = null)
        {
            nearest = default;
            fixed (Vec3* result = &nearest) return Native.IsOnMesh(Native.walkable_nearest(this, options ?? Options.None, at, result));
        }

        /// <summary>Finds a route. If the goal cannot be reached it is partial, which is no error.</summary>
        public Route Path(Vec3 from, Vec3 to, Options? options = null)
        {
            var route = new Route();
            Path(from, to, route, options);
            return route;
        }

        /// <summary>The same into a route that you reuse, which makes no garbage.</summary>
        public void Path(Vec3 from, Vec3 to, Route route, Options? options = null) =>
            Native.Check(Native.walkable_path(this, options ?? Options.None, from, to, route));

        /// <summary>The same, which is false where there is no navmesh near an end.</summary>
        public bool TryPath(Vec3 from, Vec3 to, Route route, Options? options = null) =>
            Native.IsOnMesh(Native.walkable_path(this, options ?? Options.None, from, to, route));

        /// <summary>What the route to each goal costs, from one search. It is infinite where there is none.</summary>
        public float[] Distances(Vec3 from, Vec3[] goals, Options? options = null)
        {
            var costs = new float[goals.Length];
            fixed (float* first = costs)
                Native.Check(Native.walkable_distances(this, options ?? Options.None, from, goals, (nuint)goals.Length, first));
            return costs;
        }

        /// <summary>Slides each mover by its own vector, on all cores. If one cannot move, none does.</summary>
        public void SlideAll(Mover[] movers, Vec3[] by, Options? options = null)
        {
            if (movers.Length != by.Length) throw new NavInvalidArgumentException($"{movers.Length} movers cannot take {by.Length} vectors");
            using var pins = new Pins();
            var handles = pins.Pin<IntPtr>(Array.ConvertAll(movers, pins.Hold));
            Native.Check(Native.walkable_slide_all(this, options ?? Options.None, handles, by, (nuint)by.Length));
        }
    }
}
