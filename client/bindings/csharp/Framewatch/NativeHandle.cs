// The native client's lifetime. A SafeHandle would throw once closed, and would leave the closing,
// which waits for the daemon, to whichever thread happened to be its last user.
using System;
using System.Diagnostics;
using System.Threading;

namespace Framewatch
{
    sealed class NativeHandle
    {
        // Users are inside a call for nanoseconds, unless they flush.
        const int LongestWaitForUsersMs = 2000;

        readonly IntPtr pointer;
        int users;
        int closed;

        internal NativeHandle(IntPtr pointer)
        {
            this.pointer = pointer;
            closed = pointer == IntPtr.Zero ? 1 : 0;
        }

        internal bool IsOpen => Volatile.Read(ref closed) == 0;

        /// <summary>Keeps the client alive until <see cref="Leave"/>, if it returns true.</summary>
        internal bool Enter(out IntPtr fw)
        {
            fw = pointer;
            if (!IsOpen)
            {
                return false;
            }
            Interlocked.Increment(ref users);
            if (IsOpen)
            {
                return true;
            }
            Leave();
            return false;
        }

        internal void Leave() => Interlocked.Decrement(ref users);

        /// <summary>A client that stays in use, as by an aborted thread, is leaked and not freed.</summary>
        internal void Close()
        {
            if (Interlocked.Exchange(ref closed, 1) != 0)
            {
                return;
            }
            var waited = Stopwatch.StartNew();
            while (Volatile.Read(ref users) > 0)
            {
                if (waited.ElapsedMilliseconds > LongestWaitForUsersMs)
                {
                    return;
                }
                Thread.Sleep(1);
            }
            Native.fw_close(pointer);
        }
    }
}
