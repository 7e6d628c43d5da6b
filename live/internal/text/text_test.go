package text

import (
	"strings"
	"testing"
)

func TestClipRemovesColourCodes(t *testing.T) {
	if got := Clip("\x1b[31mFAIL\x1b[0m cart\ntotal", 40); got != "FAIL cart total" {
		t.Errorf("got %q", got)
	}
	secret := strings.Repeat("a1B2", 9)
	if got := Clip("ghp_\x1b[1m"+secret, 80); strings.Contains(got, secret) {
		t.Errorf("a colour code hid a token from masking: %q", got)
	}
}
