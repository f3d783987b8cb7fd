package view

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rollscope/rollscope/core/format/loosejson"
)

var errLongView = Invalid("the view is larger than the limit of %d MB", maxViewBytes>>20)

// Parse reads and checks a saved view. One that was edited may have comments and trailing commas.
func Parse(data []byte) (v View, err error) {
	if len(data) > maxViewBytes {
		return v, errLongView
	}
	var tree any
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err == nil {
		err = loosejson.Unmarshal(text, &tree)
	}
	if err == nil {
		text, err = json.Marshal(tree)
	}
	if err != nil {
		return v, fmt.Errorf("%w: this is not a saved view: %w", ErrOptions, err)
	}
	err = v.UnmarshalJSON(text)
	return v, err
}

// viewFields is a View without its methods.
type viewFields View

// UnmarshalJSON refuses a view that is newer than this release, has an unknown field or is not valid.
func (v *View) UnmarshalJSON(data []byte) error {
	if len(data) > maxViewBytes {
		return errLongView
	}
	var head struct{ Version int }
	if err := json.Unmarshal(data, &head); err != nil {
		return fmt.Errorf("%w: this is not a saved view: %w", ErrOptions, err)
	}
	if head.Version > viewVersion {
		return Invalid("the view has version %d, and this Rollscope reads up to %d: open it with a newer release", head.Version, viewVersion)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*viewFields)(v)); err != nil {
		return fmt.Errorf("%w: the view cannot be read: %w", ErrOptions, err)
	}
	if head.Version == 1 {
		// Version 1 smoothed every curve, and pooled raw scores.
		v.Smoothing = cmp.Or(v.Smoothing, new(DefaultSmoothing))
		v.Normalize = cmp.Or(v.Normalize, "none")
	}
	v.Version = viewVersion
	return v.Validate()
}

// MarshalJSON writes the view with its version.
func (v View) MarshalJSON() ([]byte, error) {
	v.Version = viewVersion
	return json.Marshal(viewFields(v))
}
