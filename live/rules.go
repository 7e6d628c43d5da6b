package live

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/codexd/codexd/adapter"
)

// Rules is the registered rules that are switched on, with their settings.
type Rules struct {
	active []activeRule
}

type activeRule struct {
	Rule
	name  string
	scope Scope
	quiet Duration
}

// owner names the analyst of this rule that sees the spans of s.
func (r activeRule) owner(s *adapter.Session) string {
	switch r.scope {
	case PerTree:
		return rootOf(s)
	case Global:
		return ""
	}
	return s.ID
}

// foreignPrefix begins the name of a rule that only some programs have. The
// others pass over its settings, so that all can share one config.toml.
const foreignPrefix = "x-"

// NewRules applies config to the registered rules. An error names the setting
// that is wrong.
func NewRules(config Config) (*Rules, error) {
	registry.Lock()
	defer registry.Unlock()
	names := slices.Sorted(maps.Keys(registry.rules))
	for name := range config.Rules {
		if !slices.Contains(names, name) && !strings.HasPrefix(name, foreignPrefix) {
			return nil, fmt.Errorf("alerts.rules: no rule is named %q; the rules are %s", name, strings.Join(names, ", "))
		}
	}
	rules := &Rules{}
	for _, name := range names {
		registered := registry.rules[name]
		rule := registered.defaults()
		enabled, err := configure(rule, config.Rules[name])
		if err != nil {
			return nil, fmt.Errorf("alerts.rules.%s: %w", name, err)
		}
		if enabled {
			rules.active = append(rules.active, activeRule{rule, name, registered.scope, config.QuietAfter})
		}
	}
	return rules, nil
}

// configure overrides the rule's defaults with settings.
func configure(rule Rule, settings Settings) (enabled bool, err error) {
	if len(settings) == 0 {
		return true, nil
	}
	enabled = true
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if key == "enabled" {
			var isBool bool
			if enabled, isBool = settings[key].(bool); !isBool {
				return false, errors.New("enabled must be true or false")
			}
		} else if err := set(rule, key, settings[key]); err != nil {
			return false, err
		}
	}
	if r, ok := rule.(interface{ Validate() error }); ok {
		err = r.Validate()
	}
	return enabled, err
}

func set(rule Rule, key string, value any) error {
	line, err := toml.Marshal(Settings{key: value})
	if err != nil {
		return err
	}
	defaults, err := toml.Marshal(rule)
	if err != nil {
		return err
	}
	if toml.NewDecoder(bytes.NewReader(line)).DisallowUnknownFields().Decode(rule) != nil {
		return fmt.Errorf("cannot set %s; the settings look like this: enabled = true %s", oneLine(string(line)), oneLine(string(defaults)))
	}
	return nil
}

// atLeast is the usual check of a setting.
func atLeast[N int | int64 | float64 | Duration](name string, value, least N) error {
	if value < least {
		return fmt.Errorf("%s is %v; make it at least %v", name, value, least)
	}
	return nil
}

func between[N int | float64](name string, value, least, most N) error {
	if value < least || value > most {
		return fmt.Errorf("%s is %v; make it between %v and %v", name, value, least, most)
	}
	return nil
}
