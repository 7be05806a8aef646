#nullable enable
using System;

namespace Walkable
{
    public partial struct Vec3 : IEquatable<Vec3>
    {
        /// <summary>From its coordinates.</summary>
        public Vec3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        /// <summary>From its coordinates.</summary>
        public static implicit operator Vec3((float X, float Y, float Z) point) => new Vec3(point.X, point.Y, point.Z);

#if UNITY_5_3_OR_NEWER
        /// <summary>From Unity's.</summary>
        public static implicit operator Vec3(UnityEngine.Vector3 point) => new Vec3(point.x, point.y, point.z);

        /// <summary>To Unity's.</summary>
        public static implicit operator UnityEngine.Vector3(Vec3 point) => new UnityEngine.Vector3(point.x, point.y, point.z);
#elif NET
        /// <summary>From .NET's.</summary>
        public static implicit operator Vec3(System.Numerics.Vector3 point) => new Vec3(point.X, point.Y, point.Z);

        /// <summary>To .NET's.</summary>
        public static implicit operator System.Numerics.Vector3(Vec3 point) => new System.Numerics.Vector3(point.x, point.y, point.z);
#endif

        /// <summary>Whether each coordinate is the same.</summary>
        public static bool operator ==(Vec3 left, Vec3 right) => left.Equals(right);

        /// <summary>Whether a coordinate differs.</summary>
        public static bool operator !=(Vec3 left, Vec3 right) => !left.Equals(right);

        /// <inheritdoc/>
        public readonly bool Equals(Vec3 other) => (x, y, z).Equals((other.x, other.y, other.z));

        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is Vec3 other && Equals(other);

        /// <inheritdoc/>
        public override readonly int GetHashCode() => (x, y, z).GetHashCode();

        /// <inheritdoc/>
        public override readonly string ToString() => FormattableString.Invariant($"({x}, {y}, {z})");
    }
}
