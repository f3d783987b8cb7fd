//go:build unix

package python

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// startFamily gives the family a process group, which is led by a shell that waits on a pipe from this program and kills
// the group when that closes. So the family also ends if this program is killed, even while Python is stuck in native code.
// Being a group of its own, it is spared the terminal's Ctrl-C, which leaves time to save.
func startFamily(cmd *exec.Cmd) (family, error) {
	guard := exec.Command("/bin/sh", "-c", `trap "" HUP INT TERM; read -r line; kill -s KILL 0`)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return family{}, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	return family{sync.OnceFunc(func() {
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL) // the guard is not reaped yet, so the number is still this group's
		_, _ = lifeline.Close(), guard.Wait()
	})}, cmd.Start()
}

// askForTraceback has the script write where it is, and die.
func askForTraceback(p *os.Process) { _ = p.Signal(syscall.SIGUSR1) }
