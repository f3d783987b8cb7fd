package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
)

// roomToRecover is how many bytes must fit on the disk before a store that could not write is started again.
const roomToRecover = 2 << 20

// embedded is a NATS server with no port. A stream of JetStream's that has failed to write takes nothing more until its server
// starts again, so one is started as soon as the disk has room.
type embedded struct {
	dir     string
	current atomic.Pointer[server.Server]
	log     *natsLog              // of the current server
	broken  atomic.Pointer[error] // why it cannot write
}

// embed locks dir, because two servers on one folder lose messages that they acknowledged.
func embed(dir string) (_ *embedded, stop func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, nil, err
	} else if !locked {
		return nil, nil, fmt.Errorf("another server is using %s", dir)
	}
	e := &embedded{dir: dir}
	if err := e.start(); err != nil {
		return nil, nil, errors.Join(err, lock.Unlock())
	}
	life, end := context.WithCancel(context.Background())
	var supervising sync.WaitGroup
	supervising.Go(func() { e.supervise(life) })
	return e, func() {
		end()
		supervising.Wait()
		e.shutDown()
		_ = lock.Unlock() // the process's end does as much
	}, nil
}

// InProcessConn lets a client reconnect to whichever server runs now.
func (e *embedded) InProcessConn() (net.Conn, error) { return e.current.Load().InProcessConn() }

func (e *embedded) start() error {
	nats, err := server.NewServer(&server.Options{
		ServerName: "rollscope", DontListen: true, NoSigs: true, JetStream: true, StoreDir: e.dir,
		JetStreamMaxStore: 1 << 60,         // the store has a limit of its own
		SyncInterval:      2 * time.Second, // how much a loss of power can take; a killed process loses nothing
	})
	if err != nil {
		return err
	}
	e.log = new(natsLog)
	nats.SetLogger(e.log, false, false)
	nats.Start()
	e.current.Store(nats)
	if failure := e.log.fatal.Load(); failure != nil {
		e.shutDown()
		return *failure
	}
	return nil
}

func (e *embedded) shutDown() {
	nats := e.current.Load()
	nats.Shutdown()
	nats.WaitForShutdown()
}

func (e *embedded) supervise(ctx context.Context) {
	for sleep(ctx, beat) {
		failure := e.failure()
		if failure == nil {
			continue
		}
		failure = fmt.Errorf("the server cannot write its data (%w): jobs wait, and go on once its disk has room", failure)
		if e.broken.Swap(&failure) == nil {
			slog.Error("cannot write", "folder", e.dir, "error", failure)
		}
		if !e.hasRoom() {
			continue
		}
		e.shutDown()
		if e.start() == nil && e.failure() == nil {
			e.broken.Store(nil)
			slog.Info("writing again", "folder", e.dir)
		}
	}
}

// failure asks the log too, since a stream's health does not show a failed purge or sync.
func (e *embedded) failure() error {
	for _, logged := range []*error{e.log.fatal.Load(), e.log.unwritable.Load()} {
		if logged != nil {
			return *logged
		}
	}
	nats := e.current.Load()
	problem := nats.Healthz(nil).Error
	// Healthz gives the server a millisecond to say that it is ready, which a busy machine can miss.
	if problem == "" || strings.Contains(problem, "ready for connections") && nats.ReadyForConnections(silence) {
		return nil
	}
	return errors.New(problem)
}

func (e *embedded) hasRoom() bool {
	probe := filepath.Join(e.dir, "probe")
	defer os.Remove(probe) //nolint:errcheck // the next one replaces it
	return os.WriteFile(probe, make([]byte, roomToRecover), 0o600) == nil
}

// natsLog passes on what needs attention.
type natsLog struct{ fatal, unwritable atomic.Pointer[error] }

func (*natsLog) Tracef(string, ...any)  {}
func (*natsLog) Debugf(string, ...any)  {}
func (*natsLog) Noticef(string, ...any) {}

func (*natsLog) Warnf(format string, args ...any) {
	slog.Debug("nats", "said", fmt.Sprintf(format, args...))
}

func (l *natsLog) Errorf(format string, args ...any) {
	said := fmt.Sprintf(format, args...)
	slog.Error("nats", "said", said)
	if strings.Contains(said, "Critical write error") {
		cause := said[strings.LastIndex(said, ": ")+2:] // without the path of a block
		l.unwritable.CompareAndSwap(nil, new(errors.New(cause)))
	}
}

func (l *natsLog) Fatalf(format string, args ...any) { l.fatal.Store(new(fmt.Errorf(format, args...))) }
