// A game loop with a fault: --garbage makes a new object for each spark in each frame.
// From client/bindings/csharp:
//     mcs -out:/tmp/coins.exe Framewatch/*.cs Example/Coins.cs && mono /tmp/coins.exe [--garbage]
//     dotnet run --project Example [-- --garbage]
using System;
using System.Diagnostics;
using System.Threading;
using Framewatch;

static class Coins
{
    const int Fps = 60, Frames = 180, Sparks = 2000000, SparksAFrame = 10000;
    // A prime. Sparks die all over the array, so each collection has all of it to search for new ones.
    const long Stride = 7919;

    sealed class Spark
    {
        public double X, Y;
    }

    static void Main(string[] arguments)
    {
        bool garbage = Array.IndexOf(arguments, "--garbage") >= 0;
        var sparks = new Spark[Sparks];
        for (int i = 0; i < Sparks; i++)
        {
            sparks[i] = new Spark();
        }

        using (var fw = new FramewatchClient(new FramewatchOptions { App = "coins", TargetFps = Fps }))
        {
            Phase update = fw.Phase("update");
            Counter entities = fw.Counter("entities");
            var clock = Stopwatch.StartNew();
            fw.Frame();
            for (int frame = 0; frame < Frames; frame++)
            {
                using (update.Measure())
                {
                    for (int i = 0; i < SparksAFrame; i++)
                    {
                        long slot = (frame * SparksAFrame + i) * Stride % Sparks;
                        Spark spark = garbage ? new Spark() : sparks[slot];
                        spark.X = frame;
                        spark.Y = spark.X + i;
                        sparks[slot] = spark;
                    }
                }
                entities.Set(Sparks);
                fw.BusyEnd();
                Thread.Sleep(Math.Max(0, (frame + 1) * 1000 / Fps - (int)clock.ElapsedMilliseconds));
                fw.Frame();
            }

            fw.Flush();
            Console.WriteLine(fw.HudText);
            ClientStats stats = fw.GetStats();
            Console.WriteLine(stats.LastError ?? "session " + stats.SessionId);
        }
    }
}
