package shell

import (
	"slices"
	"strings"
)

// Lists of names, separated by spaces.
const (
	// launchers run the rest of their words as a command.
	launchers = "env sudo time timeout nice xargs npx bunx uvx uv poetry pipenv pdm hatch bundle python python3 py node bash sh zsh pwsh powershell"
	checkers  = "pytest py.test unittest tox nox mypy pyright flake8 pylint ruff py_compile compileall jest vitest mocha tsc eslint biome rspec rubocop " +
		"phpunit phpstan golangci-lint staticcheck shellcheck ctest ninja gcc g++ clang clang++ rustc javac xcodebuild msbuild"
	// runners do whatever their subcommand, script or target says.
	runners = "go cargo npm pnpm yarn bun deno make gmake just task rake mvn mvnw gradle gradlew dotnet swift mix zig bazel cmake " +
		"playwright flutter dart composer pip pip3 apt apt-get brew gem"
	checkTasks   = "test tests build lint check vet verify typecheck clippy compile nextest analyze"
	installTasks = "install i ci add get remove uninstall update upgrade tidy generate"
	editors      = "apply_patch patch set-content add-content out-file"
	formatters   = "gofmt goimports prettier clang-format sed perl"
	movers       = "mv cp rm mkdir touch chmod ln remove-item move-item copy-item new-item"
	gitChanges   = "checkout switch restore reset revert stash merge rebase pull cherry-pick mv rm clean"
)

func in(list, name string) bool {
	for known := range strings.SplitSeq(list, " ") {
		if known == name {
			return true
		}
	}
	return false
}

// program returns the effect of one program, given with its arguments.
func program(words []string) Effect {
	if len(words) == 0 {
		return 0
	}
	name, args := baseName(words[0]), words[1:]
	has := func(list string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return in(list, arg) })
	}
	switch {
	case has("--version --help"):
	case in(launchers, name):
		return launched(args)
	case in(checkers, name):
		return Checks
	case in(runners, name):
		return task(name, args)
	case in(editors, name), name == "git" && has("apply"),
		name == "tee" && len(args) > 0 && !isScratch(args[len(args)-1]),
		in(formatters, name) && slices.ContainsFunc(args, isInPlace):
		return Edits
	case in(movers, name), name == "git" && len(args) > 0 && in(gitChanges, args[0]):
		return Changes
	case in("sleep start-sleep", name):
		return Waits
	case strings.ContainsAny(words[0], `./\`) && namesCheck(name): // such as ./scripts/run_tests.sh
		return Checks
	}
	return 0
}

func baseName(program string) string {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	for _, suffix := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// launched returns the effect of what a launcher starts, past its own options.
func launched(args []string) Effect {
	for i, arg := range args {
		switch {
		case in("-c -lc -Command", arg) && i+1 < len(args):
			return Classify(args[i+1])
		case in("--test --check", arg):
			return Checks
		case arg == "" || arg[0] == '-' || '0' <= arg[0] && arg[0] <= '9' || strings.Contains(arg, "=") || in("run exec", arg):
		case in("pip add sync", arg):
			return task(arg, append([]string{arg}, args[i+1:]...))
		default:
			return program(args[i:])
		}
	}
	return 0
}

// task returns the effect of a runner: that of the first word that tells.
func task(runner string, args []string) Effect {
	targets := 0
	for _, arg := range args {
		switch {
		case in(installTasks, arg):
			return Changes
		case arg == "--build", in(checkers, arg), !strings.HasPrefix(arg, "-") && namesCheck(arg):
			return Checks
		case !strings.HasPrefix(arg, "-") && arg != "all":
			targets++
		}
	}
	if in("make gmake", runner) && targets == 0 {
		return Checks
	}
	return 0
}

// namesCheck reports whether a name, such as test:unit, has a part that means
// a check.
func namesCheck(name string) bool {
	if strings.Contains(name, "/") {
		return false
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(":-_.", r) })
	return slices.ContainsFunc(parts, func(part string) bool { return in(checkTasks, part) })
}

func isInPlace(arg string) bool {
	return strings.HasPrefix(arg, "-i") || in("-pi -0pi -Ei -w --write --in-place", arg)
}
