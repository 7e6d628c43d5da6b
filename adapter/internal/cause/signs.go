package cause

import "github.com/codexd/codexd/adapter"

// deniedWrite is the sandbox's doing if there is one, and otherwise the system's.
const deniedWrite adapter.Cause = "denied"

// A sign is a phrase, in lower case, that gives a cause away.
type sign struct {
	cause  adapter.Cause
	phrase string
	// subject picks what is missing from the line before the phrase, or from the
	// output after it.
	subject func(before, after string) string
}

// signs are tried in order, so that a cause comes before those that it brings
// about or whose words it shares.
var signs = []sign{
	{adapter.CauseSandbox, "bwrap: ", nil},
	{adapter.CauseSandbox, "sandbox-exec: ", nil},
	{adapter.CauseSandbox, "windows sandbox", nil},
	{adapter.CauseSandbox, "sandbox helper", nil},
	{adapter.CauseSandbox, "failed in sandbox: ", nil},
	{adapter.CauseSandbox, "blocked by policy", nil},
	{adapter.CauseSandbox, "patch rejected: ", nil},
	{adapter.CauseSandbox, `"no new privileges" flag`, nil},

	{adapter.CauseMissingFile, "failed to read file to update ", pathAfter},
	{adapter.CausePatchMismatch, "failed to find expected lines", nil},
	{adapter.CausePatchMismatch, "failed to find context", nil},
	{adapter.CausePatchMismatch, "apply_patch verification failed", nil},
	{adapter.CausePatchMismatch, "invalid hunk", nil},
	{adapter.CausePatchMismatch, "invalid patch", nil},
	{adapter.CausePatchMismatch, "patch does not apply", nil},
	{adapter.CausePatchMismatch, "corrupt patch at", nil},

	{adapter.CauseCredentials, "sudo: a password is required", nil},
	{adapter.CauseCredentials, "sudo: a terminal is required", nil},
	{adapter.CauseCredentials, "sudo: no tty present", nil},
	{adapter.CauseCredentials, "incorrect password attempt", nil},
	{adapter.CauseCredentials, "permission denied (publickey", nil},
	{adapter.CauseCredentials, "permission denied, please try again", nil},
	{adapter.CauseCredentials, "could not read username", nil},
	{adapter.CauseCredentials, "could not read password", nil},
	{adapter.CauseCredentials, "authentication failed for", nil},
	{adapter.CauseCredentials, "authentication required", nil},
	{adapter.CauseCredentials, "invalid username or ", nil},
	{adapter.CauseCredentials, "gh auth login", nil},
	{adapter.CauseCredentials, "gcloud auth login", nil},
	{adapter.CauseCredentials, "'az login'", nil},
	{adapter.CauseCredentials, "not logged in", nil},
	{adapter.CauseCredentials, "you must be logged in", nil},
	{adapter.CauseCredentials, "bad credentials", nil},
	{adapter.CauseCredentials, "unable to locate credentials", nil},
	{adapter.CauseCredentials, "no basic auth credentials", nil},
	{adapter.CauseCredentials, "(expiredtoken", nil},
	{adapter.CauseCredentials, "code eneedauth", nil},
	{adapter.CauseCredentials, "code e401", nil},
	{adapter.CauseCredentials, "http 401", nil},
	{adapter.CauseCredentials, "returned error: 401", nil},
	{adapter.CauseCredentials, "401 unauthorized", nil},
	{adapter.CauseCredentials, "(401) unauthorized", nil},
	{adapter.CauseCredentials, "invalid api key", nil},
	{adapter.CauseCredentials, "incorrect api key", nil},

	{adapter.CauseNetwork, "could not resolve host", nil},
	{adapter.CauseNetwork, "could not resolve proxy", nil},
	{adapter.CauseNetwork, "failure in name resolution", nil},
	{adapter.CauseNetwork, "temporary failure resolving", nil},
	{adapter.CauseNetwork, "name or service not known", nil},
	{adapter.CauseNetwork, "nodename nor servname", nil},
	{adapter.CauseNetwork, "remote name could not be resolved", nil},
	{adapter.CauseNetwork, "no such host", nil},
	{adapter.CauseNetwork, "getaddrinfo e", nil},
	{adapter.CauseNetwork, "dns error", nil},
	{adapter.CauseNetwork, "network is unreachable", nil},
	{adapter.CauseNetwork, "no route to host", nil},
	{adapter.CauseNetwork, "connection timed out", nil},
	{adapter.CauseNetwork, "connect etimedout", nil},
	{adapter.CauseNetwork, "tls handshake timeout", nil},
	{adapter.CauseNetwork, ": i/o timeout", nil},
	{adapter.CauseNetwork, "connect to server", nil},
	{adapter.CauseNetwork, ") failed to connect to ", nil},
	{adapter.CauseNetwork, "': failed to connect to ", nil},
	{adapter.CauseNetwork, "error connecting to api.", nil},

	{adapter.CauseTimeout, "command timed out", nil},

	{adapter.CauseSyntax, "parsererror: ", nil},
	{adapter.CauseSyntax, "syntax error near unexpected token", nil},
	{adapter.CauseSyntax, "unexpected eof while looking for", nil},
	{adapter.CauseSyntax, "syntax error: unexpected end of file", nil},
	{adapter.CauseSyntax, ": parse error near", nil},

	{adapter.CauseMissingCommand, "command not found: ", wordAfter},
	{adapter.CauseMissingCommand, ": command not found", fieldBefore},
	{adapter.CauseMissingCommand, " is not recognized as ", quotedBefore},
	{adapter.CauseMissingCommand, ":string) [], commandnotfound", powerShellTarget},
	{adapter.CauseMissingCommand, " was not found; run without arguments", programBefore},
	{adapter.CauseMissingCommand, "failed to spawn: ", quotedAfter},
	{adapter.CauseMissingCommand, ": executable file not found", quotedBefore},
	{adapter.CauseMissingCommand, ": not found\n", fieldBefore},

	{adapter.CauseMissingModule, "no module named ", wordAfter},
	{adapter.CauseMissingModule, "cannot find module ", quotedAfter},
	{adapter.CauseMissingModule, "cannot find package ", quotedAfter},
	{adapter.CauseMissingModule, "module not found: ", quotedAfter},
	{adapter.CauseMissingModule, "failed to resolve import ", quotedAfter},
	{adapter.CauseMissingModule, "no required module provides package ", wordAfter},
	{adapter.CauseMissingModule, "can't find crate for ", quotedAfter},
	{adapter.CauseMissingModule, "cannot load such file -- ", wordAfter},
	{adapter.CauseMissingModule, "error while loading shared libraries: ", wordAfter},
	{adapter.CauseMissingModule, "package configuration file provided by", quotedAfter},
	{adapter.CauseMissingModule, "error: package '", wordAfter},

	{adapter.CauseUsage, "regex parse error", nil},
	{adapter.CauseUsage, "error parsing glob", nil},
	{adapter.CauseUsage, "is not allowed in a regex", nil},
	{adapter.CauseUsage, ": invalidregex,", nil},
	{adapter.CauseUsage, "(os error 123)", nil}, // a glob where Windows wants a name
	{adapter.CauseUsage, "unrecognized flag", nil},
	{adapter.CauseUsage, "unrecognized option", nil},
	{adapter.CauseUsage, "unrecognized arguments", nil},
	{adapter.CauseUsage, "unknown option", nil},
	{adapter.CauseUsage, "unknown flag", nil},
	{adapter.CauseUsage, "invalid option", nil},
	{adapter.CauseUsage, "illegal option", nil},
	{adapter.CauseUsage, "error: unexpected argument", nil},
	{adapter.CauseUsage, "error parsing flag", nil},
	{adapter.CauseUsage, "flag provided but not defined", nil},
	{adapter.CauseUsage, "failed to parse function arguments", nil},
	{adapter.CauseUsage, "parameter cannot be found", nil},
	{adapter.CauseUsage, "cannot bind parameter", nil},

	{adapter.CauseSandbox, "failed: sandboxdenied", nil},
	{deniedWrite, "read-only file system", nil},
	{deniedWrite, "operation not permitted", nil},
	{adapter.CausePermission, "permission denied", nil},
	{adapter.CausePermission, "access is denied", nil},
	{adapter.CausePermission, ": permissiondenied: ", nil},
	{adapter.CausePermission, "(os error 5)", nil},

	{adapter.CauseMissingFile, "cannot find path ", quotedAfter},
	{adapter.CauseMissingFile, ": pathnotfound,", nil},
	{adapter.CauseMissingFile, "no such file or directory: ", wordAfter},
	{adapter.CauseMissingFile, "no such file or directory, ", quotedAfter},
	{adapter.CauseMissingFile, "no such file or directory", fileBefore},
	{adapter.CauseMissingFile, "(os error 2)", fileBeforeMessage},
	{adapter.CauseMissingFile, "(os error 3)", fileBeforeMessage},
	{adapter.CauseMissingFile, "could not find file ", quotedAfter},
	{adapter.CauseMissingFile, "could not find a part of the path ", quotedAfter},
	{adapter.CauseMissingFile, "the system cannot find the ", nil},
	{adapter.CauseMissingFile, "unable to locate image at ", quotedAfter},
}
