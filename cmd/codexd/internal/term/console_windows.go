package term

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes switches on virtual-terminal mode, without which a Windows
// console prints escape sequences as text. It reports false on one too old for that.
func enableEscapes(console *os.File) bool {
	var mode uint32
	handle := windows.Handle(console.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
