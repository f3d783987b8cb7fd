//go:build js

package host

import (
	"encoding/json"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/wasm/internal/worker"
)

// Offered is the host of the environments that the page's server offers, so that their specs and policies can be read here.
func Offered() envs.Host { return &envs.Remote{List: listOffered, Ask: askServer} }

func listOffered() (ids []string, _ error) {
	list := shell.Call("offered")
	for i := range list.Length() {
		ids = append(ids, list.Index(i).String())
	}
	return ids, nil
}

func askServer(q envs.Query) (about envs.Description, _ error) {
	query, _ := json.Marshal(q) // arguments are values of JSON
	answer, err := worker.Describe(query)
	if err == nil {
		err = json.Unmarshal(answer, &about)
	}
	return about, err
}
