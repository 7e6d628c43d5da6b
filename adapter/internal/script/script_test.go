package script

import (
	"slices"
	"strings"
	"testing"
)

func TestCommandLines(t *testing.T) {
	for source, want := range map[string][]string{
		`text(await tools.exec_command({cmd: "echo \"a\"\u00e9\ud83d\ude42"}))`:                 {`echo "a"é🙂`},
		`const r = await tools.shell_command({timeout_ms: f(1, 2), 'command': 'dir C:\\a'});`:   {`dir C:\a`},
		"const dir = 'src'; const cmd = `ls ${dir} ${other}`; await tools.exec_command({cmd})":  {"ls src ${other}"},
		"const s = String.raw`dir C:\\new`; tools.shell_command({command: s})":                  {`dir C:\new`},
		`tools.exec_command({cmd: ["a", "b"].join(" && ") + " c" + n})`:                         {"a && b c${…}"},
		`await Promise.all([tools.exec_command({cmd: "a"}), tools.exec_command({cmd: "b"})])`:   {"a", "b"},
		`const l = [{cmd: "a"}, {cmd: "b"}]; l.map(x => tools.shell_command({command: x.cmd}))`: {"a", "b"},
		`for (const x of y) { if (x) { const r = await tools.exec_command({cmd: "a"}) } }`:      {"a"},
		`const base = {cmd: "a"}; tools.exec_command({...base, workdir: "b"})`:                  {"a"},
		"x.replace(/'/g, '') // it's\ntools.exec_command({cmd: 'a'})":                           {"a"},
		`text("tools.exec_command({cmd: 'quoted'})"); tools.exec_command({cmd: computed()})`:    nil,
		`tools.exec_command({cmd: "cut sho`:                                                     {"cut sho"},
	} {
		if got := Read(source).CommandLines(); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestConstantsCannotGrowWithoutBound(t *testing.T) {
	source := "let a = 'xxxxxxxx';" + strings.Repeat("let a = a + a;", 60) + "tools.apply_patch(a)"
	if got := len(Read(source)[0].Argument.Text); got > 10*len(source) {
		t.Errorf("%d bytes of source became %d", len(source), got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("const p = `a${b}` + \"\\u12\"; await tools.apply_patch([p, {x: /'/}].join('\\n')) /* c")
	f.Add(strings.Repeat("[{a:(", 100))
	f.Fuzz(func(t *testing.T, source string) {
		if calls := Read(source); len(calls) > 0 && !strings.Contains(source, "tools.") {
			t.Errorf("%q makes the calls %v", source, calls)
		}
		Strings(source)
		Property(source, "a")
		HasLoop(source)
	})
}
