package server

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gorilla/websocket"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/server/api"
	"github.com/rollscope/rollscope/server/jobs"
)

type object = map[string]any

func ask[Result any](t *testing.T, client *protocol.Client, request string, body any, data []byte) (result Result, answered []byte) {
	t.Helper()
	answered, err := client.Ask(t.Context(), request, body, data, nil, &result)
	if err != nil {
		t.Fatalf("%s: %v", request, err)
	}
	return result, answered
}

func refused(t *testing.T, client *protocol.Client, request string, body any, data []byte, want string) {
	t.Helper()
	if _, err := client.Ask(t.Context(), request, body, data, nil, new(any)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s %v gave %v, want %q", request, body, err, want)
	}
}

func TestOnlyThePageAndItsHealthNeedNoToken(t *testing.T) {
	address, _ := start(t, Config{Page: fstest.MapFS{"index.html": {}, lessonsPage: {}}, Jobs: working(t)})
	for _, wrong := range []string{"", "Bearer ", "Bearer " + secret[1:], "Bearer " + secret + "x", "Basic " + secret} {
		for route, want := range map[string]int{"/": 200, "/healthz": 200, "/metrics": 401, "/ws": 401} {
			if status, _, _ := get(t, "http://"+address+route, http.Header{"Authorization": {wrong}}); status != want {
				t.Errorf("%s with %q: status %d", route, wrong, status)
			}
		}
	}
	_, _, metrics := get(t, "http://"+address+"/metrics", http.Header{"Authorization": {"bearer " + secret}})
	for _, want := range []string{"\nrollscope_refusals_total 10\n", "\nrollscope_workers 1\n", `rollscope_jobs{state="queued"} 0`, "\ngo_goroutines "} {
		if !strings.Contains(metrics, want) {
			t.Errorf("the metrics lack %q", want)
		}
	}
	for page, framed := range map[string]bool{"/": false, "/" + lessonsPage: true} {
		if _, header, _ := get(t, "http://"+address+page, nil); strings.Contains(header.Get("Content-Security-Policy"), "frame-ancestors 'none'") == framed {
			t.Errorf("%s has the policy %q", page, header.Get("Content-Security-Policy"))
		}
	}

	for offered, admitted := range map[string]bool{secret: true, "wrong": false} {
		browser := websocket.Dialer{Subprotocols: []string{bearerSubprotocol, tokenOffer + base64.RawURLEncoding.EncodeToString([]byte(offered))}}
		socket, _, err := browser.Dial("ws://"+address+"/ws", http.Header{"Origin": {"http://" + address}}) //nolint:bodyclose // the dialler owns it
		if err != nil {
			t.Fatal(err)
		}
		_ = socket.WriteMessage(websocket.BinaryMessage, handMade(1, "ping", object{}))
		if _, _, err = socket.ReadMessage(); (err == nil) != admitted || err != nil && !websocket.IsCloseError(err, websocket.ClosePolicyViolation) {
			t.Errorf("a page with the token %q got %v", offered, err)
		}
		_ = socket.Close()
	}
}

func handMade(id int, request string, body any) []byte {
	header := must(json.Marshal(object{"v": 1, "id": id, "type": request, "body": body}))
	return append(binary.LittleEndian.AppendUint32(nil, uint32(len(header))), header...)
}

func TestAProxyMayKeepItsPrefixOrStripIt(t *testing.T) {
	address, _ := start(t, Config{Page: fstest.MapFS{"index.html": {Data: []byte("page")}}, Public: must(url.Parse("https://lab.test/tools/rl"))})
	for _, route := range []string{"/", "/tools/rl", "/tools/rl/"} {
		for _, host := range []string{address, "lab.test"} {
			if status, _, body := get(t, "http://"+address+route, http.Header{"Host": {host}, "Origin": {"https://lab.test"}}); body != "page" {
				t.Errorf("%s at %s: status %d", route, host, status)
			}
		}
	}
	if status, _, _ := get(t, "http://"+address+"/tools/rl/", http.Header{"Origin": {"https://other.test"}}); status != http.StatusForbidden {
		t.Errorf("another origin got status %d", status)
	}
	refused(t, bare(connect(t, address+"/tools/rl/")), "jobs", object{}, nil, "--data")
}

func TestAShareIsReadWithoutTheTokenUntilItIsRevoked(t *testing.T) {
	client, address, _ := evaluating(t)
	content := bytes.Repeat([]byte("<html>"), 1e6)
	share, _ := ask[api.ByID](t, client, "share", object{"title": "<b>"}, content)
	if _, header, body := get(t, "http://"+address+"/shares/"+share.ID, nil); body != string(content) || header.Get("Content-Type") != "application/octet-stream" {
		t.Errorf("got %d bytes, with %v", len(body), header)
	}
	opened, err := http.DefaultTransport.RoundTrip(must(http.NewRequest(http.MethodGet, "http://"+address+"/s/"+share.ID, nil)))
	must(0, err)
	if _ = opened.Body.Close(); opened.Header.Get("Location") != "../#shared/"+share.ID || len(share.ID) < 26 {
		t.Errorf("the short link leads to %q", opened.Header.Get("Location"))
	}
	if listed, _ := ask[struct{ Shares []jobs.Share }](t, client, "shares", object{}, nil); len(listed.Shares) != 1 || listed.Shares[0].Title != "<b>" {
		t.Errorf("the list is %+v", listed)
	}
	ask[api.Empty](t, client, "unshare", share, nil)
	for _, id := range []string{share.ID, "*"} {
		if status, _, _ := get(t, "http://"+address+"/shares/"+id, nil); status != http.StatusNotFound {
			t.Errorf("%s has status %d", id, status)
		}
	}
	refused(t, client, "share", object{}, make([]byte, 50_000_001), "50 MB")
}

