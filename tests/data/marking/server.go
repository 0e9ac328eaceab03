// A 60 Hz Go server with a large live heap, which writes its ticks as framewatch CSV.
// README.md says how it is run.
package main

import (
	"flag"
	"fmt"
	"math/rand"
	"os"
	"runtime"
	"runtime/metrics"
	"time"
)

type entity struct {
	links [4]*entity
	state [4]int
}

var messages []*entity

// Each cycle stops the world as marking starts, and again as it ends. So a pause that no finished
// cycle accounts for means that marking is under way.
type collector struct {
	samples                 []metrics.Sample
	cycles, pauses, objects uint64
	pauseSeconds            float64
	marking                 bool
}

func (c *collector) poll() (marked bool, cycles uint64, pauseMs float64, objects, heap uint64) {
	metrics.Read(c.samples)
	histogram := c.samples[0].Value.Float64Histogram()
	pauses, seconds := uint64(0), 0.0
	for i, count := range histogram.Counts {
		if count > 0 {
			pauses += count
			seconds += float64(count) * histogram.Buckets[i+1]
		}
	}
	cycles = c.samples[1].Value.Uint64() - c.cycles
	objects = c.samples[2].Value.Uint64() - c.objects
	unexplained := int64(pauses-c.pauses) - 2*int64(cycles)
	if c.marking {
		unexplained++
	}
	marked = c.marking || pauses > c.pauses
	c.marking = unexplained > 0
	pauseMs = (seconds - c.pauseSeconds) * 1e3
	c.cycles, c.objects = c.cycles+cycles, c.objects+objects
	c.pauses, c.pauseSeconds = pauses, seconds
	return marked, cycles, pauseMs, objects, c.samples[3].Value.Uint64()
}

func spin(length time.Duration) {
	for start := time.Now(); time.Since(start) < length; {
	}
}

func ms(length time.Duration) float64 { return length.Seconds() * 1e3 }

func main() {
	started := time.Now()
	ticks := flag.Int("ticks", 1200, "")
	live := flag.Int("live", 600000, "entities")
	perTick := flag.Int("allocs", 8000, "")
	spike := flag.Duration("spike", 45*time.Millisecond, "")
	inUpdate := flag.Bool("in-update", false, "plant the spikes in update, and not in ai")
	flag.Parse()

	world := make([]*entity, *live)
	for i := range world {
		world[i] = &entity{}
		for j := range world[i].links {
			world[i].links[j] = world[rand.Intn(i+1)]
		}
	}
	runtime.GC()
	watch := collector{samples: []metrics.Sample{{Name: "/gc/pauses:seconds"},
		{Name: "/gc/cycles/total:gc-cycles"}, {Name: "/gc/heap/allocs:objects"},
		{Name: "/memory/classes/heap/objects:bytes"}}}
	watch.poll()
	watch.marking = false

	rows := []string{"time_s,frame_ms,busy_ms,update_ms,ai_ms,gc_ms,gc_count,gc_marking,allocs,heap_bytes,marker"}
	start := time.Now()
	due := start
	for tick := 0; tick < *ticks; tick++ {
		planted, marker := time.Duration(0), ""
		if tick > 30 && rand.Intn(30) == 0 {
			planted, marker = *spike, "spike"
		}
		batch := make([]*entity, *perTick)
		for i := range batch {
			batch[i] = &entity{links: [4]*entity{world[rand.Intn(len(world))]}}
		}
		messages = batch
		if *inUpdate {
			spin(planted)
			planted = 0
		}
		updated := time.Now()
		spin(time.Millisecond + planted)
		worked := time.Now()
		if due = due.Add(time.Second / 60); due.Before(worked) {
			due = worked
		}
		time.Sleep(time.Until(due))
		marked, cycles, pauseMs, objects, heap := watch.poll()
		end := time.Now()
		rows = append(rows, fmt.Sprintf("%.6f,%.3f,%.2f,%.2f,%.2f,%.3g,%d,%d,%d,%d,%s",
			start.Sub(started).Seconds(), ms(end.Sub(start)), ms(worked.Sub(start)),
			ms(updated.Sub(start)), ms(worked.Sub(updated)), pauseMs, cycles,
			map[bool]int{true: 1}[marked], objects, heap, marker))
		start = end
	}
	for _, row := range rows {
		fmt.Fprintln(os.Stdout, row)
	}
	runtime.KeepAlive(world)
}
