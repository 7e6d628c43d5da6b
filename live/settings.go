package live

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/codexd/codexd/live/internal/text"
)

// UnmarshalJSON implements [json.Unmarshaler]. Whole numbers stay whole, as a
// setting that is a count does not take 10.0.
func (s *Settings) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode((*map[string]any)(s))
}

// EffectiveRules returns every registered rule's table: its defaults, with what
// c sets in their place.
func (c Config) EffectiveRules() (map[string]Settings, error) {
	registry.Lock()
	defer registry.Unlock()
	rules := map[string]Settings{}
	for name, registered := range registry.rules {
		settings := Settings{"enabled": isOnByDefault(registered.defaults())}
		defaults, err := toml.Marshal(registered.defaults())
		if err == nil {
			err = toml.Unmarshal(defaults, &settings)
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(settings, c.Rules[name])
		rules[name] = settings
	}
	return rules, nil
}

func isOnByDefault(rule Rule) bool {
	_, off := rule.(interface{ offByDefault() })
	return !off
}

// configure overrides the rule's defaults with settings.
func configure(rule Rule, settings Settings) (enabled bool, err error) {
	if enabled = isOnByDefault(rule); len(settings) == 0 {
		return enabled, nil
	}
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
	var line bytes.Buffer
	if err := toml.NewEncoder(&line).SetMarshalJSONNumbers(true).Encode(Settings{key: value}); err != nil {
		return err
	}
	defaults, err := toml.Marshal(rule)
	if err != nil {
		return err
	}
	if toml.NewDecoder(bytes.NewReader(line.Bytes())).DisallowUnknownFields().Decode(rule) != nil {
		return fmt.Errorf("cannot set %s; the settings look like this: enabled = true %s", text.OneLine(line.String()), text.OneLine(string(defaults)))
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

func between[N int | float64 | Duration](name string, value, least, most N) error {
	if value < least || value > most {
		return fmt.Errorf("%s is %v; make it between %v and %v", name, value, least, most)
	}
	return nil
}