func TestServedCheckpointsAreNamedByIDAndTheirEpisodesReplay(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	must(0, os.MkdirAll(filepath.Join(dir, "model"), 0o777))
	for _, name := range []string{"model/=a.safetensors", "model/b.safetensors", "../outside.safetensors", "log.csv"} {
		must(0, os.WriteFile(filepath.Join(dir, name), leaning().Encode(), 0o666))
	}
	address, _ := start(t, Config{Jobs: working(t), Folders: []string{dir}})
	client := bare(connect(t, address))
	listed, _ := ask[struct{ Checkpoints []checkpoint }](t, client, "checkpoints", object{}, nil)
	if len(listed.Checkpoints) != 2 || listed.Checkpoints[0].Name != "run/model/=a.safetensors" {
		t.Fatalf("the checkpoints are %+v", listed)
	}
	for _, path := range []string{"model/b.safetensors", "../outside.safetensors", filepath.Join(dir, "model/b.safetensors")} {
		refused(t, client, "take", api.ByID{ID: path}, nil, "there is no")
	}
	spec := race.Spec{Settings: rollout.Settings{Episodes: 301, Stochastic: true, Seed: 5}}
	for _, c := range listed.Checkpoints {
		who, _ := ask[race.Candidate](t, client, "take", api.ByID{ID: c.ID}, nil)
		who.Name = filepath.Base(who.Name)
		spec.Policies = append(spec.Policies, who)
	}
	view, _ := ask[jobs.View](t, client, "submit", object{"evaluation": spec}, nil)
	id := api.ByID{ID: view.Job.ID}
	view, _ = ask[jobs.View](t, client, "watch", id, nil)

	row := view.Board.Rows[0]
	_, file := ask[api.Empty](t, client, "policy", api.ByID{ID: row.Policy}, nil)
	for _, episode := range []rollout.Scored{row.Notable.Worst, row.Notable.Median, row.Notable.Best} {
		replay := must(rollout.Replay(t.Context(), must(device.Open("wasm", 1)), must(policy.Decode(file)), view.Board.Settings, episode.Episode))
		if float64(replay.Return) != float64(episode.Return) {
			t.Errorf("%+v replays with the return %v", episode, replay.Return)
		}
	}
	if _, table := ask[api.Empty](t, client, "table", id, nil); !strings.Contains(string(table), "\n1,'=a.safetensors,"+row.SHA256+",0,winner,301,false,") {
		t.Errorf("the table is\n%s", table)
	}
}

func TestAnUploadTakesTheStatisticsBesideIt(t *testing.T) {
	client, _, _ := evaluating(t)
	model, statistics := must(os.ReadFile("../core/policy/exchange/testdata/ppo.zip")), must(os.ReadFile("../core/policy/exchange/testdata/ppo_vecnormalize.pkl"))
	beside := object{"runs/ppo_vecnormalize.pkl": api.Span{At: len(model), Size: len(statistics)}}
	who, _ := ask[race.Candidate](t, client, "upload", object{"name": "runs/ppo.zip", "env": "Pendulum-v1", "beside": beside}, append(model, statistics...))
	if !strings.Contains(fmt.Sprint(who.Notices), "statistics that are named after it") {
		t.Errorf("got %+v", who)
	}
	refused(t, client, "upload", object{"name": "x", "beside": beside}, model, "span")
	refused(t, client, "upload", object{"name": "notes.txt"}, []byte("no policy"), "notes.txt: ")
}

func TestAClientThatReadsNothingHoldsUpNoOther(t *testing.T) {
	client, address, _ := evaluating(t)
	wide := leaning()
	wide.Layers = []policy.Layer{
		{In: 4, Out: 1e5, Weights: make([]float32, 4e5), Bias: make([]float32, 1e5)}, {In: 1e5, Out: 2, Weights: make([]float32, 2e5), Bias: []float32{0, 1}},
	}
	who, _ := ask[race.Candidate](t, client, "upload", object{}, wide.Encode())
	deaf, _, err := websocket.DefaultDialer.Dial("ws://"+address+"/ws", http.Header{"Authorization": {"Bearer " + secret}}) //nolint:bodyclose // the dialler owns it
	if err != nil {
		t.Fatal(err)
	}
	defer deaf.Close()
	job := jobs.Submission{ID: jobs.NewID(), Evaluation: &race.Spec{Settings: rollout.Settings{Episodes: 100_000}}}
	small, _ := ask[race.Candidate](t, client, "upload", object{}, leaning().Encode())
	job.Evaluation.Policies = []race.Candidate{small}
	ask[jobs.View](t, client, "submit", job, nil)
	must(0, deaf.WriteMessage(websocket.BinaryMessage, []byte("malformed")))
	must(0, deaf.WriteMessage(websocket.BinaryMessage, handMade(1, "watch", api.ByID{ID: job.ID})))
	for id := range 30 { // more than its socket's buffers hold
		must(0, deaf.WriteMessage(websocket.BinaryMessage, handMade(2+id, "policy", api.ByID{ID: who.Policy})))
	}
	if view, _ := ask[jobs.View](t, client, "watch", api.ByID{ID: job.ID}, nil); view.Job.State != jobs.Done {
		t.Errorf("the job is %+v", view.Job)
	}
}
