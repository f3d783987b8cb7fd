package logs

import (
	"regexp"
	"strings"
)

var (
	// local matches an absolute path or an address.
	local = regexp.MustCompile(`(^|[\s=:,'"(\[])(/|~/|[A-Za-z]:[\\/]|\\\\)[^\s'"]+|\w*://[^\s'"]*`)
	// private matches the settings that may name a place, a person or a secret.
	private = regexp.MustCompile(`(?i)(dir|directory|path|prepath|folder|host|hostname|node|url|uri|user|username|entity|email|token|password|secret|api_?key|address|(^|[._])ip)$`)
)

// Portable returns text without the folders of any absolute path in it.
func Portable(text string) string {
	if !local.MatchString(text) {
		return text
	}
	return text[strings.LastIndexAny(text, `/\`)+1:]
}

// portable copies settings without those that say where or by whom a run was made.
func portable(value any) any {
	switch v := value.(type) {
	case string:
		if local.MatchString(v) {
			return nil
		}
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = portable(v[i])
		}
		return list
	case map[string]any:
		object := map[string]any{}
		for key := range v {
			if kept := portable(v[key]); kept != nil && !private.MatchString(key) && !local.MatchString(key) {
				object[key] = kept
			}
		}
		return object
	}
	return Printable(value)
}
