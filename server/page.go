package server

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"
)

// NoPage is what a binary without the page says in its place.
const NoPage = "This binary was built without the page, which takes Node. Evaluations over the websocket work all the same.\n" +
	"To get the page, run `make build` in a checkout of Rollscope and start bin/rollscope."

// The page looks for a server only where its socket has a name, which on static hosting it has not.
const (
	noSocket   = `<meta name="rollscope-socket" content="">`
	withSocket = `<meta name="rollscope-socket" content="ws">`
)

// lessonsPage may be framed by a course's page. It never opens the socket.
const lessonsPage = "learn.html"

// retireServiceWorker stands in for the static site's service worker, which would hide this server's page if the site had
// once been hosted at the same address.
func retireServiceWorker(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/javascript")
	w.Header().Set("Cache-Control", "no-cache")
	fmt.Fprintln(w, "oninstall = () => skipWaiting();")
	fmt.Fprintln(w, "onactivate = (e) => e.waitUntil(registration.unregister().then(() => clients.matchAll()).then((all) => all.forEach((c) => c.navigate(c.url))));")
}

type pageFile struct {
	content []byte
	tag     string
}

// pageHandler serves the files of page. Embedded files have no dates, so browsers revalidate them by their hash.
func pageHandler(page fs.FS) http.HandlerFunc {
	if page == nil {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, NoPage, http.StatusNotFound) }
	}
	var loaded sync.Map // name to pageFile
	return func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if name == "" {
			name = "index.html"
		}
		entry, ok := loaded.Load(name)
		if !ok {
			content, err := fs.ReadFile(page, name)
			if err != nil {
				http.NotFound(w, r)
				return
			}
			if name == "index.html" {
				content = bytes.Replace(content, []byte(noSocket), []byte(withSocket), 1)
			}
			entry = pageFile{content, fmt.Sprintf(`"%.16x"`, sha256.Sum256(content))}
			loaded.Store(name, entry)
		}
		file := entry.(pageFile)
		if name == lessonsPage {
			w.Header().Set("Content-Security-Policy", contentPolicy)
		}
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", file.tag)
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(file.content))
	}
}
