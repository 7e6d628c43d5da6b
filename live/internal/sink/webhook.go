package sink

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// Webhook returns a sink that posts the alert to address, with one more field,
// text, which is all that Slack and its likes read.
func Webhook(address string, headers map[string]string) Sink {
	// Following a redirect would turn the POST into a GET that reports success.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return func(ctx context.Context, m Message) error {
		text, err := json.Marshal(chatText(m))
		if err != nil {
			return err
		}
		body := fmt.Appendf(nil, `%s,"text":%s}`, bytes.TrimSuffix(m.JSON, []byte("}")), text)
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
		if err != nil {
			return withoutURL(err)
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("User-Agent", "codexd")
		request.Header.Set("Codexd-Alert-Id", m.ID)
		for name, value := range headers {
			request.Header.Set(name, value)
		}
		response, err := client.Do(request)
		if err != nil {
			return withoutURL(err)
		}
		defer response.Body.Close()
		switch code := response.StatusCode; {
		case code < 300:
			return nil
		case code == http.StatusBadRequest, code == http.StatusRequestEntityTooLarge, code == http.StatusUnprocessableEntity:
			return fmt.Errorf("%w with HTTP status %d", ErrRejected, code)
		default: // a wrong URL or token can be mended while the alert waits
			return fmt.Errorf("the server answered with HTTP status %d", code)
		}
	}
}

// withoutURL strips the URL from err: a webhook's path is its password.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

// chatText puts session text in a code block that it cannot close, with no
// character left that could begin a link or a mention.
func chatText(m Message) string {
	inert := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "'", "@", "@\u200b", "://", ":\u200b//").Replace
	return "Codex: " + inert(m.Title) + "\n```\n" + inert(m.Claim) + "\nIn " + inert(m.Where) + "\n```\n" + inert(m.Action)
}
