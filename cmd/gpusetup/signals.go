package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// interruption is the signal that ended the work.
type interruption syscall.Signal

func (i interruption) Error() string { return syscall.Signal(i).String() }

// interruptible is a context that a signal ends. It catches signals only once something waits on it, as starting
// a program does. Until then there is nothing to tidy up, and a fresh start is spared two threads.
type interruptible struct {
	context.Context
	catch func()
}

func newInterruptible() interruptible {
	ctx, cancel := context.WithCancelCause(context.Background())
	return interruptible{ctx, sync.OnceFunc(func() {
		signals := make(chan os.Signal, 1)
		for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
			// One that the caller ignores, as nohup does, must stay ignored in the engine.
			if !signal.Ignored(s) {
				signal.Notify(signals, s)
			}
		}
		go func() {
			number, _ := (<-signals).(syscall.Signal)
			cancel(interruption(number))
		}()
	})}
}

func (i interruptible) Done() <-chan struct{} {
	i.catch()
	return i.Context.Done()
}
