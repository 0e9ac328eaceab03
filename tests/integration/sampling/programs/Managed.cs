// Managed SECONDS: compiled code that allocates and faults, while another thread collects.
using System;
using System.Diagnostics;
using System.Threading;
using Framewatch;

static class Managed
{
    static int Faults(int[] missing)
    {
        try
        {
            return missing.Length;
        }
        catch (NullReferenceException)
        {
            return 1;
        }
    }

    static int Main(string[] arguments)
    {
        var clock = Stopwatch.StartNew();
        new Thread(() => { for (; ; Thread.Sleep(3)) { GC.Collect(); } }) { IsBackground = true }.Start();
        using (var client = new FramewatchClient(new FramewatchOptions { Stacks = true }))
        {
            for (int frame = 0; clock.Elapsed.TotalSeconds < int.Parse(arguments[0]); frame++)
            {
                client.Frame();
                for (long until = clock.ElapsedMilliseconds + (frame % 4 == 0 ? 40 : 1); clock.ElapsedMilliseconds < until;)
                {
                    var numbers = new int[20000];
                    for (int i = 1; i < numbers.Length; i++)
                    {
                        numbers[i] = numbers[i - 1] + 1;
                    }
                    if (numbers[19999] != 19999 || Faults(null) != 1)
                    {
                        return 1;
                    }
                }
            }
        }
        return 0;
    }
}
