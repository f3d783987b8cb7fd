package cli

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"

	"github.com/pkg/browser"

	"github.com/rollscope/rollscope"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/server"
)

const (
	loopback    = "127.0.0.1"
	defaultAddr = loopback + ":8080"
)

type serveCommand struct {
	Addr      string   `placeholder:"HOST:PORT" help:"Where to listen. The default is 127.0.0.1:8080, or a free port if that one is taken."`
	AllowHost []string `placeholder:"NAME" help:"A name by which browsers may reach this server, beside localhost and IP addresses."`
	NoOpen    bool     `help:"Do not open the page in a browser."`
}

func (s *serveCommand) Run(ctx context.Context, c console) error {
	listener, err := s.listen(c)
	if err != nil {
		return err
	}
	config := server.Config{Host: protocol.Host{Devices: listDevices, Evaluate: device.Evaluate}, Page: rollscope.Page(), Names: s.AllowHost}
	if name, _, _ := net.SplitHostPort(s.Addr); name != "" {
		config.Names = append(config.Names, name)
	}

	address := *listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		c.warn("whoever can reach this machine on port %d can run jobs on it; an SSH tunnel to %s is safer", address.Port, loopback)
	}
	if address.IP.IsUnspecified() {
		address.IP = net.ParseIP(loopback)
	}
	url := "http://" + address.String()
	fmt.Fprintf(c.out, "Rollscope is at %s\n", url)
	switch {
	case config.Page == nil:
		fmt.Fprintln(c.err, server.NoPage)
	case !s.NoOpen:
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		go browser.OpenURL(url) //nolint:errcheck // a machine with no browser has the address above
	}
	return server.Serve(ctx, listener, config)
}

func (s *serveCommand) listen(c console) (net.Listener, error) {
	if s.Addr == "" {
		listener, err := net.Listen("tcp", defaultAddr)
		if err == nil {
			return listener, nil
		}
		c.warn("%v; taking another port", err)
		return net.Listen("tcp", loopback+":0")
	}
	_, port, err := net.SplitHostPort(s.Addr)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return nil, wrongCall{fmt.Errorf("--addr is %q, but must be a host and a port, such as %s", s.Addr, defaultAddr)}
	}
	return net.Listen("tcp", s.Addr)
}

func listDevices() (devices []protocol.Device) {
	for _, d := range device.List() {
		devices = append(devices, protocol.Device(d))
	}
	return devices
}
