package share

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// Encode returns the text that stands for a payload in a link. It holds only letters, digits, "-" and "_".
func Encode(kind Kind, payload []byte) (string, error) {
	sealed, err := Seal(kind, payload)
	if err != nil {
		return "", err
	}
	return Text(sealed), nil
}

// Text returns an envelope as base64url.
func Text(sealed []byte) string {
	text := base64.RawURLEncoding.EncodeToString(sealed)
	if strings.HasSuffix(text, "-") || strings.HasSuffix(text, "_") {
		text += "A" // chat programs leave final punctuation out of a link
	}
	return text
}

// breaks are what mail programs put into a long line, as typed and as a browser escapes them.
var breaks = strings.NewReplacer(" ", "", "\n", "", "\r", "", "%20", "", "%0A", "", "%0D", "")

// Decode opens the text of a link. Line breaks within it and punctuation after it do no harm.
func Decode(text string) (Link, error) {
	text = breaks.Replace(text)
	if end := strings.IndexFunc(text, foreign); end >= 0 {
		text = text[:end]
	}
	if len(text)%4 == 1 {
		text = text[:len(text)-1] // less than a byte
	}
	sealed, _ := base64.RawURLEncoding.DecodeString(text) // its alphabet and its length are right
	return Open(sealed)
}

// DecodeAs is Decode for a caller that can use only one kind.
func DecodeAs(kind Kind, text string) (Link, error) {
	opened, err := Decode(text)
	if err == nil && opened.Kind != kind {
		return Link{}, fmt.Errorf("the link is of kind %q, and this address opens those of kind %q", opened.Kind, kind)
	}
	return opened, err
}

func foreign(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
}
