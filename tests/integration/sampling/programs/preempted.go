// preempted SECONDS: Go handles all but one signal, and preempts its threads with SIGURG. As a program it
// runs its frames in Go. As a library it is loaded by a game in C that is already being sampled.
package main

/*
#define FRAMEWATCH_NO_INLINE
#include <framewatch.h>
*/
import "C"

import (
	"os"
	"runtime"
	"strconv"
	"time"
)

var sink int

// GoWork spins while another goroutine collects, which preempts it.
//
//export GoWork
func GoWork(milliseconds C.int) {
	done := make(chan bool)
	end := time.Now().Add(time.Duration(milliseconds) * time.Millisecond)
	go func() {
		for time.Now().Before(end) {
			runtime.GC()
		}
		done <- true
	}()
	for time.Now().Before(end) {
		for i := 0; i < 100000; i++ {
			sink += i
		}
	}
	<-done
}

func main() {
	runtime.LockOSThread()
	seconds, _ := strconv.Atoi(os.Args[1])
	fw := C.fw_open(nil)
	for frame, start := 0, time.Now(); time.Since(start).Seconds() < float64(seconds); frame++ {
		C.fw_frame(fw)
		GoWork(1)
		if frame%4 == 0 {
			GoWork(30)
			time.Sleep(20 * time.Millisecond)
		}
	}
	C.fw_close(fw)
}
