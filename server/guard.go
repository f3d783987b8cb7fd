package server

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// contentPolicy lets the page load nothing from other hosts. Its workers start from a blob, so that they need no
// server once the page has loaded, and compile WebAssembly at run time.
const contentPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; img-src 'self' blob:; " +
	"object-src 'none'; base-uri 'none'; form-action 'none'"

// guard keeps other web sites away from next. A browser names the calling site in Origin, which must be this server.
// A site could also point its own name at this machine (DNS rebinding) and so be its own Origin; Host gives that away.
func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy+"; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		name, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		switch {
		case !knownHost(name, s.Names) && (s.Public == nil || !strings.EqualFold(name, s.Public.Hostname())):
			refusal := fmt.Sprintf("This server does not answer to the name %q. If that name is yours, start it with --allow-host.", name)
			http.Error(w, refusal, http.StatusForbidden)
		case origin != "" && !sameOrigin(origin, r.Host) && (s.Public == nil || !sameOrigin(origin, s.Public.Host)):
			http.Error(w, fmt.Sprintf("This server answers only its own page, not one from %q. Behind a proxy, give it --public-url.", origin), http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// underPrefix also answers under the path of the public address, since some proxies strip that and others do not.
func (s *server) underPrefix(next http.Handler) http.Handler {
	if s.Public == nil || strings.Trim(s.Public.Path, "/") == "" {
		return next
	}
	prefix := strings.TrimSuffix(s.Public.Path, "/")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == prefix: // the page's own addresses are relative
			http.Redirect(w, r, (&url.URL{Path: prefix + "/", RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
		case strings.HasPrefix(r.URL.Path, prefix+"/"):
			http.StripPrefix(prefix, next).ServeHTTP(w, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// knownHost admits any IP address, since an address cannot be rebound, and any port, since tunnels change it.
func knownHost(name string, names []string) bool {
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	same := func(known string) bool { return strings.EqualFold(name, known) }
	return same("localhost") || slices.ContainsFunc(names, same)
}

func sameOrigin(origin, host string) bool {
	u, err := url.Parse(origin)
	return err == nil && strings.EqualFold(u.Host, host)
}
