// Reports the managed heap and the collector's own counts for each frame, without allocating.
using System;
using System.Diagnostics;

namespace Framewatch
{
    sealed class CollectorWatch
    {
        // FW_UNKNOWN_NS. A pause of 0 would be taken as a fact, and clear the collector of every hitch.
        const ulong UnknownPauseNs = ulong.MaxValue;
        const long NsPerTick = 100;
        // Between collections SGen's figure moves only with large objects.
        const int SGenFramesAReading = 30;
        // SGen adds up its free lists for each reading, which on a large, fragmented heap is a hitch.
        // So many slow readings in a row are not the scheduler's doing.
        const int SlowReadingsToGiveUp = 3;
        static readonly long SlowReadingTicks = Stopwatch.Frequency / 1000;

        // .NET has three generations, and Boehm, as in Unity, has one.
        readonly bool isSGen = GC.MaxGeneration == 1;
        readonly Func<long> readPauseTicks = FindPauseReader();
        readonly Func<long> readReservedBytes = MonoCounters.Find("Memgov alloc");
        int minorCount, majorCount;
        long pauseTicks;
        int framesToReading, slowReadings;

        internal volatile bool ReadsHeap = true;
        internal volatile bool ReadsCollections = true;

        static Func<long> FindPauseReader()
        {
#if NET7_0_OR_GREATER
            return () => GC.GetTotalPauseDuration().Ticks;
#else
            var method = typeof(GC).GetMethod("GetTotalPauseDuration", Type.EmptyTypes);
            if (method != null)
            {
                var total = (Func<TimeSpan>)Delegate.CreateDelegate(typeof(Func<TimeSpan>), method);
                return () => total().Ticks;
            }
            Func<long> minor = MonoCounters.Find("Minor GC time"), major = MonoCounters.Find("Major GC time");
            return minor == null || major == null ? (Func<long>)null : () => minor() + major();
#endif
        }

        /// <summary>Adds what happened since the last call to the open frame, if there is one.</summary>
        internal void Report(IntPtr handle)
        {
            // Elsewhere a collection of an old generation counts as one of generation 0 too.
            int minors = Advance(ref minorCount, GC.CollectionCount(0));
            int majors = isSGen ? Advance(ref majorCount, GC.CollectionCount(1)) : 0;
            if (ReadsCollections)
            {
                Native.fw_gc(handle, TakePauseNs(), (uint)(minors + majors));
            }
            if (!ReadsHeap)
            {
                return;
            }
            if (isSGen)
            {
                ReportSGenHeap(handle, minors, majors);
            }
            else
            {
                Native.fw_heap(handle, (ulong)Math.Max(0, GC.GetTotalMemory(false)), 0, 0);
            }
        }

        static int Advance(ref int count, int now)
        {
            int added = unchecked(now - count);
            count = now;
            return added;
        }

        ulong TakePauseNs()
        {
            if (readPauseTicks == null)
            {
                return UnknownPauseNs;
            }
            long before = pauseTicks;
            pauseTicks = readPauseTicks();
            return (ulong)Math.Max(0, pauseTicks - before) * NsPerTick;
        }

        void ReportSGenHeap(IntPtr handle, int minors, int majors)
        {
            long reservedBytes = readReservedBytes == null ? 0 : readReservedBytes();
            if (slowReadings >= SlowReadingsToGiveUp)
            {
                if (reservedBytes > 0)
                {
                    Native.fw_heap(handle, (ulong)reservedBytes, (ulong)reservedBytes, 0);
                }
                return;
            }
            if (majors > 0 && framesToReading > 0)
            {
                // A reading now would wait for the sweep, which runs beside the game.
                framesToReading = 0;
                return;
            }
            if (minors == 0 && --framesToReading > 0)
            {
                return;
            }
            framesToReading = SGenFramesAReading;
            long start = Stopwatch.GetTimestamp();
            long usedBytes = GC.GetTotalMemory(false);
            slowReadings = Stopwatch.GetTimestamp() - start > SlowReadingTicks ? slowReadings + 1 : 0;
            Native.fw_heap(handle, (ulong)usedBytes, (ulong)reservedBytes, 0);
            if (slowReadings == SlowReadingsToGiveUp)
            {
                Native.fw_marker(handle, Native.Borrow("heap: too slow to count, so now the collector's reserve"));
            }
        }
    }
}
