#nullable enable
namespace Walkable
{
    /// <summary>An upright shape that blocks, gives the ground an area, or is a door.</summary>
    public readonly unsafe struct Obstacle
    {
        private readonly RawObstacle raw;
        private readonly Vec3[]? outline;

        private Obstacle(RawObstacle raw, Vec3[]? outline = null)
        {
            this.raw = raw;
            this.outline = outline;
        }

        /// <summary>A box that is turned by <paramref name="yaw"/> degrees.</summary>
        public static Obstacle Box(Vec3 center, Vec3 halfExtents, float yaw = 0) =>
            new Obstacle(new RawObstacle { at = center, halfExtents = halfExtents, yaw = yaw });

        /// <summary>A cylinder that stands on a point.</summary>
        public static Obstacle Cylinder(Vec3 at, float radius, float height) =>
            new Obstacle(new RawObstacle { at = at, radius = radius, height = height });

        /// <summary>What is within an outline and between two heights.</summary>
        public static Obstacle Prism(Vec3[] outline, float bottom, float top) =>
            new Obstacle(new RawObstacle { bottom = bottom, top = top }, outline);

        /// <summary>The same shape, which gives the ground an area and does not block.</summary>
        public Obstacle WithArea(byte area)
        {
            var changed = raw;
            changed.area = area;
            return new Obstacle(changed, outline);
        }

        /// <summary>The same shape as a door. Options that have its key, from 1 to 63, pass it while it is shut.</summary>
        public Obstacle AsDoor(bool isOpen = false, byte key = 0)
        {
            var changed = raw;
            (changed.isDoor, changed.isOpen, changed.key) = (1, Native.Bit(isOpen), key);
            return new Obstacle(changed, outline);
        }

        internal RawObstacle ToRaw(uint id, Pins pins)
        {
            var result = raw;
            (result.size, result.id) = ((uint)sizeof(RawObstacle), id);
            result.points = pins.Pin<Vec3>(outline);
            result.pointCount = (nuint)(outline?.Length ?? 0);
            return result;
        }
    }

    public sealed unsafe partial class Editor
    {
        /// <summary>Adds an obstacle or a door, or moves the one that has this id.</summary>
        public void SetObstacle(uint id, Obstacle obstacle)
        {
            using var pins = new Pins();
            var raw = obstacle.ToRaw(id, pins);
            Native.Check(Native.walkable_editor_set_obstacle(this, id, &raw));
        }

        /// <summary>Adds floors, ramps or walls: three corners for each triangle. Area 63 is plain ground.</summary>
        public void AddGeometry(uint id, Vec3[] corners, byte area = 63)
        {
            if (corners.Length % 3 != 0) throw new NavInvalidArgumentException($"{corners.Length} corners are not three for each triangle");
            fixed (Vec3* first = corners)
                Native.Check(Native.walkable_editor_add_geometry(this, id, first, (nuint)corners.Length / 3, area));
        }
    }
}
