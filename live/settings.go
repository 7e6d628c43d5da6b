package live

import (
	"bytes"
	"encoding/json"
	"maps"

	"github.com/pelletier/go-toml/v2"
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
