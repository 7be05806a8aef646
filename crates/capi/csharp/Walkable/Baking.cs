#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Walkable
{
    /// <summary>What to bake: a file, colliders, or both.</summary>
    public sealed unsafe class Level
    {
        private readonly List<(Vec3[] Outline, RawVolume Raw)> volumes = new List<(Vec3[], RawVolume)>();

        /// <summary>An OBJ, glTF or .gset file.</summary>
        public string? Path { get; set; }

        /// <summary>Or an OBJ or a glTF in memory.</summary>
        public byte[]? Bytes { get; set; }

        /// <summary>Shapes, meshes and heightmaps.</summary>
        public IList<NavCollider> Colliders { get; } = new List<NavCollider>();

        /// <summary>Links to add.</summary>
        public IList<Link> Links { get; } = new List<Link>();

        /// <summary>Obstacles and doors to add, by their ids.</summary>
        public IDictionary<uint, Obstacle> Obstacles { get; } = new SortedDictionary<uint, Obstacle>();

        /// <summary>An earlier bake of this level, whose unchanged tiles are taken over.</summary>
        public Nav? Reuse { get; set; }

        /// <summary>Gives an area from 1 to 63, or 0 for unwalkable, to the ground within an outline and between two heights.</summary>
        public void AddVolume(Vec3[] outline, float bottom, float top, byte area) =>
            volumes.Add((outline, new RawVolume { size = (uint)sizeof(RawVolume), bottom = bottom, top = top, area = area }));

        internal RawBake ToRaw(string[] settings, Pins pins)
        {
            var links = Links.ToArray();
            for (var index = 0; index < links.Length; index++) links[index].size = (uint)sizeof(Link);
            var rawVolumes = volumes.Select(it =>
            {
                it.Raw.points = pins.Pin<Vec3>(it.Outline);
                it.Raw.pointCount = (nuint)it.Outline.Length;
                return it.Raw;
            });
            return new RawBake
            {
                size = (uint)sizeof(RawBake),
                path = pins.Pin<byte>(Native.Utf8(Path)),
                bytes = pins.Pin<byte>(Bytes),
                byteCount = (nuint)(Bytes?.Length ?? 0),
                settings = pins.Pin(settings),
                settingCount = (nuint)settings.Length,
                colliders = pins.Pin<RawCollider>(Colliders.Select(it => it.ToRaw(pins)).ToArray()),
                colliderCount = (nuint)Colliders.Count,
                links = pins.Pin<Link>(links),
                linkCount = (nuint)links.Length,
                volumes = pins.Pin<RawVolume>(rawVolumes.ToArray()),
                volumeCount = (nuint)volumes.Count,
                obstacles = pins.Pin<RawObstacle>(Obstacles.Select(it => it.Value.ToRaw(it.Key, pins)).ToArray()),
                obstacleCount = (nuint)Obstacles.Count,
                reuse = Reuse is null ? IntPtr.Zero : pins.Hold(Reuse),
            };
        }
    }

    public sealed unsafe partial class Nav
    {
        /// <summary>Bakes a level, on all cores. Each setting is NAME=VALUE, such as "frame=unity" or "agent-radius=0.5".</summary>
        public static Nav Bake(Level level, params string[] settings) => Bake(level, settings, null, CancellationToken.None);

        /// <summary>The same, which reports the share that is done, and can be cancelled.</summary>
        public static Nav Bake(Level level, string[] settings, IProgress<float>? progress, CancellationToken cancellation)
        {
            using var pins = new Pins();
            using var watcher = new Watcher(progress, cancellation);
            var raw = level.ToRaw(settings, pins);
            (raw.progress, raw.user) = (Watcher.Callback, watcher.Address);
            IntPtr result;
            var status = Native.walkable_bake(&raw, &result);
            var nav = status == Status.Ok ? new Nav(result) : null;
            watcher.Failure?.Throw();
            Native.Check(status);
            return nav!;
        }

        /// <summary>Finds what is likely wrong with a level and its settings. A trip is two points that a route should join.</summary>
        public static Findings Check(Level level, string[] settings, (Vec3 From, Vec3 To)? trip = null)
        {
            using var pins = new Pins();
            var raw = level.ToRaw(settings, pins);
            var ends = trip is { } given ? new[] { given.From, given.To } : null;
            RawFindings* result;
            Native.Check(Native.walkable_check(&raw, pins.Pin<Vec3>(ends), &result));
            try { return new Findings(*result); }
            finally { Native.walkable_findings_free(result); }
        }

        /// <summary>Joins bakes that were made with the setting <c>tiles</c>.</summary>
        public static Nav Merge(params Nav[] parts)
        {
            using var pins = new Pins();
            IntPtr result;
            Native.Check(Native.walkable_merge(pins.Pin<IntPtr>(Array.ConvertAll(parts, pins.Hold)), (nuint)parts.Length, &result));
            return new Nav(result);
        }
    }

    /// <summary>Hears a bake's progress through a static method, since IL2CPP can call no other.</summary>
    internal sealed class Watcher : IDisposable
    {
        private static readonly Report Kept = OnProgress;
        internal static readonly IntPtr Callback = Marshal.GetFunctionPointerForDelegate(Kept);

        private readonly IProgress<float>? progress;
        private readonly CancellationToken cancellation;

        internal Watcher(IProgress<float>? progress, CancellationToken cancellation) =>
            (this.progress, this.cancellation, Address) = (progress, cancellation, GCHandle.ToIntPtr(GCHandle.Alloc(this)));

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte Report(float fraction, IntPtr user);

        internal IntPtr Address { get; }

        /// <summary>No exception may pass through the native library, so one waits here.</summary>
        internal ExceptionDispatchInfo? Failure { get; private set; }

        public void Dispose() => GCHandle.FromIntPtr(Address).Free();

        [MonoPInvokeCallback(typeof(Report))]
        private static byte OnProgress(float fraction, IntPtr user)
        {
            var watcher = (Watcher)GCHandle.FromIntPtr(user).Target!;
            try
            {
                watcher.progress?.Report(fraction);
                watcher.cancellation.ThrowIfCancellationRequested();
            }
            catch (Exception failure)
            {
                watcher.Failure = ExceptionDispatchInfo.Capture(failure);
            }
            return Native.Bit(watcher.Failure is null);
        }
    }

    /// <summary>IL2CPP knows it by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        internal MonoPInvokeCallbackAttribute(Type type) => Type = type;

        internal Type Type { get; }
    }
}
