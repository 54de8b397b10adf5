package main

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
)

// inTransaction ends each of PostgreSQL's replies that leaves a transaction open.
var inTransaction = []byte("Z\x00\x00\x00\x05T")

// link is a proxy of bytes between two parts on this machine.
type link struct {
	sync.Mutex // held by the fault that has it

	name     string
	listener net.Listener
	open     sync.Map // the near end of each connection

	flow       sync.RWMutex // locked while it stalls
	down       atomic.Bool
	lossy      atomic.Bool // some replies are dropped, with their connections
	abandoning atomic.Bool // the next open transaction loses its client, and is not told
}

func (s *site) openLink(ctx context.Context, name, network, near, far string) (*link, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, network, near)
	if err != nil {
		return nil, err
	}
	l := &link{name: name, listener: listener}
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	var carrying sync.WaitGroup
	carrying.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			carrying.Go(func() { l.carry(ctx, conn, far) })
		}
	})
	s.undo = append(s.undo, func() {
		_ = listener.Close()
		stop()
		carrying.Wait()
	})
	return l, nil
}

func (l *link) url() string { return "http://" + l.listener.Addr().String() }

// cut breaks every connection, and each new one until down is cleared.
func (l *link) cut() {
	l.down.Store(true)
	for conn := range l.open.Range {
		_ = conn.(net.Conn).Close()
	}
}

// carry serves one connection until either end closes it, or ctx ends.
func (l *link) carry(ctx context.Context, near net.Conn, address string) {
	defer near.Close()
	l.open.Store(near, true)
	defer l.open.Delete(near)
	if l.down.Load() {
		return
	}
	far, err := new(net.Dialer).DialContext(ctx, l.listener.Addr().Network(), address)
	if err != nil {
		return
	}
	defer far.Close()
	defer context.AfterFunc(ctx, func() { _ = far.Close() })()

	var abandoned atomic.Bool
	var requests sync.WaitGroup
	requests.Go(func() {
		if l.pass(far, near, func([]byte) bool { return false }); !abandoned.Load() {
			_ = far.Close()
		}
	})
	l.pass(near, far, func(reply []byte) bool {
		abandoned.Store(bytes.HasSuffix(reply, inTransaction) && l.abandoning.Swap(false))
		return abandoned.Load() || l.lossy.Load() && rand.IntN(4) == 0
	})
	_ = near.Close()
	if requests.Wait(); abandoned.Load() {
		_, _ = io.Copy(io.Discard, far) // until the database gives up by itself
	}
}

// pass copies bytes until a connection ends or some are to be dropped. A stall holds back the end, too.
func (l *link) pass(to, from net.Conn, drop func([]byte) bool) {
	buffer := make([]byte, 16<<10)
	for {
		n, err := from.Read(buffer)
		l.flow.RLock()
		l.flow.RUnlock() //nolint:staticcheck // passing through is all that is wanted
		if err != nil || drop(buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
