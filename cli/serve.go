package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pkg/browser"
	"golang.org/x/sync/errgroup"

	"github.com/rollscope/rollscope"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/server"
	"github.com/rollscope/rollscope/server/jobs"
	"github.com/rollscope/rollscope/server/token"
)

const (
	loopback    = "127.0.0.1"
	defaultAddr = loopback + ":8080"
)

type serveCommand struct {
	Paths     []string `arg:"" optional:"" name:"path" help:"Folders of logs and checkpoints to show. They are only read, and followed as they grow."`
	Addr      string   `placeholder:"HOST:PORT" help:"Where to listen. The default is 127.0.0.1:8080, or a free port if that one is taken."`
	Data      string   `placeholder:"DIR" help:"Where jobs, shares and the token are kept (default: rollscope/server in your configuration folder)."`
	MaxData   float64  `default:"10" placeholder:"GB" help:"The most that jobs and shares may take (default: ${default})."`
	Token     string   `placeholder:"T" env:"ROLLSCOPE_TOKEN" help:"What clients must give (default: a random one, kept in --data)."`
	NATS      string   `name:"nats" placeholder:"URL" env:"ROLLSCOPE_NATS" help:"Keep jobs in this NATS cluster, where 'rollscope worker' can take them too."`
	NoWorker  bool     `help:"Leave all the work to other workers. It needs --nats."`
	TLSCert   string   `name:"tls-cert" and:"tls" placeholder:"PEM" help:"Speak HTTPS, with this certificate."`
	TLSKey    string   `name:"tls-key" and:"tls" placeholder:"PEM" help:"The certificate's key."`
	PublicURL *url.URL `name:"public-url" placeholder:"URL" help:"The page's address behind a reverse proxy, with any path prefix."`
	AllowHost []string `placeholder:"NAME" help:"A name by which browsers may reach this server, beside localhost and IP addresses."`
	NoOpen    bool     `help:"Do not open the page in a browser."`
	clusterFlags
}

func (s *serveCommand) Validate() error {
	switch u := s.PublicURL; {
	case u != nil && (u.Host == "" || u.Scheme != "http" && u.Scheme != "https"):
		return errors.New("--public-url must be an http:// or https:// address")
	case !(s.MaxData >= 0.001 && s.MaxData <= 1e6):
		return errors.New("--max-data must be between 0.001 and 1000000 GB")
	case s.NoWorker && s.NATS == "":
		return errors.New("--no-worker needs --nats, where other workers can join")
	case s.NoWorker && s.Env != nil:
		return errors.New("--no-worker plays nothing, so give --env to the workers")
	case strings.ContainsFunc(s.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("--token goes in a header, so it takes only ASCII letters, digits and punctuation")
	}
	return nil
}

func (s *serveCommand) Run(ctx context.Context, c console) error {
	s.startLog(c)
	host, err := s.offer(ctx, c)
	if err != nil {
		return err
	}
	defer host.Close()
	listener, err := s.listen(c)
	if err != nil {
		return err
	}
	defer listener.Close()
	address := *listener.Addr().(*net.TCPAddr)
	config := server.Config{Page: rollscope.Page(), Names: s.AllowHost, Public: s.PublicURL, Folders: s.Paths, Code: token.NewCode()}
	if name, _, _ := net.SplitHostPort(s.Addr); name != "" {
		config.Names = append(config.Names, name)
	}
	if s.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(s.TLSCert, s.TLSKey)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
		config.Names = append(config.Names, certificate.Leaf.DNSNames...)
	}
	group, ctx := errgroup.WithContext(ctx)
	if err := lendLogs(ctx, &config.Host, s.Paths); err != nil {
		return err
	}
	store, release, err := s.openJobs(ctx, c)
	if err != nil {
		return err
	}
	defer release()
	config.Jobs, config.Token = store, s.keepToken(c)
	withdraw, _ := token.Announce(address.Port, config.Token) // or else local clients need the whole address
	defer withdraw()

	var self *jobs.Worker
	if !s.NoWorker {
		self, config.Host.Devices = jobs.ThisMachine(), listDevices
		self.Offer(host)
	}
	if store != nil {
		defer useHost(store.Envs())()
		store.Register(self)
		group.Go(func() error { return store.Work(ctx, self) })
	}
	s.greet(c, address, config)
	group.Go(func() error { return server.Serve(ctx, listener, config) })
	return group.Wait()
}

func (s *serveCommand) greet(c console, address net.TCPAddr, config server.Config) {
	page := url.URL{Scheme: "http", Path: "/", RawQuery: url.Values{"token": {config.Token}}.Encode()}
	if s.TLSCert != "" {
		page.Scheme = "https"
	} else if !address.IP.IsLoopback() {
		c.warn("without --tls-cert the token and the data cross the network in the clear; an SSH tunnel to %s is safer", loopback)
	}
	if address.IP.IsUnspecified() {
		address.IP = net.ParseIP(loopback)
	}
	page.Host = address.String()
	greeting := fmt.Sprintf("Rollscope is at %s\n", &page)
	if s.PublicURL != nil {
		public := s.PublicURL.JoinPath("/")
		public.RawQuery = page.RawQuery
		greeting += fmt.Sprintf("Through the proxy: %s\n", public)
	}
	if !s.NoWorker {
		greeting += fmt.Sprintf("It works on: %s\n", strings.Join(mainDevices(), ", "))
	}
	if s.Env != nil {
		greeting += fmt.Sprintf("It also offers: %s\n", strings.Join(s.Env, ", "))
	}
	machine, _ := os.Hostname() // the user knows it, if the system does not
	fmt.Fprintf(c.out, "%sFrom another machine, first open a tunnel: ssh -N -L %d:%s %s\n", greeting, address.Port, page.Host, machine)
	switch {
	case config.Page == nil:
		fmt.Fprintln(c.err, server.NoPage)
	case !s.NoOpen:
		go openBrowser(page, config.Code)
	}
}

// openBrowser gives the browser a code in place of the token, since every user of the machine can read its command line.
func openBrowser(page url.URL, code *token.Code) {
	page.Path, page.RawQuery = "/open", url.Values{"code": {code.Text}}.Encode()
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	if browser.OpenURL(page.String()) != nil {
		code.Revoke() // a machine with no browser has the printed address
	}
}

// mainDevices names the best back end on the processor, and those for GPUs.
func mainDevices() (names []string) {
	for _, d := range slices.DeleteFunc(device.List(), func(d device.Device) bool { return !d.Usable }) {
		if names == nil || device.IsGPU(d.Backend) {
			names = append(names, fmt.Sprintf("%s (%s)", d.Backend, d.Name))
		}
	}
	return names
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
