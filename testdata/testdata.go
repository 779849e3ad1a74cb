// Package testdata embeds the sample calls. They are synthetic speech, made by
// ./generate from the scripts there, which also writes their true timings.
package testdata

import (
	"embed"
	"io/fs"
)

//go:embed demo
var files embed.FS

// Timings is the JSON of what was put into each call, by file name.
//
//go:embed timings.json
var Timings []byte

// Demo returns the recordings and their transcripts.
func Demo() fs.FS {
	demo, _ := fs.Sub(files, "demo") // fails only for a malformed name
	return demo
}
