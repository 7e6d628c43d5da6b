//go:build unix

package trust

import (
	"flag"
	"os"
	"testing"

	_ "github.com/codexd/codexd/cmd/codexd/internal/cli" // so that a change to the binary voids cached results
	"github.com/codexd/codexd/cmd/internal/testbinary"
)

const module = "../../../.."

func TestMain(m *testing.M) {
	// Most tests wait for a daemon most of the time. A -parallel flag is parsed later, and wins.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	os.Exit(testbinary.Suite{M: m}.Run())
}
