using Walkable.Programs;

switch (args)
{
    case ["test", var level]: Tests.Run(level); break;
    case ["digest", var level]: Digest.Write(level); break;
    case ["time", var navmesh]: Timing.Print(navmesh); break;
    default: throw new ArgumentException("give `test yard.obj`, `digest yard.obj` or `time LEVEL.nav`");
}
