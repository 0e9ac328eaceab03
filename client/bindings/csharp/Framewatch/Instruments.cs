// Phases, tracks and counters, and their scopes. All are structs, so none allocates, and each does
// nothing in its default state.
using System;

namespace Framewatch
{
    /// <summary>A part of the frame's own thread. Phases nest and repeat, and each gets its self time.</summary>
    public struct Phase
    {
        readonly FramewatchClient client;
        readonly uint id;

        internal Phase(FramewatchClient client, uint id)
        {
            this.client = client;
            this.id = id;
        }

        /// <summary>Times a <c>using</c> block.</summary>
        public PhaseScope Measure() =>
            client != null && client.BeginPhase(id) ? new PhaseScope(this) : default(PhaseScope);

        /// <summary>Begins the phase, where a block does not fit.</summary>
        public void Begin() => client?.BeginPhase(id);

        /// <summary>Ends what <see cref="Begin"/> began.</summary>
        public void End() => client?.EndPhase(id);
    }

    /// <summary>Ends a phase when disposed.</summary>
    public struct PhaseScope : IDisposable
    {
        Phase phase;

        internal PhaseScope(Phase phase)
        {
            this.phase = phase;
        }

        /// <summary>Ends the phase.</summary>
        public void Dispose()
        {
            phase.End();
            phase = default(Phase);
        }
    }

    /// <summary>Time that overlaps the frame, from any thread or the GPU.</summary>
    public struct Track
    {
        readonly FramewatchClient client;
        readonly uint id;

        internal Track(FramewatchClient client, uint id)
        {
            this.client = client;
            this.id = id;
        }

        /// <summary>Times a <c>using</c> block, and adds it to the frame in which it ends.</summary>
        public TrackScope Measure() => new TrackScope(this, FramewatchClient.NowNs);

        /// <summary>Adds time to the open frame.</summary>
        public void Add(long nanoseconds) => client?.AddToTrack(id, null, nanoseconds);

        /// <summary>Adds time to a frame, by its number, at most 8 before the open one.</summary>
        public void AddTo(long frame, long nanoseconds) => client?.AddToTrack(id, frame, nanoseconds);
    }

    /// <summary>Adds its lifetime to a track when disposed.</summary>
    public struct TrackScope : IDisposable
    {
        Track track;
        readonly long startNs;

        internal TrackScope(Track track, long startNs)
        {
            this.track = track;
            this.startNs = startNs;
        }

        /// <summary>Adds the time.</summary>
        public void Dispose()
        {
            track.Add(FramewatchClient.NowNs - startNs);
            track = default(Track);
        }
    }

    /// <summary>A number that is recorded with each frame.</summary>
    public struct Counter
    {
        readonly FramewatchClient client;
        readonly uint id;

        internal Counter(FramewatchClient client, uint id)
        {
            this.client = client;
            this.id = id;
        }

        /// <summary>The value holds until the next call. NaN makes it unknown again.</summary>
        public void Set(double value) => client?.SetCounter(id, value);
    }

    /// <summary>Leaves its lifetime out of the frame and its phases.</summary>
    public struct HudScope : IDisposable
    {
        FramewatchClient client;

        internal HudScope(FramewatchClient client)
        {
            this.client = client;
        }

        /// <summary>Lets the frame's time run again.</summary>
        public void Dispose()
        {
            client?.EndHud();
            client = null;
        }
    }
}
