#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Walkable
{
    /// <summary>Owns something in the native library. Dispose of it, or the garbage collector will.</summary>
    public abstract class Handle : SafeHandle
    {
        private protected Handle() : base(IntPtr.Zero, true) { }

        /// <inheritdoc/>
        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <inheritdoc/>
        protected override bool ReleaseHandle()
        {
            Free();
            return true;
        }

        private protected abstract void Free();
    }

    /// <summary>A call has failed. There is a class for each kind, and the message gives the cause and the remedy.</summary>
    public partial class NavException : Exception
    {
        internal NavException(Status kind, string message) : base(message) => Kind = kind;

        /// <summary>What went wrong.</summary>
        public Status Kind { get; }
    }

    /// <summary>What concerns the whole process.</summary>
    public static unsafe class Library
    {
        /// <summary>The native library's version, such as "1.2.3".</summary>
        public static string Version => Native.Text(Native.walkable_version());

        /// <summary>How many threads bakes, loads, batches and ticks are spread over. Set 0 for one for each core.</summary>
        public static int ThreadCount
        {
            get
            {
                nuint count;
                Native.Check(Native.walkable_thread_count(&count));
                return Native.Count(count);
            }
            set => Native.Check(Native.walkable_set_thread_count(Native.Size(value)));
        }
    }

    internal static unsafe partial class Native
    {
        private const string Library = "walkable_c";

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw NavException.Of(status, Text(walkable_error_message()));
        }

        /// <summary>False for a point that is off the navmesh, which is too common to throw.</summary>
        internal static bool IsOnMesh(Status status)
        {
            if (status != Status.OffMesh) Check(status);
            return status == Status.Ok;
        }

        internal static byte Bit(bool value) => value ? (byte)1 : (byte)0;

        internal static int Count(nuint size) => (int)Math.Min(size, (ulong)int.MaxValue);

        internal static nuint Size(int count) =>
            count >= 0 ? (nuint)count : throw new NavInvalidArgumentException($"a count or an index cannot be {count}");

        internal static int Index(int index, int count) =>
            (uint)index < count ? index : throw new ArgumentOutOfRangeException(nameof(index));

        internal static byte[]? Utf8(string? text)
        {
            if (text is null) return null;
            if (Array.IndexOf(text.ToCharArray(), '\0') >= 0) throw new NavInvalidArgumentException("a text cannot hold the character 0");
            return Encoding.UTF8.GetBytes(text + '\0');
        }

        internal static string Text(byte* first)
        {
            var count = 0;
            while (first[count] != 0) count++;
            return Encoding.UTF8.GetString(first, count);
        }

        internal static T[] Copy<T>(T* first, nuint count) where T : unmanaged
        {
            var items = new T[checked((int)count)];
            for (var index = 0; index < items.Length; index++) items[index] = first[index];
            return items;
        }
    }

    /// <summary>Keeps arrays in place and handles alive, while a struct points to them.</summary>
    internal sealed unsafe class Pins : IDisposable
    {
        private readonly List<GCHandle> pinned = new List<GCHandle>();
        private readonly List<Handle> held = new List<Handle>();

        internal T* Pin<T>(Array? items) where T : unmanaged
        {
            if (items is null) return null;
            pinned.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
            return (T*)pinned[pinned.Count - 1].AddrOfPinnedObject();
        }

        internal byte** Pin(string[] texts) =>
            (byte**)Pin<IntPtr>(Array.ConvertAll(texts, text => (IntPtr)Pin<byte>(Native.Utf8(text))));

        internal IntPtr Hold(Handle handle)
        {
            var isHeld = false;
            handle.DangerousAddRef(ref isHeld);
            held.Add(handle);
            return handle.DangerousGetHandle();
        }

        public void Dispose()
        {
            foreach (var pin in pinned) pin.Free();
            foreach (var handle in held) handle.DangerousRelease();
        }
    }

    internal sealed unsafe partial class Buffer
    {
        private static readonly char[] LineEnd = { '\n' };

        internal Buffer() : this(Native.walkable_buffer_new()) { }

        internal byte[] ToBytes() => Native.Copy(Native.walkable_buffer_data(this), Native.walkable_buffer_size(this));

        internal string ToText() => Encoding.UTF8.GetString(ToBytes());

        internal string[] ToLines() => ToText().Split(LineEnd, StringSplitOptions.RemoveEmptyEntries);
    }
}
