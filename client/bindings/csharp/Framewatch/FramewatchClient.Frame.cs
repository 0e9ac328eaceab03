// The calls made in a frame. None allocates.
using System;
using System.Threading;

namespace Framewatch
{
    public sealed partial class FramewatchClient
    {
        // The library wants frames, phases and sections from one thread at a time, which tasks make
        // easy to get wrong. In a game that keeps to that, nothing ever waits for this.
        readonly object frameGate = new object();
        // The thread that last began a frame, or 0.
        volatile int frameThread;

        /// <summary>
        /// Ends the previous frame, with the heap and the collector's counts, and starts the next.
        /// Phases are timed on the thread that last called this.
        /// </summary>
        public void Frame() => NextFrame(null);

        /// <summary>The same on the caller's clock. Phases keep the real one.</summary>
        public void FrameAt(long nanoseconds)
        {
            if (Accept(nanoseconds >= 0, "FrameAt was given a negative time"))
            {
                NextFrame(nanoseconds);
            }
        }

        void NextFrame(long? nanoseconds)
        {
            if (!EnterFrame(out IntPtr fw))
            {
                return;
            }
            frameThread = Environment.CurrentManagedThreadId;
            collector.Report(fw);
            if (nanoseconds.HasValue)
            {
                Native.fw_frame_at(fw, (ulong)nanoseconds.Value);
            }
            else
            {
                Native.fw_frame(fw);
            }
            LeaveFrame();
        }

        bool EnterFrame(out IntPtr fw)
        {
            if (!handle.Enter(out fw))
            {
                return false;
            }
            Monitor.Enter(frameGate);
            return true;
        }

        void LeaveFrame()
        {
            Monitor.Exit(frameGate);
            handle.Leave();
        }

        bool IsOnFrameThread() => Accept(frameThread == 0 || frameThread == Environment.CurrentManagedThreadId,
            "a phase or HUD scope was used off the thread that calls Frame, and was ignored; use a track there");

        internal bool BeginPhase(uint id)
        {
            if (!IsOnFrameThread() || !EnterFrame(out IntPtr fw))
            {
                return false;
            }
            Native.fw_begin(fw, id);
            LeaveFrame();
            return true;
        }

        internal void EndPhase(uint id)
        {
            if (IsOnFrameThread() && EnterFrame(out IntPtr fw))
            {
                Native.fw_end(fw, id);
                LeaveFrame();
            }
        }

        internal void SetCounter(uint id, double value)
        {
            if (EnterFrame(out IntPtr fw))
            {
                Native.fw_set(fw, id, value);
                LeaveFrame();
            }
        }

        /// <summary>For a loop that sleeps or waits for vsync: this frame's work ends here.</summary>
        public void BusyEnd()
        {
            if (EnterFrame(out IntPtr fw))
            {
                Native.fw_busy_end(fw);
                LeaveFrame();
            }
        }

        /// <summary>This frame's work took this long.</summary>
        public void Busy(long nanoseconds)
        {
            if (Accept(nanoseconds >= 0, "Busy was given a negative time") && EnterFrame(out IntPtr fw))
            {
                Native.fw_busy(fw, (ulong)nanoseconds);
                LeaveFrame();
            }
        }

        /// <summary>Names the frames from the open one on, until the next section or its end.</summary>
        public void Section(string name)
        {
            if (EnterFrame(out IntPtr fw))
            {
                Native.fw_section(fw, Native.Borrow(name));
                LeaveFrame();
            }
        }

        /// <summary>Begins a section whose frames are timed apart from the rest, and are never hitches.</summary>
        public void SectionLoading(string name = null)
        {
            if (EnterFrame(out IntPtr fw))
            {
                Native.fw_section_loading(fw, Native.Borrow(name));
                LeaveFrame();
            }
        }

        /// <summary>Ends the current section.</summary>
        public void SectionEnd()
        {
            if (EnterFrame(out IntPtr fw))
            {
                Native.fw_section_end(fw);
                LeaveFrame();
            }
        }

