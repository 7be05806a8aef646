#nullable enable
using System;

namespace Walkable
{
    /// <summary>A shape with a transform, in your own coordinates. All but meshes and heightmaps are solid.</summary>
    public sealed unsafe class NavCollider
    {
        private RawCollider raw;
        private Array? vertices, triangles, heights, holes;

        private NavCollider(RawCollider raw) => this.raw = raw;

        /// <summary>A box around its position.</summary>
        public static NavCollider Box(Vec3 halfExtents) =>
            new NavCollider(new RawCollider { shape = Native.ShapeBox, halfExtents = halfExtents });

        /// <summary>A sphere around its position.</summary>
        public static NavCollider Sphere(float radius) =>
            new NavCollider(new RawCollider { shape = Native.ShapeSphere, radius = radius });

        /// <summary>An upright capsule around its position. Its height includes its caps.</summary>
        public static NavCollider Capsule(float radius, float height) =>
            new NavCollider(new RawCollider { shape = Native.ShapeCapsule, radius = radius, height = height });

        /// <summary>An upright cylinder around its position.</summary>
        public static NavCollider Cylinder(float radius, float height) =>
            new NavCollider(new RawCollider { shape = Native.ShapeCylinder, radius = radius, height = height });

        /// <summary>The convex hull of some points.</summary>
        public static NavCollider ConvexHull(Vec3[] points) =>
            new NavCollider(new RawCollider { shape = Native.ShapeConvexHull }) { vertices = points };

        /// <summary>Triangles, each as three vertices' numbers. Floors run counter-clockwise seen from above, but clockwise in Unity's frame.</summary>
        public static NavCollider Mesh(Vec3[] vertices, int[] triangles) => triangles.Length % 3 == 0
            ? new NavCollider(new RawCollider { shape = Native.ShapeMesh }) { vertices = vertices, triangles = triangles }
            : throw new NavInvalidArgumentException($"{triangles.Length} numbers are not three for each triangle");

        /// <summary>
        /// Heights by row and column, from its position. Columns follow each other along X. <paramref name="holes"/>
        /// has a row and a column fewer, and is true for each square that is left out.
        /// </summary>
        public static NavCollider Heightmap(float[,] heights, float columnSpacing, float rowSpacing, bool[,]? holes = null)
        {
            var (rows, columns) = (heights.GetLength(0), heights.GetLength(1));
            if (holes != null && (holes.GetLength(0), holes.GetLength(1)) != (rows - 1, columns - 1))
                throw new NavInvalidArgumentException($"{rows} by {columns} heights need {rows - 1} by {columns - 1} holes");
            var raw = new RawCollider { shape = Native.ShapeHeightmap, rows = (nuint)rows, columns = (nuint)columns };
            (raw.spacing[0], raw.spacing[1]) = (columnSpacing, rowSpacing);
            return new NavCollider(raw) { heights = heights, holes = holes };
        }

        /// <summary>The same shape at a position.</summary>
        public NavCollider At(Vec3 position) => With(it => it->position = position);

        /// <summary>The same shape, turned by a quaternion.</summary>
        public NavCollider Rotated(float x, float y, float z, float w) =>
            With(it => (it->rotation[0], it->rotation[1], it->rotation[2], it->rotation[3]) = (x, y, z, w));

        /// <summary>The same shape, scaled along its own axes.</summary>
        public NavCollider Scaled(Vec3 scale) => With(it => it->scale = scale);

        /// <summary>The same shape under a parent's transform: 16 numbers, column by column.</summary>
        public NavCollider Transformed(params float[] matrix) => With(it =>
        {
            if (matrix.Length != 16) throw new NavInvalidArgumentException($"a matrix has 16 numbers, not {matrix.Length}");
            for (var index = 0; index < 16; index++) it->matrix[index] = matrix[index];
        });

        /// <summary>The same shape with an area from 1 to 62, or 0 for unwalkable.</summary>
        public NavCollider WithArea(byte area) => With(it => (it->area, it->unwalkable) = (area, Native.Bit(area == 0)));

        private delegate void Change(RawCollider* raw);

        private NavCollider With(Change change)
        {
            var copy = (NavCollider)MemberwiseClone();
            fixed (RawCollider* changed = &copy.raw) change(changed);
            return copy;
        }

        internal RawCollider ToRaw(Pins pins)
        {
            var result = raw;
            result.size = (uint)sizeof(RawCollider);
            result.vertices = pins.Pin<Vec3>(vertices);
            result.vertexCount = (nuint)(vertices?.Length ?? 0);
            result.triangles = pins.Pin<uint>(triangles);
            result.triangleCount = (nuint)(triangles?.Length ?? 0) / 3;
            result.heights = pins.Pin<float>(heights);
            result.holes = pins.Pin<byte>(holes);
            return result;
        }
    }
}
