// Reading the HUD, from any thread.
using System;
using System.Runtime.InteropServices;

namespace Framewatch
{
    public sealed partial class FramewatchClient
    {
        /// <summary>Room for any text of the HUD.</summary>
        public const int HudTextCapacity = Native.HudTextBytes;

        static readonly UIntPtr HudSummaryBytes = (UIntPtr)Marshal.SizeOf<HudSummary>();
        [ThreadStatic] static byte[] hudBytes;
        [ThreadStatic] static char[] hudCharacters;
        volatile string hudText = "";

        /// <summary>The daemon's figures for the window, shown or not.</summary>
        public HudSummary Hud
        {
            get
            {
                var summary = new HudSummary { HeapBytes = -1 };
                if (handle.Enter(out IntPtr fw))
                {
                    Native.fw_hud_sized(fw, out summary, HudSummaryBytes);
                    handle.Leave();
                }
                return summary;
            }
        }

        /// <summary>Whether the HUD has a text. It starts shown.</summary>
        public bool HudShown
        {
            get
            {
                if (!handle.Enter(out IntPtr fw))
                {
                    return false;
                }
                bool shown = Native.fw_hud_shown(fw) != 0;
                handle.Leave();
                return shown;
            }
            set
            {
                if (handle.Enter(out IntPtr fw))
                {
                    Native.fw_hud_show(fw, value ? (byte)1 : (byte)0);
                    handle.Leave();
                }
            }
        }

        /// <summary>
        /// The HUD's three lines, or "" while it is hidden. It is a new string only when they have
        /// changed, about four times a second. <see cref="CopyHudText"/> never allocates.
        /// </summary>
        public string HudText
        {
            get
            {
                char[] characters = hudCharacters ?? (hudCharacters = new char[HudTextCapacity]);
                int length = CopyHudText(characters);
                string text = hudText;
                bool same = text.Length == length;
                for (int i = 0; same && i < length; i++)
                {
                    same = text[i] == characters[i];
                }
                return same ? text : hudText = new string(characters, 0, length);
            }
        }

        /// <summary>Copies as much of the HUD's text as fits, and returns that length.</summary>
        public int CopyHudText(char[] destination)
        {
            byte[] bytes = hudBytes ?? (hudBytes = new byte[HudTextCapacity]);
            if (destination == null || !handle.Enter(out IntPtr fw))
            {
                return 0;
            }
            int length = Math.Min(destination.Length, (int)Native.fw_hud_text(fw, bytes, (UIntPtr)bytes.Length));
            handle.Leave();
            for (int i = 0; i < length; i++)
            {
                destination[i] = (char)bytes[i]; // The text is ASCII.
            }
            return length;
        }

        /// <summary>Leaves a <c>using</c> block that draws the HUD out of the frame. Not for use with vsync.</summary>
        public HudScope DrawingHud()
        {
            if (!IsOnFrameThread() || !EnterFrame(out IntPtr fw))
            {
                return default(HudScope);
            }
            Native.fw_hud_begin(fw);
            LeaveFrame();
            return new HudScope(this);
        }

        internal void EndHud()
        {
            if (IsOnFrameThread() && EnterFrame(out IntPtr fw))
            {
                Native.fw_hud_end(fw);
                LeaveFrame();
            }
        }
    }
}
