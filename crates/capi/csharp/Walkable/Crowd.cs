#nullable enable
namespace Walkable
{
    public sealed unsafe partial class Crowd
    {
        /// <summary>The agents' ids.</summary>
        public ulong[] Ids()
        {
            var ids = new ulong[AgentCount];
            fixed (ulong* first = ids) Native.Check(Native.walkable_crowd_ids(this, first, (nuint)ids.Length));
            return ids;
        }

        /// <summary>
        /// Changes an agent in place: it keeps its id, its order and its followers, and any size, acceleration or tag that is 0.
        /// With <paramref name="options"/> it gets their filter. With <paramref name="nav"/> it goes onto that navmesh.
        /// </summary>
        public void SetAgent(ulong agent, AgentDef def, Options? options = null, Nav? nav = null)
        {
            def.size = (uint)sizeof(AgentDef);
            Native.Check(Native.walkable_crowd_set_agent(this, nav ?? Nav.None, options ?? Options.None, agent, &def));
        }

        /// <summary>Has an agent stay between two distances of another and in sight of it, as an archer does.</summary>
        public void KeepRange(ulong agent, ulong other, float least, float most) =>
            Native.Check(Native.walkable_crowd_keep_range(this, agent, other, (float.NaN, float.NaN, float.NaN), least, most));

        /// <summary>The same for a point.</summary>
        public void KeepRange(ulong agent, Vec3 at, float least, float most) =>
            Native.Check(Native.walkable_crowd_keep_range(this, agent, 0, at, least, most));

        /// <summary>Writes as many of the next corners of an agent's path as fit, and returns how many it wrote.</summary>
        public int AgentCorners(ulong agent, Vec3[] corners)
        {
            nuint count;
            fixed (Vec3* first = corners)
                Native.Check(Native.walkable_crowd_agent_corners(this, agent, first, (nuint)corners.Length, &count));
            return Native.Count(count);
        }
    }
}
