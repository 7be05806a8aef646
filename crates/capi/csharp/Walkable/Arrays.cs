#nullable enable
using System.Collections.Generic;

namespace Walkable
{
    /// <summary>The polygons of a navmesh. Their numbers hold for one state of it.</summary>
    public sealed unsafe class Polygons
    {
        internal Polygons(RawPolygons raw)
        {
            Starts = Native.Copy((int*)raw.starts, raw.count + 1);
            Vertices = Native.Copy(raw.vertices, raw.starts[raw.count]);
            Neighbors = Native.Copy(raw.neighbors, raw.starts[raw.count]);
            Areas = Native.Copy(raw.areas, raw.count);
            Flags = Native.Copy(raw.flags, raw.count);
            Islands = Native.Copy((int*)raw.islands, raw.count);
            Triangles = Native.Copy(raw.triangles, 3 * raw.triangleCount);
            TrianglePolygons = Native.Copy((int*)raw.trianglePolygons, raw.triangleCount);
        }

        /// <summary>Where each one's corners start in <see cref="Vertices"/>, and at last how many corners there are.</summary>
        public int[] Starts { get; }

        /// <summary>The corners of each polygon in turn.</summary>
        public Vec3[] Vertices { get; }

        /// <summary>For each corner, the polygon beyond the edge to the next corner, or -1 at a wall.</summary>
        public int[] Neighbors { get; }

        /// <summary>Each polygon's area.</summary>
        public byte[] Areas { get; }

        /// <summary>Each polygon's flags.</summary>
        public ushort[] Flags { get; }

        /// <summary>Each polygon's island. No route leads from one island to another.</summary>
        public int[] Islands { get; }

        /// <summary>Three corners for each of the triangles that give the polygons their heights.</summary>
        public Vec3[] Triangles { get; }

        /// <summary>The polygon of each.</summary>
        public int[] TrianglePolygons { get; }
    }

    /// <summary>Triangles and lines for an engine's debug drawing.</summary>
    public sealed unsafe class Drawing
    {
        internal Drawing(RawDrawing raw)
        {
            Triangles = Native.Copy(raw.triangles, 3 * raw.triangleCount);
            TriangleColors = Native.Copy(raw.triangleColors, 3 * raw.triangleCount);
            Lines = Native.Copy(raw.lines, 2 * raw.lineCount);
            LineColors = Native.Copy(raw.lineColors, 3 * raw.lineCount);
        }

        /// <summary>Three corners for each.</summary>
        public Vec3[] Triangles { get; }

        /// <summary>Red, green and blue for each.</summary>
        public byte[] TriangleColors { get; }

        /// <summary>Two ends for each.</summary>
        public Vec3[] Lines { get; }

        /// <summary>Red, green and blue for each.</summary>
        public byte[] LineColors { get; }
    }

    /// <summary>A map of the ground. Its columns run along the first of your two level axes, and its rows along the second.</summary>
    public sealed unsafe class TopDown
    {
        internal TopDown(RawTopDown raw)
        {
            Origin = (raw.origin[0], raw.origin[1]);
            Columns = Native.Count(raw.columns);
            Heights = Native.Copy(raw.heights, raw.columns * raw.rows);
        }

        /// <summary>The center of the first cell, on those two axes.</summary>
        public (float First, float Second) Origin { get; }

        /// <summary>How many cells a row has.</summary>
        public int Columns { get; }

        /// <summary>Row by row, the height of the top floor at each cell's center, or NaN where there is none.</summary>
        public float[] Heights { get; }
    }

    /// <summary>What is likely wrong with a level.</summary>
    public sealed unsafe class Findings
    {
        internal Findings(RawFindings raw)
        {
            var all = new (string, string, string, Vec3, bool)[Native.Count(raw.count)];
            for (var at = 0; at < all.Length; at++)
                all[at] = (Native.Text(raw.kinds[at]), Native.Text(raw.messages[at]), Native.Text(raw.agents[at]), raw.at[at], raw.isOnTrip[at] != 0);
            (All, Untried) = (all, Native.Count(raw.untried));
        }

        /// <summary>The worst comes first. The agent is "" for one that is about the level.</summary>
        public IReadOnlyList<(string Kind, string Message, string Agent, Vec3 At, bool IsOnTrip)> All { get; }

        /// <summary>How many narrow places were not tried, to keep the check short.</summary>
        public int Untried { get; }
    }

    public sealed unsafe partial class Nav
    {
        /// <summary>The loaded polygons that the options' filter passes.</summary>
        public Polygons Polygons(Options? options = null)
        {
            RawPolygons* result;
            Native.Check(Native.walkable_polygons(this, options ?? Options.None, &result));
            try { return new Polygons(*result); }
            finally { Native.walkable_polygons_free(result); }
        }

        /// <summary>Draws layers by name: polygons, detail, islands, tiles, links, obstacles. With none it draws the first and the last two.</summary>
        public Drawing Draw(params string[] layers)
        {
            using var pins = new Pins();
            RawDrawing* result;
            Native.Check(Native.walkable_draw(this, pins.Pin(layers), (nuint)layers.Length, &result));
            try { return new Drawing(*result); }
            finally { Native.walkable_drawing_free(result); }
        }

        /// <summary>Maps the floors between two heights.</summary>
        public TopDown TopDown(float cellSize, float lowest = float.NegativeInfinity, float highest = float.PositiveInfinity, Options? options = null)
        {
            RawTopDown* result;
            Native.Check(Native.walkable_top_down(this, options ?? Options.None, cellSize, lowest, highest, &result));
            try { return new TopDown(*result); }
            finally { Native.walkable_top_down_free(result); }
        }
    }
}
