package server

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// guard keeps other web sites away from next. A browser names the calling site in Origin, which must be this server.
// A site could also point its own name at this machine (DNS rebinding) and so be its own Origin; Host gives that away.
func guard(names []string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		name, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		switch {
		case !knownHost(name, names):
			refusal := fmt.Sprintf("This server does not answer to the name %q. If that name is yours, start it with --allow-host.", name)
			http.Error(w, refusal, http.StatusForbidden)
		case origin != "" && !sameOrigin(origin, r.Host):
			http.Error(w, fmt.Sprintf("This server answers only its own page, not one from %q.", origin), http.StatusForbidden)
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
