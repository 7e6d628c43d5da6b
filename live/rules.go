package live

import (
	"fmt"
	"maps"
	"slices"
	"strings"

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
	// quietAfter is the setting. forgetAfter is how long a session may write nothing
	// before the rule's analyst is discarded: the same, unless the rule needs longer.
	quietAfter, forgetAfter Duration
}

// owner names the analyst of this rule that sees the spans of s.
func (r activeRule) owner(s *adapter.Session) string {
	switch r.scope {
	case PerTree:
		return adapter.RootOf(s, nil)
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
			rules.active = append(rules.active, newActiveRule(rule, name, registered.scope, config.QuietAfter))
		}
	}
	for _, rule := range rules.active {
		if stalled, is := rule.Rule.(*stalledRule); is {
			stalled.waitsAlert = rules.find(ruleWaiting) != nil
		}
	}
	return rules, nil
}

func newActiveRule(rule Rule, name string, scope Scope, quiet Duration) activeRule {
	active := activeRule{rule, name, scope, quiet, quiet}
	if r, has := rule.(interface{ remembersFor() Duration }); has {
		active.forgetAfter = max(quiet, r.remembersFor())
	}
	return active
}

// find returns the rule with a name, or nil if it is switched off.
func (r *Rules) find(name string) *activeRule {
	if i := slices.IndexFunc(r.active, func(rule activeRule) bool { return rule.name == name }); i >= 0 {
		return &r.active[i]
	}
	return nil
}
