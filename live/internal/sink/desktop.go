package sink

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/gen2brain/beeep"
)

var nameApp = sync.OnceFunc(func() { beeep.AppName = "codexd" })

// Desktop shows a notification.
func Desktop(ctx context.Context, m Message) error {
	nameApp()
	title, body := desktopText(runtime.GOOS, m)
	shown := make(chan error, 1)
	go func() { shown <- beeep.Notify(title, body, "") }() // it cannot be cancelled
	select {
	case err := <-shown:
		if err != nil {
			return fmt.Errorf("no desktop took the notification (%w); where there is none, set enabled = false under [alerts.desktop]", err)
		}
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the desktop did not answer: %w", ctx.Err())
	}
}

// desktopText begins both texts with words of our own, as beeep may pass them
// to a program that would take a leading dash for an option.
func desktopText(goos string, m Message) (title, body string) {
	title, body = "Codex: "+m.Title, "In "+m.Where+"\n"+m.Claim+"\n"+m.Action
	switch goos {
	case "darwin": // plain text
	case "windows": // XML character data, at times inside a PowerShell string
		inert := strings.NewReplacer("$", "＄", "`", "'", "<", "‹", ">", "›")
		title, body = inert.Replace(title), inert.Replace(body)
	default: // the body is a subset of HTML, and notify-send expands backslashes
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, "&#92;").Replace(body)
	}
	return title, body
}
