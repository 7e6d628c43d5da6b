package daemon

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/daemon/otlp"
	"github.com/codexd/codexd/index/report"
	"github.com/codexd/codexd/live"
)

// What to do with a session whose files are deleted.
const (
	OnDeleteKeep   = "keep"
	OnDeleteForget = "forget"
)

// Config is the effective settings: config.toml over the defaults, and the
// places as chosen.
type Config struct {
	DataDir string `toml:"-"`

	Homes    []string      `toml:"codex_homes" comment:"The Codex homes to read, unless --codex-home or $CODEX_HOME names others."`
	Exclude  []string      `toml:"exclude" comment:"Sessions started in these folders, or below them, are not stored."`
	OnDelete string        `toml:"on_delete" comment:"When a session's files are deleted: \"keep\" it searchable, or \"forget\" it."`
	Search   SearchConfig  `toml:"search"`
	Export   ExportConfig  `toml:"export"`
	Alerts   live.Config   `toml:"alerts"`
	OTLP     otlp.Config   `toml:"otlp"`
	Prices   report.Prices `toml:"prices" comment:"US dollars per million tokens, such as my-model = { input = 1.0, cached_input = 0.1, output = 8.0 }."`
}

// SearchConfig is the [search] section.
type SearchConfig struct {
	Secondary bool `toml:"secondary" comment:"Index replies and commands too, for search --in."`
}

// ExportConfig is the [export] section.
type ExportConfig struct {
	InheritedLimit int `toml:"inherited_limit" comment:"The most inherited spans exported for one session; 0 for all."`
}

// DefaultConfig returns the settings that hold where config.toml is silent.
func DefaultConfig() Config {
	return Config{
		Homes:    []string{"~/.codex"},
		Exclude:  []string{},
		OnDelete: OnDeleteKeep,
		Search:   SearchConfig{Secondary: true},
		Export:   ExportConfig{InheritedLimit: adapter.DefaultInheritedLimit},
		Alerts:   live.DefaultConfig(),
		OTLP:     otlp.DefaultConfig(),
		Prices:   report.Prices{},
	}
}

func (c *Config) validate() error {
	switch {
	case len(c.Homes) == 0:
		return errors.New("codex_homes is empty; list a folder, or remove the line")
	case c.OnDelete != OnDeleteKeep && c.OnDelete != OnDeleteForget:
		return fmt.Errorf(`on_delete cannot be %q; use "keep" or "forget"`, c.OnDelete)
	case c.Export.InheritedLimit < 0:
		return errors.New("export.inherited_limit cannot be negative; use 0 for no limit")
	}
	return nil
}

// LoadConfig returns the settings for a data folder and some Codex homes. Where
// either is empty, the environment, config.toml and the defaults decide.
func LoadConfig(dataDir string, homes []string) (Config, error) {
	c := DefaultConfig()
	if err := c.chooseDataDir(dataDir); err != nil {
		return c, err
	}
	if err := c.read(); err != nil {
		return c, fmt.Errorf("%s: %w", c.ConfigFile(), err)
	}
	err := c.chooseHomes(homes)
	return c, err
}

func (c *Config) read() error {
	text, err := os.ReadFile(c.ConfigFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return errors.Unwrap(err)
	}
	err = toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))).DisallowUnknownFields().Decode(c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: there is no setting %s; `codexd config --defaults` lists them", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := wrong.Position()
		return fmt.Errorf("line %d: %s; `codexd config --defaults` shows each setting's form", line, strings.TrimPrefix(wrong.Error(), "toml: "))
	}
	return cmp.Or(err, c.validate(), c.Alerts.Validate(), c.OTLP.Validate(), c.Prices.Validate())
}
