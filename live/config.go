package live

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/codexd/codexd/adapter"
)

// Config is the [alerts] section of config.toml. Start from [DefaultConfig].
type Config struct {
	QuietAfter Duration `toml:"quiet_after" comment:"A session that writes nothing for this long is over: its alerts resolve."`

	Desktop DesktopConfig `toml:"desktop"`
	Webhook WebhookConfig `toml:"webhook"`
	Command CommandConfig `toml:"command"`

	Rules map[string]Settings `toml:"rules,omitempty"` // by name
}

// Settings is one rule's table as written, since only the rule knows its
// types. The key "enabled" switches the rule, and the others set its fields.
type Settings map[string]any

// DesktopConfig sets up desktop notifications.
type DesktopConfig struct {
	Enabled     bool     `toml:"enabled"`
	MinSeverity Severity `toml:"min_severity"`
	Cooldown    Duration `toml:"cooldown" comment:"After a notification, the same session gets only a more severe one for this long."`
}

// WebhookConfig sets up a URL to post alerts to.
type WebhookConfig struct {
	URL     string            `toml:"url" comment:"Each alert is posted here as JSON, in a form that Slack, Discord and ntfy show as a message."`
	Headers map[string]string `toml:"headers,omitempty"`
	SinkConfig
}

// CommandConfig sets up a program to hand alerts to.
type CommandConfig struct {
	Run []string `toml:"run" comment:"A program and its arguments. It gets each alert as JSON on standard input."`
	SinkConfig
}

// SinkConfig is what a webhook and a command have in common.
type SinkConfig struct {
	MinSeverity Severity `toml:"min_severity"`
	Updates     bool     `toml:"updates" comment:"Send an alert again when its severity rises and when it resolves."`
	Timeout     Duration `toml:"timeout"`
}

// DefaultConfig returns the settings that hold where config.toml says nothing.
func DefaultConfig() Config {
	sink := SinkConfig{MinSeverity: Low, Timeout: Duration(10 * time.Second)}
	return Config{
		QuietAfter: Duration(30 * time.Minute),
		Desktop:    DesktopConfig{Enabled: true, MinSeverity: Medium, Cooldown: Duration(2 * time.Minute)},
		Webhook:    WebhookConfig{SinkConfig: sink},
		Command:    CommandConfig{SinkConfig: sink},
	}
}

// Validate returns an error that names a wrong setting and says what it takes.
func (c Config) Validate() error {
	rules, err := NewRules(c)
	if err != nil {
		return err
	}
	for _, rule := range rules.active {
		if r, ok := rule.Rule.(*stalledRule); ok && c.Rules[rule.name] != nil && r.After >= c.QuietAfter {
			return fmt.Errorf("alerts.rules.stalled: after is %v, but a session is over after %v; raise alerts.quiet_after too", r.After, c.QuietAfter)
		}
	}
	// The URL is left out of the error, since it is often a secret.
	if u, err := url.Parse(c.Webhook.URL); c.Webhook.URL != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("alerts.webhook.url is not a URL that begins with https:// or http://")
	}
	return cmp.Or(
		atLeast("alerts.quiet_after", c.QuietAfter, Duration(time.Second)),
		atLeast("alerts.desktop.cooldown", c.Desktop.Cooldown, 0),
		SinkConfig{c.Desktop.MinSeverity, false, desktopTimeout}.validate("alerts.desktop"),
		c.Webhook.validate("alerts.webhook"),
		c.Command.validate("alerts.command"),
	)
}

const desktopTimeout = Duration(10 * time.Second)

func (c SinkConfig) validate(section string) error {
	if err := c.MinSeverity.validate(); err != nil {
		return fmt.Errorf("%s.min_severity: %w", section, err)
	}
	return atLeast(section+".timeout", c.Timeout, Duration(10*time.Millisecond))
}

// Duration is a length of time that config.toml writes as "90s" or "10m".
type Duration time.Duration

func (d Duration) String() string {
	text := time.Duration(d).String()
	if strings.HasSuffix(text, "m0s") {
		return strings.TrimSuffix(text, "0s")
	}
	return text
}

// MarshalText implements [encoding.TextMarshaler].
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil {
		return fmt.Errorf(`%q is not a length of time; write it like "90s" or "10m"`, text)
	}
	*d = Duration(parsed)
	return nil
}

func (d Duration) after(t adapter.Instant) adapter.Instant {
	return t + adapter.Instant(time.Duration(d).Milliseconds())
}
