package live

import (
	"maps"

	"github.com/pelletier/go-toml/v2"
)

// EffectiveRules returns every registered rule's table: its defaults, with what
// c sets in their place.
func (c Config) EffectiveRules() (map[string]Settings, error) {
	registry.Lock()
	defer registry.Unlock()
	rules := map[string]Settings{}
	for name, registered := range registry.rules {
		settings := Settings{"enabled": true}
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
