package jobs

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
)

// embed starts a NATS server with no port. It locks dir, because two servers on one folder lose messages that they acknowledged.
func embed(dir string) (_ *server.Server, stop func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, nil, err
	} else if !locked {
		return nil, nil, fmt.Errorf("another server is using %s", dir)
	}
	nats, err := server.NewServer(&server.Options{
		ServerName: "rollscope", DontListen: true, NoSigs: true, JetStream: true, StoreDir: dir,
		JetStreamMaxStore: 1 << 60,         // the store has a limit of its own
		SyncInterval:      2 * time.Second, // how much a loss of power can take; a killed process loses nothing
	})
	if err != nil {
		return nil, nil, errors.Join(err, lock.Unlock())
	}
	stop = func() {
		nats.Shutdown()
		nats.WaitForShutdown()
		_ = lock.Unlock() // the process's end does as much
	}
	var log natsLog
	nats.SetLogger(&log, false, false)
	nats.Start()
	if failure := log.fatal.Load(); failure != nil {
		stop()
		return nil, nil, *failure
	}
	return nats, stop, nil
}

// natsLog passes on what needs attention.
type natsLog struct{ fatal atomic.Pointer[error] }

func (*natsLog) Tracef(string, ...any)  {}
func (*natsLog) Debugf(string, ...any)  {}
func (*natsLog) Noticef(string, ...any) {}

func (*natsLog) Warnf(format string, args ...any) {
	slog.Debug("nats", "said", fmt.Sprintf(format, args...))
}
func (*natsLog) Errorf(format string, args ...any) {
	slog.Error("nats", "said", fmt.Sprintf(format, args...))
}

func (l *natsLog) Fatalf(format string, args ...any) { l.fatal.Store(new(fmt.Errorf(format, args...))) }
