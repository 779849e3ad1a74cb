// Package reference finds the third-party recordings that tests measure against.
// They are not part of the repository; docs/accuracy.md lists their sources.
package reference

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of name within ../shared, which lies beside the
// repository. It skips the test where that is absent.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(thisFile), "..", "..", "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("the reference data is not beside the repository: %v", err)
	}
	return path
}