        /// <summary>The open frame's number, from 0.</summary>
        public long FrameNumber
        {
            get
            {
                if (!handle.Enter(out IntPtr fw))
                {
                    return 0;
                }
                long number = (long)Native.fw_frame_number(fw);
                handle.Leave();
                return number;
            }
        }

        internal void AddToTrack(uint id, long? frame, long nanoseconds)
        {
            if (!Accept(nanoseconds >= 0 && (frame ?? 0) >= 0, "a track was given a negative time or frame")
                || !handle.Enter(out IntPtr fw))
            {
                return;
            }
            if (frame.HasValue)
            {
                Native.fw_track_add_to(fw, id, (ulong)frame.Value, (ulong)nanoseconds);
            }
            else
            {
                Native.fw_track_add(fw, id, (ulong)nanoseconds);
            }
            handle.Leave();
        }

        /// <summary>Notes an event in the open frame. The text is cut at 127 bytes of UTF-8.</summary>
        public void Marker(string text)
        {
            if (text != null && handle.Enter(out IntPtr fw))
            {
                Native.fw_marker(fw, Native.Borrow(text));
                handle.Leave();
            }
        }

        /// <summary>Adds to the open frame's count of allocated objects.</summary>
        public void Allocs(long objects)
        {
            if (Accept(objects >= 0, "Allocs was given a negative count") && handle.Enter(out IntPtr fw))
            {
                Native.fw_allocs(fw, (ulong)objects);
                handle.Leave();
            }
        }

        /// <summary>Reports a heap of your own choice. From then on the managed heap is no longer read.</summary>
        public void Heap(long usedBytes, long totalBytes = 0, long limitBytes = 0)
        {
            if (Accept(usedBytes >= 0 && totalBytes >= 0 && limitBytes >= 0, "Heap was given a negative size")
                && handle.Enter(out IntPtr fw))
            {
                collector.ReadsHeap = false;
                Native.fw_heap(fw, (ulong)usedBytes, (ulong)totalBytes, (ulong)limitBytes);
                handle.Leave();
            }
        }

        /// <summary>
        /// Adds a pause and finished collections to the open frame, for an engine that knows them better.
        /// From then on the runtime's own counts are no longer read.
        /// </summary>
        public void Gc(long pauseNanoseconds, int collections)
        {
            if (Accept(pauseNanoseconds >= 0 && collections >= 0, "Gc was given a negative time or count")
                && handle.Enter(out IntPtr fw))
            {
                collector.ReadsCollections = false;
                Native.fw_gc(fw, (ulong)pauseNanoseconds, (uint)collections);
                handle.Leave();
            }
        }

        /// <summary>Whether stacks are on, so that a profiler of the game's own knows to start.</summary>
        public bool StacksOn
        {
            get
            {
                if (!handle.Enter(out IntPtr fw))
                {
                    return false;
                }
                bool isOn = Native.fw_stacks_on(fw) != 0;
                handle.Leave();
                return isOn;
            }
        }

        /// <summary>
        /// Adds equal samples of a script's stack to the open frame. The text has a line for each call,
        /// innermost first: the function, a tab, and then FILE:LINE. This makes garbage, to encode it.
        /// </summary>
        public void ScriptStack(string stack, long nanoseconds, int samples = 1)
        {
            if (Accept(nanoseconds >= 0 && samples >= 0, "ScriptStack was given a negative time or count")
                && handle.Enter(out IntPtr fw))
            {
                Native.fw_script_stack(fw, Native.Copy(stack), (ulong)nanoseconds, (uint)samples);
                handle.Leave();
            }
        }

        /// <summary>Says whether a concurrent collector is marking. That holds until the next call.</summary>
        public void GcMarking(bool marking)
        {
            if (handle.Enter(out IntPtr fw))
            {
                Native.fw_gc_marking(fw, marking ? (byte)1 : (byte)0);
                handle.Leave();
            }
        }
    }
}
