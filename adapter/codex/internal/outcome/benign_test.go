package outcome

import "testing"

func TestIsBenign(t *testing.T) {
	for _, c := range []struct {
		command, output string
		exit            int64
		want            bool
	}{
		{"rg -n absent src", "", 1, true},
		{"grep -c absent README.md", "0", 1, true},
		{"LC_ALL=C /usr/bin/grep 'a; make' x", "", 1, true},
		{"cd src && diff a b", "1c1", 1, true},
		{"git diff --exit-code", "+x", 1, true},
		{"test -f x", "", 1, true},
		{"[[ -d x ]]", "", 1, true},
		{"which jq", "", 1, true},
		{"ls; cat x | grep y", "a b", 1, true},
		{"rg x | Select-Object -First 5", "", 1, true},
		{"rg '(' src", "regex parse error", 2, false},
		{"cd absent && rg x", "bash: cd: absent: No such file", 1, false},
		{"make && grep ok log", "make: error", 1, false},
		{"grep x y; npm test", "", 1, false},
		{"git diff --check", "trailing whitespace", 1, false},
		{"echo grep; false", "", 1, false},
		{"! grep secret x", "secret", 1, false},
		{"rg 'unclosed", "", 1, false},
		{"", "", 1, false},
	} {
		if got := IsBenign(c.command, &c.exit, c.output); got != c.want {
			t.Errorf("IsBenign(%q, %d, %q) = %t", c.command, c.exit, c.output, got)
		}
	}
}
